package kernel

import "math"

// The functions of this file measure and rescale vectors. They call kernels, and have no assembly of their own.

// Norm returns ‖x‖₂, even where the squares would overflow or underflow.
func Norm(x []float64) float64 {
	if squares := Dot(x, x); squares > 0x1p-900 && squares <= math.MaxFloat64 {
		return math.Sqrt(squares)
	}
	largest := MaxAbs(x)
	if !(largest > 0) {
		return largest
	}
	shift := 0x1p-600
	if largest < 1 {
		shift = 0x1p600
	}
	squares := 0.0
	for _, xi := range x {
		squares += (xi * shift) * (xi * shift)
	}
	return math.Sqrt(squares) / shift
}

// Ldexp sets y = x·2^exp, for any exponent. y may be x itself.
func Ldexp(y []float64, exp int, x []float64) {
	// A product that lands among the subnormals is rounded, so the large steps come last.
	const step = 1000
	Scale(y, math.Ldexp(1, exp%step), x)
	for exp /= step; exp > 0; exp-- {
		Scale(y, 0x1p1000, y[:len(x)])
	}
	for ; exp < 0; exp++ {
		Scale(y, 0x1p-1000, y[:len(x)])
	}
}

// Normalize scales x to length 1, with its first entry of largest modulus
// positive. It returns the sign that it applied.
func Normalize(x []float64) (sign float64) {
	Scale(x, 1/Norm(x), x)
	return Orient(x)
}

// Orient makes the first entry of largest modulus positive, by negating x if
// need be. It returns the sign that it applied.
func Orient(x []float64) (sign float64) {
	largest := MaxAbs(x)
	for _, xi := range x {
		if xi == largest {
			break
		} else if xi == -largest {
			Scale(x, -1, x)
			return -1
		}
	}
	return 1
}
