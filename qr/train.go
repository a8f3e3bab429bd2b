package qr

import (
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A train is several bulges chased together, three rows apart. It moves in
// legs. During a leg only the diagonal window that the train crosses is kept
// up to date, and the rest gets the leg's reflectors afterwards, a strip at a time:
//
//	┌───────┬───────┬──────────────┐
//	│       │ above │              │   above: when the train has arrived
//	│       ├───────┼──────────────┤
//	│       │window │    right     │   right: while the next leg is chased
//	│       └───────┴──────────────┤
//
// A strip stays in the first-level cache for a whole leg, and its rows in
// registers from step to step, so this runs nearly as fast as GEMM. It takes
// fewer flops than gathering the reflectors into a matrix would.
type train []bulge

const (
	bulgeSpacing = 3
	legSteps     = 32
	stripWidth   = 48 // the columns that ReflectChain holds in registers at once
	maxBulges    = 32
)

func (tr train) legs() int {
	return (tr[0].hi - 1 - tr[0].lo + bulgeSpacing*(len(tr)-1) + legSteps - 1) / legSteps
}

// steps returns the range of steps that bulge i takes in a leg.
func (tr train) steps(leg, i int) (first, end int) {
	first = tr[0].lo + leg*legSteps - bulgeSpacing*i
	return max(first, tr[0].lo), min(first+legSteps, tr[0].hi-1)
}

// window returns the first row of a leg's window, and the end of its columns.
func (tr train) window(leg int) (top, right int) {
	top, _ = tr.steps(leg, len(tr)-1)
	_, end := tr.steps(leg, 0)
	return top, lineEnd(min(end+2, tr[0].hi))
}

// chase moves the train through one leg. All the reflectors of a step are
// found before any is applied, so that their square roots overlap.
func (tr train) chase(w *Working, leg int) {
	top, right := tr.window(leg)
	lo, hi := tr[0].lo, tr[0].hi
	var betas [maxBulges]float64
	for head := lo + leg*legSteps; head < lo+(leg+1)*legSteps; head++ {
		first := max(0, (head-(hi-2)+bulgeSpacing-1)/bulgeSpacing)
		end := min(len(tr), (head-lo)/bulgeSpacing+1)
		for i := first; i < end; i++ {
			betas[i] = tr[i].aim(w, head-bulgeSpacing*i)
		}
		for i := first; i < end; i++ {
			tr[i].push(&w.T, head-bulgeSpacing*i, betas[i], top, right)
		}
	}
}

// replay applies a leg from the left to a strip whose row 0 stands for row origin.
func (tr train) replay(leg int, strip matrix.Dense, origin int) {
	for i := range tr {
		first, end := tr.steps(leg, i)
		tr[i].replay(strip, origin, first, end)
	}
}

// updateRight applies a leg to the columns of T from left up to right.
func (tr train) updateRight(t matrix.Dense, leg, left, right int) {
	for ; left < right; left += stripWidth {
		tr.replay(leg, t.View(0, left, t.Rows, min(stripWidth, right-left)), 0)
	}
}

// updateAbove applies, from the right, all the legs whose windows lie below
// rows first to end−1. It works on their transpose, to combine rows.
func (tr train) updateAbove(job *work.Job, t matrix.Dense, first, end int) {
	var rows, turned matrix.Dense
	origin := 0
	for leg := range tr.legs() {
		top, _ := tr.window(leg)
		if top <= first {
			continue
		}
		if rows.Rows == 0 {
			origin, rows = top, t.View(first, top, end-first, tr[0].hi-top)
			turned = job.BufferMatrix(rows.Cols, rows.Rows)
			turned.CopyTransposed(rows)
		}
		tr.replay(leg, turned.View(0, 0, turned.Rows, min(end, top)-first), origin)
	}
	rows.CopyTransposed(turned)
}

// sweep chases the train through the active block, and updates all of T.
func (tr train) sweep(job *work.Job, w Working) {
	top, right := w.reach(tr[0].lo, tr[0].hi)
	tr.chase(&w, 0)
	for leg := range tr.legs() {
		tr.advance(job, &w, leg, right)
	}
	job.Ranges(tr[0].hi-top, stripWidth, func(job *work.Job, first, end int) {
		tr.updateAbove(job, w.T, top+first, top+end)
	})
}

// advance applies a finished leg to the columns right of its window, and
// meanwhile chases the next leg, which needs only the nearest of them.
func (tr train) advance(job *work.Job, w *Working, leg, right int) {
	_, near := tr.window(leg)
	_, far := tr.window(leg + 1)
	task := func(_ *work.Job, i int) {
		if i > 0 {
			left := far + (i-1)*stripWidth
			tr.updateRight(w.T, leg, left, min(left+stripWidth, right))
			return
		}
		tr.updateRight(w.T, leg, near, far)
		tr.chase(w, leg+1)
	}
	job.Parallel(1+(right-far+stripWidth-1)/stripWidth, task)
}
