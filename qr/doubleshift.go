package qr

import (
	"math"

	"github.com/eigenci/eigenci/internal/householder"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/matrix"
)

// A shiftPair is two real shifts, or a conjugate pair, so that
// (H − s₀)(H − s₁) is real.
type shiftPair [2]complex128

func conjugates(re, im float64) shiftPair { return shiftPair{complex(re, im), complex(re, -im)} }

// chooseShifts returns the eigenvalues of the last 2×2 block or, if they are
// real, twice the one nearer the corner.
func (it *iteration) chooseShifts(lo int) shiftPair {
	switch it.stalled % (2 * exceptionalEvery) {
	case exceptionalEvery:
		return it.exceptionalShifts(it.hi - 1)
	case 0:
		return it.exceptionalShifts(lo + 2)
	}
	m := it.block(it.hi - 2)
	p := (m.a - m.d) / 2
	root, isReal := discriminantRoot(p, m.b, m.c)
	if !isReal {
		if it.stalled > exceptionalEvery && it.hi-lo >= 4 {
			return it.refine(complex(m.d+p, root))
		}
		return conjugates(m.d+p, root)
	}
	if z := p + math.Copysign(root, p); z != 0 {
		m.d -= m.b / z * m.c
	}
	return conjugates(m.d, 0)
}

// firstColumn returns a multiple of the first column of (H − s₀)(H − s₁),
// where H is the active block. Only three entries of it are not zero.
func (w *Working) firstColumn(lo int, s shiftPair) (x, y, z float64) {
	m := w.block(lo)
	d0, d1, im := m.a-real(s[0]), m.a-real(s[1]), imag(s[0])
	size := math.Abs(d1) + math.Abs(im) + math.Abs(m.c) // dividing by it keeps the products in range
	if size == 0 {
		return 0, 0, 0
	}
	c := m.c / size
	return d0*(d1/size) + im*(im/size) + m.b*c, c * (d0 + (m.d - real(s[1]))), c * w.at(lo+2, lo+1)
}

// chaseBulge is one Francis double step. The first reflector is that of an
// explicit step with both shifts, and it raises a bulge below the subdiagonal.
// The others push the bulge down and out:
//
//	x x x x x x       x x x x x x       x x x x x x
//	x x x x x x       x x x x x x       x x x x x x
//	+ x x x x x   →     x x x x x   →     x x x x x
//	+ + x x x x         + x x x x           x x x x
//	      x x x         + + x x x           + x x x
//	        x x               x x           + + x x
func (it *iteration) chaseBulge(lo int, shifts shiftPair) {
	it.large.catchUp()
	mark := it.job.Mark()
	b := newBulge(it.job, shifts, lo, it.hi)
	top, right := it.reach(lo, it.hi)
	for k := lo; k < it.hi-1; k++ {
		b.push(&it.T, k, b.aim(&it.Working, k), top, right)
	}
	if !it.valuesOnly() {
		b.replay(it.Zt.View(lo, 0, it.hi-lo, lineEnd(it.Zt.Cols)), lo, lo, it.hi-1)
	}
	it.job.Release(mark)
}

// aim finds the reflector for step k. It returns what that leaves in entry (k, k−1).
func (b *bulge) aim(w *Working, k int) (beta float64) {
	var x, y, z float64
	if k == b.lo {
		x, y, z = w.firstColumn(k, b.shifts)
	} else {
		column := from(&w.T, k, k-1)
		x, y = column[0], column[w.T.Stride]
		if k+2 < b.hi {
			z = column[2*w.T.Stride]
		}
	}
	return householder.Make3(&b.steps[k-b.lo], x, y, z)
}

// push applies the reflector of step k from both sides, to the part of T that
// starts at row top and ends before column right.
func (b *bulge) push(t *matrix.Dense, k int, beta float64, top, right int) {
	r, left := &b.steps[k-b.lo], lineStart(k)
	if k+2 < b.hi {
		kernel.BulgeStep(from(t, k, left), right-left, from(t, top, k), min(k+4, b.hi)-top, t.Stride, r)
	} else {
		q := lastStep(r)
		kernel.MixRows(from(t, k, left), t.Stride, right-left, 2, &q)
		kernel.MixCols(from(t, top, k), t.Stride, b.hi-top, 2, &q)
	}
	if k > b.lo {
		column := from(t, k, k-1)
		column[0], column[t.Stride] = beta, 0
		if k+2 < b.hi {
			column[2*t.Stride] = 0
		}
	}
}
