package eig

import (
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// balanced is B = D⁻¹·PᵀAP·D/2^exp, which has A's eigenvalues over 2^exp. The
// permutation P moves eigenvalues that can be read off the diagonal to the
// ends. The diagonal D, of powers of two, makes each row of the rest about as
// large as its column, and so shrinks the norm that rounding errors scale with
// (Parlett and Reinsch).
type balanced struct {
	transform
	matrix matrix.Dense
	exp    int
	noise  float64
	// risky says that an error of ε·‖B‖ may be far more than ε·‖A‖ once D is undone.
	risky bool
}

// A transform is P and D. Index i of B is index origin[i] of A.
type transform struct {
	origin []int
	scales []float64 // nil for the identity
}

const (
	maxScale     = 0x1p500 // so that any ratio of two scales is a float64
	maxSweeps    = 1000
	roomyLargest = 900 // an exponent that leaves room for sums, and the most for small entries
)

func (p problem) balance(job *work.Job, scale bool) balanced {
	n := p.a.Rows
	origin, lo, hi := dense.Isolate(job, p.a)
	b := balanced{transform: transform{origin: origin}, matrix: job.Matrix(n, n)}
	dense.Permute(b.matrix, p.a, origin)
	if dense.SafeExponent(p.largest) != 0 {
		b.exp = dense.Exponent(p.largest) - roomyLargest
		dense.Ldexp(b.matrix, -b.exp)
	}
	before := math.Ldexp(p.largest, -b.exp)
	after := before
	if scale && b.equilibrate(job, lo, hi) {
		after = dense.MaxAbs(b.matrix)
		b.risky = slices.Max(b.scales)/slices.Min(b.scales)*(after/before) > 4
	}
	exp := dense.SafeExponent(after)
	dense.Ldexp(b.matrix, -exp)
	b.exp += exp
	b.noise = math.Ldexp(p.noise, -b.exp)
	return b
}

// equilibrate chooses and applies D, and reports whether it is other than the identity.
func (b *balanced) equilibrate(job *work.Job, lo, hi int) bool {
	middle := b.matrix.View(lo, lo, hi-lo, hi-lo)
	if looksBalanced(job, middle) {
		return false
	}
	b.scales = job.Buffer(b.matrix.Rows)
	scales := b.scales[lo:hi]
	for i := range scales {
		scales[i] = 1
	}
	for sweeps := 0; sweeps < maxSweeps && job.Err() == nil && balanceSweep(middle, scales); {
		sweeps++
	}
	// These scales for the two ends keep every entry outside the middle from growing.
	largest, smallest := slices.Max(scales), slices.Min(scales)
	for i := range b.scales {
		if i < lo {
			b.scales[i] = largest
		} else if i >= hi {
			b.scales[i] = smallest
		}
	}
	for i := range hi {
		first := lo
		if i >= lo {
			first = hi
		}
		for j, row := first, b.matrix.Row(i); j < len(row); j++ {
			row[j] *= b.scales[j] / b.scales[i]
		}
	}
	return true
}

// looksBalanced reports whether a sweep would change nothing. Unlike a sweep, it reads A by rows.
func looksBalanced(job *work.Job, a matrix.Dense) bool {
	defer job.Release(job.Mark())
	rows, cols := job.Buffer(a.Rows), work.Scratch[float64](job, a.Rows)
	for i := range rows {
		sum := 0.0
		for j, x := range a.Row(i) {
			sum += math.Abs(x)
			cols[j] += math.Abs(x)
		}
		rows[i] = sum
	}
	for i := range rows {
		if balancingFactor(rows[i], cols[i]) != 1 {
			return false
		}
	}
	return true
}

// balanceSweep scales each row against its column in turn, and reports whether any changed.
func balanceSweep(a matrix.Dense, scales []float64) (changed bool) {
	for i := range scales {
		var rowSum, colSum float64
		for j, x := range a.Row(i) {
			rowSum, colSum = rowSum+math.Abs(x), colSum+math.Abs(a.Data[j*a.Stride+i])
		}
		f := min(max(balancingFactor(rowSum, colSum), 1/maxScale/scales[i]), maxScale/scales[i])
		if f == 1 {
			continue
		}
		diagonal := a.At(i, i)
		kernel.Scale(a.Row(i), 1/f, a.Row(i))
		for j := range scales {
			a.Data[j*a.Stride+i] *= f
		}
		a.Set(i, i, diagonal)
		scales[i], changed = scales[i]*f, true
	}
	return changed
}

// balancingFactor returns the power of two f that makes row/f + col·f least, or
// 1 if that gains little. The sums include the diagonal entry, so that nothing
// is scaled for the sake of entries that are small beside it.
func balancingFactor(row, col float64) float64 {
	const uneven = 2.5
	if row == 0 || col == 0 || row < uneven*col && col < uneven*row {
		return 1
	}
	// The nearest to √(row/col), by exponents, since the quotient might overflow.
	fractionRow, expRow := math.Frexp(row)
	fractionCol, expCol := math.Frexp(col)
	if fractionRow < fractionCol {
		expRow--
	}
	return math.Ldexp(1, min(max((expRow-expCol+1)>>1, -500), 500))
}

// restore turns v into an eigenvector of A in standard form. It starts as an
// eigenvector of B for the right side, and of Bᵀ for the left, and is used up.
func (t *transform) restore(dst, v vector, s side) {
	if t.scales != nil {
		t.unscale(v, s)
	}
	sign := [...]float64{right: 1, left: -1}[s] // w is the conjugate
	for i, k := range t.origin {
		if dst.re[k] = v.re[i]; v.im != nil {
			dst.im[k] = sign * v.im[i]
		}
	}
	dst.normalize()
}

func (t *transform) unscale(v vector, s side) {
	v.scale(1 / v.norm())
	for _, part := range [...][]float64{v.re, v.im} {
		if s == right {
			kernel.Multiply(part, part, t.scales)
			continue
		}
		for i := range part {
			part[i] /= t.scales[i]
		}
	}
	v.scale(1 / v.norm())
}
