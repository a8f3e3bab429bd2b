package qr

import (
	"fmt"
	"math"

	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/householder"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Diagonalize finds the eigenvalues of a symmetric T, in no order, and
// fills Zt, which must be zero, with orthonormal eigenvectors in rows. T is lost.
//
// The Hessenberg form of a symmetric matrix is tridiagonal, so a QR sweep takes
// one real shift and O(n) flops, and nearly all the work is in Z (Golub and
// Van Loan, §8.3).
func (w *Working) Diagonalize(job *work.Job, values []float64) error {
	defer job.Release(job.Mark())
	n := w.T.Rows
	reduced := hessenberg.InPlace(job, w.T, job.Buffer(n))
	t := tridiagonal{diagonal: values, off: work.Scratch[float64](job, n), hi: n}
	for i := range n {
		t.diagonal[i] = w.at(i, i)
		if i > 0 {
			t.off[i-1] = w.at(i, i-1)
		}
	}
	t.norm = max(kernel.MaxAbs(t.diagonal), kernel.MaxAbs(t.off))
	if !w.valuesOnly() {
		reduced.FormQTransposed(job, w.Zt)
	}
	if n > job.BlockedOrder && !w.valuesOnly() {
		t = t.convergeInBatches(job, w.Zt)
	} else {
		t.converge(job, w.Zt)
	}
	if err := job.Err(); err != nil || t.hi <= 1 {
		return err
	}
	return fmt.Errorf("%w: the symmetric QR iteration stalled at row %d", matrix.ErrNoConvergence, t.hi-1)
}

// A tridiagonal is finished from row hi on. off[k] joins rows k and k+1.
type tridiagonal struct {
	diagonal, off       []float64
	norm                float64
	hi, sweeps, stalled int
}

func (t *tridiagonal) converge(job *work.Job, zt matrix.Dense) {
	rotations := work.Scratch[kernel.Rotation](job, t.hi)
	for lo, more := t.findBlock(); more && job.Err() == nil; lo, more = t.findBlock() {
		job.Observe("QR", t.sweeps, t.hi, math.Abs(t.off[t.hi-2]))
		t.sweep(lo, rotations)
		if zt.Rows > 0 {
			kernel.RotateChain(from(&zt, lo, 0), zt.Stride, lineEnd(zt.Cols), rotations[lo:t.hi-1])
		}
	}
}

// findBlock deflates what has converged and returns the first row of the
// active block, or false if there is none or the budget is spent.
func (t *tridiagonal) findBlock() (lo int, more bool) {
	floor := 0x1p-500 * t.norm
	if t.stalled > exceptionalEvery {
		floor = dense.Eps * t.norm
	}
	for ; t.hi > 1; t.hi, t.stalled = t.hi-1, 0 {
		for lo = t.hi - 1; lo > 0; lo-- {
			if e := math.Abs(t.off[lo-1]); e <= floor || e <= dense.Eps/2*(math.Abs(t.diagonal[lo-1])+math.Abs(t.diagonal[lo])) {
				t.off[lo-1] = 0
				break
			}
		}
		if lo < t.hi-1 {
			t.sweeps, t.stalled = t.sweeps+1, t.stalled+1
			return lo, t.sweeps <= sweepsPerRow*max(10, len(t.off))
		}
	}
	return 0, false
}

// sweep is one implicit QR step with Wilkinson's shift. It leaves the rotation
// of rows k and k+1 in rotations[k].
func (t *tridiagonal) sweep(lo int, rotations []kernel.Rotation) {
	d, e, last := t.diagonal, t.off, t.hi-1
	p := (d[last-1] - d[last]) / 2
	root, _ := discriminantRoot(p, e[last-1], e[last-1])
	shift := d[last] - e[last-1]/(p+math.Copysign(root, p))*e[last-1]

	// (x, bulge) is the column to reduce; [a b; b d[k+1]] is the block to rotate.
	x, bulge, a, b := d[lo]-shift, e[lo], d[lo], e[lo]
	for k := lo; k < last; k++ {
		cos, sin, r := householder.Givens(x, bulge)
		rotations[k] = kernel.Rotation{cos, sin}
		if k > lo {
			e[k-1] = r
		}
		g := sin*(d[k+1]-a) + 2*cos*b
		d[k], a, x = a+sin*g, d[k+1]-sin*g, cos*g-b
		bulge, b = sin*e[k+1], cos*e[k+1]
	}
	d[last], e[last-1] = a, x
}

// A batch is the rotations of several sweeps, to be applied to Z together.
type batch struct {
	rotations [][]kernel.Rotation // by sweep, then by row
	ranges    [][2]int            // the rotations that each sweep has
}

const batchSweeps = 32

// convergeInBatches finds one batch while the other workers apply the one before.
func (t tridiagonal) convergeInBatches(job *work.Job, zt matrix.Dense) tridiagonal {
	var next, ready batch
	for range batchSweeps {
		next.rotations = append(next.rotations, work.Scratch[kernel.Rotation](job, t.hi))
		ready.rotations = append(ready.rotations, work.Scratch[kernel.Rotation](job, t.hi))
	}
	cols := lineEnd(zt.Cols)
	for t.fill(&ready); len(ready.ranges) > 0 && job.Err() == nil; next, ready = ready, next {
		job.Report("QR iteration", zt.Rows-t.hi, zt.Rows)
		job.Observe("QR", t.sweeps, t.hi, math.Abs(t.off[max(0, t.hi-2)]))
		job.Parallel(1+(cols+stripWidth-1)/stripWidth, func(_ *work.Job, i int) {
			if left := (i - 1) * stripWidth; i > 0 {
				ready.apply(zt.View(0, left, zt.Rows, min(stripWidth, cols-left)))
			} else {
				t.fill(&next)
			}
		})
	}
	return t
}

func (t *tridiagonal) fill(b *batch) {
	b.ranges = b.ranges[:0]
	for _, rotations := range b.rotations {
		lo, more := t.findBlock()
		if !more {
			return
		}
		t.sweep(lo, rotations)
		b.ranges = append(b.ranges, [2]int{lo, t.hi - 1})
	}
}

// apply takes all the sweeps down the strip together, each one row behind the
// one before, so that the rows in use stay in the first-level cache.
func (b *batch) apply(strip matrix.Dense) {
	const leg = 48
	for head := 0; head < strip.Rows+len(b.ranges); head += leg {
		for i, r := range b.ranges {
			if first, end := max(r[0], head-i), min(r[1], head+leg-i); first < end {
				kernel.RotateChain(from(&strip, first, 0), strip.Stride, strip.Cols, b.rotations[i][first:end])
			}
		}
	}
}
