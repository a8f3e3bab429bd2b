package qr

import (
	"math"

	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A deflationWindow is a copy of the last rows and columns of the active
// block. Taking it to Schur form spreads the one subdiagonal entry that ties it
// to the rest into a spike:
//
//	s │ x x x x       s │ x x x x
//	  │ x x x x   →   s │   x x x
//	  │   x x x       s │     x x
//	  │     x x       ε │       x
//
// The end of the spike is often negligible long before any subdiagonal entry
// is, and then the eigenvalues beside it have converged.
type deflationWindow struct {
	Working
	tie    float64      // the spike is tie times column 0 of Zt
	live   int          // rows that have not deflated
	shifts []complex128 // their eigenvalues, one for a pair, the nearest to converging first
}

// deflateEarly looks for converged eigenvalues in a window of the given order.
func (it *iteration) deflateEarly(lo, order int) (shifts []complex128, deflated int, err error) {
	top := it.hi - order
	inPlace := it.T.View(top, top, order, order)
	win := deflationWindow{live: order}
	if top > lo {
		win.tie = it.at(top, top-1)
	}
	win.Zt = it.large.nextBasis(order)
	floor := it.floor
	it.large.catchUpDuring(func(job *work.Job) {
		job.Nested++
		defer func() { job.Nested-- }()
		win.T = job.Clone(inPlace)
		if err = win.Converge(job); err != nil {
			return
		}
		if win.findConverged(floor); win.live < order {
			win.tie = win.restoreHessenberg(job)
			inPlace.Copy(win.T)
		}
	})
	if err != nil || win.live == order {
		return win.shifts, 0, err
	}
	if top > lo {
		it.T.Set(top, top-1, win.tie)
	}
	it.updateAround(lo, top, win.Zt)
	it.large.basis, it.large.top = win.Zt, top
	it.finish(top + win.live)
	return win.shifts, order - win.live, nil
}

// findConverged tests the blocks from the bottom. One that fails is moved to
// the top, out of the way. The iteration left the best candidates lowest, so
// after two failures in a row the search is not worth its swaps.
func (win *deflationWindow) findConverged(floor float64) {
	failed := 0 // rows at the top
	for inARow := 0; failed < win.live && inARow < 2; {
		k := win.blockAbove(win.live)
		if win.converged(k, floor) {
			win.live, inARow = k, 0
			continue
		}
		if !win.moveUp(k, failed, floor) {
			break
		}
		failed, inARow = failed+win.live-k, inARow+1
	}
	for k := 0; k < failed; k += win.BlockOrder(k) {
		win.shifts = append(win.shifts, win.Value(k))
	}
	for k := win.live; k > failed; {
		k = win.blockAbove(k)
		win.shifts = append(win.shifts, win.Value(k))
	}
}

// converged reports whether the spike is negligible beside the last live block, which starts at k.
func (win *deflationWindow) converged(k int, floor float64) bool {
	v := win.Value(k)
	size := math.Abs(real(v)) + imag(v)
	if size == 0 {
		size = math.Abs(win.tie)
	}
	spike := math.Abs(win.tie) * max(math.Abs(win.Zt.At(k, 0)), math.Abs(win.Zt.At(win.live-1, 0)))
	return spike <= max(floor, dense.Eps*size)
}

// restoreHessenberg reduces the live rows together with their spike, and
// returns the one entry that is left of it.
func (win *deflationWindow) restoreHessenberg(job *work.Job) (tie float64) {
	if win.live == 0 {
		return 0
	}
	order := win.T.Rows
	bordered := job.Matrix(win.live+1, order+1)
	liveRows := bordered.View(1, 1, win.live, order)
	liveRows.Copy(dense.Rows(win.T, 0, win.live))
	for i := range win.live {
		bordered.Set(i+1, 0, win.tie*win.Zt.At(i, 0))
	}
	reduced := hessenberg.InPlace(job, bordered, job.Buffer(bordered.Rows))
	qt := job.Matrix(bordered.Rows, bordered.Rows)
	reduced.FormQTransposed(job, qt)
	reduced.Unpack()
	gemm.MulLeft(job, qt.View(1, 1, win.live, win.live), dense.Rows(win.Zt, 0, win.live))
	dense.Rows(win.T, 0, win.live).Copy(liveRows)
	return bordered.At(1, 0)
}

// updateAround applies a window's transform to the parts of T above it and to its right.
func (it *iteration) updateAround(lo, top int, basis matrix.Dense) {
	const piece = 96
	t, hi := it.T, it.hi
	first, right := it.reach(lo, hi)
	if it.valuesOnly() {
		right = hi
	}
	defer it.job.Release(it.job.Mark())
	turned := it.job.Transposed(basis)
	above := (top - first + piece - 1) / piece
	it.job.Parallel(above+(right-hi+piece-1)/piece, func(job *work.Job, i int) {
		if i < above {
			rows := t.View(first+i*piece, top, min(piece, top-first-i*piece), basis.Rows)
			rows.Copy(gemm.New(job, gemm.N(rows), gemm.N(turned)))
			return
		}
		left := hi + (i-above)*piece
		gemm.MulLeft(job, basis, t.View(top, left, basis.Rows, min(piece, right-left)))
	})
}
