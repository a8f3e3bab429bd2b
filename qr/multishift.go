package qr

import (
	"math"

	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// multishift is the state of the fast path, which follows Braman, Byers and
// Mathias: early deflation in a window at the bottom of the active block, and
// then a sweep with the window's other eigenvalues as shifts.
//
// Nothing in the iteration reads Z. So its updates wait, and the other workers
// apply them while one is busy with the next window.
type multishift struct{ *backlog }

// A backlog is what Z still has to be multiplied by: a window's transform, and then some trains.
type backlog struct {
	job    *work.Job
	zt     matrix.Dense
	mark   work.Mark // below the trains' reflectors
	basis  matrix.Dense
	top    int
	trains []train
	spare  [2]matrix.Dense // the bases of this window and of the one before
}

func newMultishift(job *work.Job, w Working) multishift {
	size := max(job.MultishiftOrder, maxWindow(w.T.Rows))
	b := &backlog{job: job, zt: w.Zt, spare: [2]matrix.Dense{job.Matrix(size, size), job.Matrix(size, size)}}
	b.mark = job.Mark()
	return multishift{b}
}

// shiftCount returns the number of shifts for a sweep over n rows, and
// windowOrder the size of its window. A larger window saves sweeps, but one
// worker must take it to Schur form alone.
func shiftCount(n int) int  { return 2 * int(0.75*math.Sqrt(float64(n))) }
func windowOrder(n int) int { return max(3, int(0.56*math.Pow(float64(n), 0.75))) }
func maxWindow(n int) int   { return 2 * windowOrder(n) }

// suitsMultishift also takes a small block of a large matrix, as one window.
func (it *iteration) suitsMultishift(lo int) bool {
	return it.large.backlog != nil && it.hi-lo > 4
}

// multishiftStep deflates what it can, and sweeps unless that was so much that
// another window is likely to find more.
func (it *iteration) multishiftStep(lo int) error {
	it.job.Report("QR iteration", it.T.Rows-it.hi, it.T.Rows)
	active := it.hi - lo
	order := active
	if active > it.job.MultishiftOrder {
		order = min(active-1, windowOrder(active)*min(2, 1+it.stalled/4))
	}
	shifts, deflated, err := it.deflateEarly(lo, order)
	if err != nil || 6*deflated > order || it.hi-lo <= it.job.MultishiftOrder {
		return err
	}
	it.sweep(lo, it.pairShifts(lo, shifts))
	return nil
}

// pairShifts groups the first of the given eigenvalues into pairs.
func (it *iteration) pairShifts(lo int, values []complex128) []shiftPair {
	wanted := max(1, shiftCount(it.hi-lo)/2)
	pairs := make([]shiftPair, 0, wanted)
	var single []complex128
	for _, v := range values {
		if imag(v) != 0 {
			pairs = append(pairs, conjugates(real(v), imag(v)))
		} else if single = append(single, v); len(single) == 2 {
			pairs, single = append(pairs, shiftPair(single)), single[:0]
		}
		if len(pairs) == wanted {
			break
		}
	}
	if len(pairs) == 0 || it.stalled%(exceptionalEvery/2) == exceptionalEvery/2-1 {
		pairs = pairs[:0]
		for k := it.hi - 1; k >= lo+2 && len(pairs) < wanted; k -= 2 {
			pairs = append(pairs, it.exceptionalShifts(k))
		}
	}
	return pairs
}

// sweep chases the shifts through the active block, in trains of about equal length.
func (it *iteration) sweep(lo int, pairs []shiftPair) {
	for trains := (len(pairs) + it.job.TrainBulges - 1) / it.job.TrainBulges; trains > 0; trains-- {
		tr := make(train, len(pairs)/trains)
		for i := range tr {
			tr[i] = newBulge(it.job, pairs[i], lo, it.hi)
		}
		pairs = pairs[len(tr):]
		tr.sweep(it.job, it.Working)
		it.large.trains = append(it.large.trains, tr)
	}
}

// catchUp brings Z up to date.
func (m multishift) catchUp() {
	if m.backlog != nil && (m.basis.Rows > 0 || len(m.trains) > 0) {
		m.catchUpDuring(func(*work.Job) {})
	}
}

// catchUpDuring brings Z up to date, and runs task at the same time.
func (b *backlog) catchUpDuring(task func(*work.Job)) {
	cols := lineEnd(b.zt.Cols)
	b.job.Parallel(1+(cols+stripWidth-1)/stripWidth, func(job *work.Job, i int) {
		if i == 0 {
			task(job)
			return
		}
		left := (i - 1) * stripWidth
		b.apply(job, b.zt.View(0, left, b.zt.Rows, min(stripWidth, cols-left)))
	})
	b.basis, b.trains = matrix.Dense{}, b.trains[:0]
	b.job.Release(b.mark)
}

func (b *backlog) apply(job *work.Job, strip matrix.Dense) {
	gemm.MulLeft(job, b.basis, strip.View(b.top, 0, b.basis.Rows, strip.Cols))
	for _, tr := range b.trains {
		for leg := range tr.legs() {
			tr.replay(leg, strip, 0)
		}
	}
}

// nextBasis returns an identity matrix that does not share memory with the waiting one.
func (b *backlog) nextBasis(order int) matrix.Dense {
	b.spare[0], b.spare[1] = b.spare[1], b.spare[0]
	b.spare[0].View(0, 0, order, lineEnd(order)).SetIdentity()
	return b.spare[0].View(0, 0, order, order)
}
