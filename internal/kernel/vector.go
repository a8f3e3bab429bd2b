package kernel

import "math"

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
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, xi := range x {
		s0 += xi * y[i]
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

// Axpy adds alpha·x to y, which is at least as long as x.
func Axpy(y []float64, alpha float64, x []float64) {
	for ; len(x) > maxCall; x, y = x[maxCall:], y[maxCall:] {
		axpy(y[:maxCall], alpha, x[:maxCall])
	}
	axpy(y[:len(x)], alpha, x)
}

func axpyGo(y []float64, alpha float64, x []float64) {
	y = y[:len(x)]
	for i, xi := range x {
		y[i] += alpha * xi
	}
}

// Scale sets y = alpha·x. y is at least as long as x, and may be x itself.
func Scale(y []float64, alpha float64, x []float64) {
	for ; len(x) > maxCall; x, y = x[maxCall:], y[maxCall:] {
		scale(y[:maxCall], alpha, x[:maxCall])
	}
	scale(y[:len(x)], alpha, x)
}

func scaleGo(y []float64, alpha float64, x []float64) {
	y = y[:len(x)]
	for i, xi := range x {
		y[i] = alpha * xi
	}
}

// Multiply sets z = x∘y, entry by entry. y and z are at least as long as x, and any may be the same.
func Multiply(z, x, y []float64) {
	for ; len(x) > maxCall; x, y, z = x[maxCall:], y[maxCall:], z[maxCall:] {
		multiply(z[:maxCall], x[:maxCall], y[:maxCall])
	}
	multiply(z[:len(x)], x, y[:len(x)])
}

func multiplyGo(z, x, y []float64) {
	for i, xi := range x {
		z[i] = xi * y[i]
	}
}

// Quadratic sets z = xx·x∘x + yy·y∘y + xy·x∘y, for vectors that fit in cache.
// y and z are at least as long as x, and any may be the same.
func Quadratic(z, x, y []float64, xx, yy, xy float64) {
	quadratic(z[:len(x)], x, y[:len(x)], xx, yy, xy)
}

func quadraticGo(z, x, y []float64, xx, yy, xy float64) {
	for i, xi := range x {
		z[i] = xi*(xx*xi+xy*y[i]) + yy*y[i]*y[i]
	}
}

// Inflate multiplies the mean of x and y by scale·weights and keeps their
// difference, for vectors that fit in cache. y and weights are at least as long as x.
func Inflate(x, y, weights []float64, scale float64) { inflate(x, y[:len(x)], weights[:len(x)], scale) }

func inflateGo(x, y, weights []float64, scale float64) {
	for i, xi := range x {
		gain := (scale*weights[i] - 1) / 2 * (xi + y[i])
		x[i], y[i] = xi+gain, y[i]+gain
	}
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
