package qr

import (
	"fmt"
	"math"

	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// An iteration drives a Hessenberg matrix to Schur form, from the bottom up.
//
//	rows 0 to lo−1    wait their turn
//	rows lo to hi−1   are the active block: no subdiagonal entry of it is negligible
//	rows hi to n−1    are finished
type iteration struct {
	Working
	job     *work.Job
	hi      int
	sweeps  int
	stalled int     // sweeps since the last deflation
	floor   float64 // a subdiagonal entry at or below this is negligible anywhere
	large   multishift
}

const (
	sweepsPerRow = 40
	// tiny is far below ε·‖T‖, yet leaves room to divide by it.
	tiny = 0x1p-900
	// After this many sweeps with no deflation, small eigenvalues give up
	// their relative accuracy and settle for ε·‖T‖.
	patience = 35
)

// Triangularize takes any T to standard real Schur form. Zt must be zero or the identity.
func (w *Working) Triangularize(job *work.Job) error {
	reduced := hessenberg.InPlace(job, w.T, job.Buffer(w.T.Rows))
	if !w.valuesOnly() {
		reduced.FormQTransposed(job, w.Zt)
	}
	reduced.Unpack()
	return w.Converge(job)
}

// Converge takes T from Hessenberg form to standard real Schur form.
func (w *Working) Converge(job *work.Job) error {
	defer job.Release(job.Mark())
	n := w.T.Rows
	it := iteration{Working: *w, job: job, hi: n, floor: tiny}
	if n > job.MultishiftOrder {
		it.large = newMultishift(job, *w)
	}
	for it.hi > 0 {
		lo := it.findSplit()
		if it.hi-lo <= 2 {
			it.deflateBlock(lo)
			continue
		}
		if err := it.spend(lo); err != nil {
			return err
		}
		if !it.suitsMultishift(lo) {
			it.chaseBulge(lo, it.chooseShifts(lo))
		} else if err := it.multishiftStep(lo); err != nil {
			return err
		}
	}
	it.large.catchUp()
	return job.Err()
}

// findSplit returns the first row of the active block, and zeroes the
// negligible entry to its left.
func (it *iteration) findSplit() int {
	t, stride := it.T.Data, it.T.Stride
	for k := it.hi - 1; k > 0; k-- {
		// Nearly always, the entry is plainly too large. Squares tell that fastest.
		at := k*stride + k
		if sub, a, d := t[at-1], t[at-stride-1], t[at]; sub*sub > 0x1p-100*(a*a+d*d) && sub*sub > it.floor*it.floor && a != 0 {
			continue
		}
		if it.negligible(k) {
			t[at-1] = 0
			return k
		}
	}
	return 0
}

// negligible reports whether entry (k, k−1) can be dropped.
func (it *iteration) negligible(k int) bool {
	m := it.block(k - 1)
	sub, neighbours := math.Abs(m.c), math.Abs(m.a)+math.Abs(m.d)
	if sub <= it.floor {
		return true
	}
	if neighbours == 0 && k >= 2 {
		neighbours += math.Abs(it.at(k-1, k-2))
	}
	if m.a == 0 && m.d == 0 && k+1 < it.hi {
		neighbours += math.Abs(it.at(k+1, k))
	}
	if sub > dense.Eps*neighbours {
		return false
	}
	// Dropping c moves the eigenvalue near d by about bc/(a − d). Ahues and
	// Tisseur ask that this too be within ε·|d|.
	return geometricMean(m.b, m.c) <= 0x1p-26*geometricMean(m.d, m.a-m.d)
}

// deflateBlock finishes an active block of one or two rows.
func (it *iteration) deflateBlock(lo int) {
	if it.hi-lo == 2 {
		it.large.catchUp()
		it.standardize(lo)
	}
	it.finish(lo)
}

// finish records that the rows from hi on are in Schur form.
func (it *iteration) finish(hi int) {
	it.hi, it.stalled, it.floor = hi, 0, tiny
}

// spend accounts for one more sweep.
func (it *iteration) spend(lo int) error {
	if it.job.Observed() {
		it.job.Observe("QR", it.sweeps, it.hi, min(math.Abs(it.at(it.hi-1, it.hi-2)), math.Abs(it.at(it.hi-2, it.hi-3))))
	}
	if it.sweeps++; it.sweeps > sweepsPerRow*max(10, it.T.Rows) {
		return fmt.Errorf("%w: the QR iteration stalled on rows %d to %d", matrix.ErrNoConvergence, lo, it.hi-1)
	}
	if it.stalled++; it.stalled == patience {
		it.floor = max(tiny, dense.Eps*dense.MaxAbs(it.T.View(lo, lo, it.hi-lo, it.hi-lo)))
	}
	return it.job.Err()
}
