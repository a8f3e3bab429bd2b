package kernel

import "math"

// The kernels of this file reduce vectors to one number.

// Dot returns xᵀy. y is at least as long as x.
func Dot(x, y []float64) float64 {
	sum := 0.0
	for ; len(x) > maxCall; x, y = x[maxCall:], y[maxCall:] {
		sum += dot(x[:maxCall], y[:maxCall])
	}
	return sum + dot(x, y[:len(x)])
}

func dotGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	n := len(x)
	x, y = x[:n:n], y[:n:n] // equal capacities spare bounds checks
	for i := 0; i < n-3; i += 4 {
		u, v := x[i:i+4:i+4], y[i:i+4:i+4]
		s0, s1, s2, s3 = s0+u[0]*v[0], s1+u[1]*v[1], s2+u[2]*v[2], s3+u[3]*v[3]
	}
	for i := n &^ 3; i < n; i++ {
		s0 += x[i] * y[i]
	}
	return (s0 + s2) + (s1 + s3)
}

// MaxAbs returns the largest |x[i]|, or NaN if any entry is NaN or infinite.
func MaxAbs(x []float64) float64 {
	largest := 0.0
	for ; len(x) > maxCall; x = x[maxCall:] {
		largest = max(largest, maxAbs(x[:maxCall]))
	}
	return max(largest, maxAbs(x))
}

func maxAbsGo(x []float64) float64 {
	// Without the sign, floats order as their bits do, with infinity and NaN on top.
	var bits uint64
	for _, xi := range x {
		bits = max(bits, math.Float64bits(xi)&^(1<<63))
	}
	largest := math.Float64frombits(bits)
	return largest + 0*largest
}

// Nonzeros counts the entries that are not zero.
func Nonzeros(x []float64) (count float64) {
	for ; len(x) > maxCall; x = x[maxCall:] {
		count += nonzeros(x[:maxCall])
	}
	return count + nonzeros(x)
}

func nonzerosGo(x []float64) (count float64) {
	for _, xi := range x {
		if xi != 0 {
			count++
		}
	}
	return count
}
