// Package householder makes reflectors H = I − τvvᵀ and applies their
// products, one at a time or in blocks (Golub and Van Loan, §5.1).
package householder

import (
	"math"

	"github.com/eigenci/eigenci/internal/kernel"
)

// Make finds the reflector that takes x to β·e₀, and overwrites x with its
// vector v, whose first entry is 1. If x is such a multiple already, τ is 0.
// ‖x‖ must be below half of the largest float64.
func Make(x []float64) (beta, tau float64) {
	alpha, tail := x[0], x[1:]
	squares, unscale := kernel.Dot(tail, tail), 1.0
	if total := alpha*alpha + squares; !(squares > 0x1p-900 && total < 0x1p900) {
		largest := kernel.MaxAbs(tail)
		if !(largest > 0) {
			x[0] = 1
			return alpha, 0
		}
		// τ and v do not depend on the scale of x.
		_, exp := math.Frexp(max(largest, math.Abs(alpha)))
		kernel.Ldexp(x, -exp, x)
		alpha, squares, unscale = x[0], kernel.Dot(tail, tail), math.Ldexp(1, exp)
	}
	// β takes the sign that keeps α − β free of cancellation.
	beta = -math.Copysign(math.Sqrt(alpha*alpha+squares), alpha)
	kernel.Scale(tail, 1/(alpha-beta), tail)
	x[0] = 1
	return beta * unscale, (beta - alpha) / beta
}

// Make3 sets r to the reflector of order 3 that takes (x, y, z) to (β, 0, 0).
// It is [Make] without the loops, since QR needs one for each step of each bulge.
func Make3(r *kernel.Reflector, x, y, z float64) (beta float64) {
	var v1, v2, tau float64
	squares := y*y + z*z
	if total := x*x + squares; squares > 0x1p-900 && total < 0x1p900 {
		// The sign is found while the square root is under way.
		beta = math.Sqrt(total) * math.Copysign(1, -x)
		v1, v2, tau = y/(x-beta), z/(x-beta), (beta-x)/beta
	} else {
		v := [3]float64{x, y, z}
		beta, tau = Make(v[:])
		v1, v2 = v[1], v[2]
	}
	r[0], r[1], r[2], r[3], r[4] = v1, v2, tau, tau*v1, tau*v2
	return beta
}

// Givens returns the rotation that takes (x, y) to (r, 0), with r ≥ 0.
func Givens(x, y float64) (c, s, r float64) {
	if squares := x*x + y*y; squares > 0x1p-900 && squares < 0x1p900 {
		r = math.Sqrt(squares)
		return x / r, y / r, r
	}
	largest := max(math.Abs(x), math.Abs(y))
	if !(largest > 0) {
		return 1, 0, 0
	}
	x, y = x/largest, y/largest
	r = math.Sqrt(x*x + y*y)
	return x / r, y / r, r * largest
}
