package qr

import (
	"math"
	"math/cmplx"
)

// exceptionalEvery is the number of sweeps without a deflation after which the shifts are shaken.
const exceptionalEvery = 10

// exceptionalShifts breaks a symmetry that holds the usual shifts still. The
// pair lies as far from entry (k, k) as the subdiagonal there is large, in a
// direction that never repeats.
func (it *iteration) exceptionalShifts(k int) shiftPair {
	radius := math.Abs(it.at(k, k-1)) + math.Abs(it.at(k-1, k-2))
	sin, cos := math.Sincos(0.72 + 0.24*float64(it.stalled-exceptionalEvery))
	return conjugates(it.at(k, k)+radius*cos, radius*sin)
}

// refine moves a complex shift to an eigenvalue of the last 4×4 block, by
// Newton's method on Hyman's recurrence for the determinant. It tells apart two
// close pairs, between which the shifts of the last 2×2 block wander.
func (it *iteration) refine(shift complex128) shiftPair {
	const order, steps = 4, 20
	top := it.hi - order
	for range steps {
		// x[1:] solves all rows of (H − shift)·x = 0 but the first, and x[0] is what that leaves.
		var x, dx [order + 1]complex128
		x[order] = 1
		for i := order - 1; i >= 0; i-- {
			x[i], dx[i] = shift*x[i+1], shift*dx[i+1]+x[i+1]
			for j := i; j < order; j++ {
				h := complex(it.at(top+i, top+j), 0)
				x[i], dx[i] = x[i]-h*x[j+1], dx[i]-h*dx[j+1]
			}
			if i > 0 {
				sub := complex(it.at(top+i, top+i-1), 0)
				x[i], dx[i] = x[i]/sub, dx[i]/sub
			}
		}
		next := shift - x[0]/dx[0]
		if cmplx.IsNaN(next) || cmplx.IsInf(next) {
			break
		}
		shift = next
	}
	return conjugates(real(shift), math.Abs(imag(shift)))
}
