package qr

import (
	"context"
	"fmt"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Reorder returns a Schur form of the same matrix in which the eigenvalues
// f.Values[k] with selected[k] come first, so that the leading columns of Z span
// their invariant subspace. Selecting one of a conjugate pair selects both.
// Each group keeps its order, and f is not changed.
//
// It fails with [matrix.ErrIllConditioned] if two blocks that must pass each
// other are too close to do so accurately.
func Reorder(ctx context.Context, f Form, selected []bool, opts Options) (Form, error) {
	return transform(ctx, f, opts, func(job *work.Job, w Working) error {
		if len(selected) != f.T.Rows {
			return fmt.Errorf("%w: %d flags for %d eigenvalues", matrix.ErrShape, len(selected), f.T.Rows)
		}
		if err := checkQuasiTriangular(f.T); err != nil {
			return err
		}
		_, err := w.Gather(job, selected)
		return err
	})
}

func checkQuasiTriangular(t matrix.Dense) error {
	for k := 2; k < t.Rows; k++ {
		if t.At(k, k-1) != 0 && t.At(k-1, k-2) != 0 {
			return fmt.Errorf("%w: subdiagonal entries (%d, %d) and (%d, %d) are both nonzero, so T is not a Schur form",
				matrix.ErrShape, k-1, k-2, k, k-1)
		}
	}
	return checkHessenberg(t)
}

// Gather moves the selected blocks to the top, and returns the number of rows that they fill.
func (w *Working) Gather(job *work.Job, selected []bool) (rows int, err error) {
	slack := max(tiny, 2*dense.Eps*dense.MaxAbs(w.T))
	for k := 0; k < len(selected); {
		order := w.BlockOrder(k)
		if selected[k] || selected[k+order-1] {
			if err := job.Err(); err != nil {
				return rows, err
			}
			if !w.moveUp(k, rows, slack) {
				return rows, fmt.Errorf("%w: eigenvalue %d is too close to one that it must pass", matrix.ErrIllConditioned, k)
			}
			rows += order
		}
		k += order
	}
	w.standardizeAll()
	return rows, nil
}

// moveUp swaps the block at row k upwards until it starts at row to. A pair
// that turns real on the way still moves as one.
func (w *Working) moveUp(k, to int, slack float64) bool {
	for order := w.BlockOrder(k); k > to; {
		above := w.blockAbove(k)
		if !w.swap(above, k-above, order, slack) {
			return false
		}
		k = above
	}
	return true
}
