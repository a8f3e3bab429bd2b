package kernel

// The kernels of this file compute each entry of a vector from the same entry of others.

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
