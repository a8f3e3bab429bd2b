// Package qr computes the real Schur form A = Z·T·Zᵀ by Francis's implicitly
// shifted QR iteration, and reorders it (Golub and Van Loan, §7.5 and §7.6).
//
// The whole takes about 25n³ flops, and is exact for a matrix within a few
// n·ε·‖A‖ of A.
//
// Read iteration.go and doubleshift.go for the algorithm, and then
// multishift.go, train.go and window.go for what makes it fast.
package qr

import (
	"context"
	"fmt"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Workspace lets a loop of small problems run without allocating. The zero
// value is ready. It serves one call at a time, and a call's result lives in
// it until the next.
type Workspace = work.Workspace

// Options adjusts the functions of this package. The zero value is the usual choice.
type Options struct {
	// Workers is the number of goroutines; 0 means GOMAXPROCS. It does not affect the result.
	Workers int
	// Workspace, if set, supplies the memory.
	Workspace *Workspace
	// Progress, if set, is called now and then on the caller's goroutine.
	Progress func(matrix.Progress)
	// Observe, if set, is called there for each step of the iteration.
	Observe func(matrix.Iteration)
}

// A Form is a real Schur form A = Z·T·Zᵀ.
type Form struct {
	// T is upper triangular but for a 2×2 block on the diagonal for each
	// complex pair. A block is [a b; c a] with bc < 0, and holds a ± i√|bc|.
	T matrix.Dense
	// Z is orthogonal.
	Z matrix.Dense
	// Values are the eigenvalues in the order of T's diagonal, the one with
	// positive imaginary part first in each pair.
	Values []complex128
}

// Schur returns the real Schur form of the square matrix a, which it does not change.
func Schur(ctx context.Context, a matrix.Dense, opts Options) (Form, error) {
	return transform(ctx, Form{T: a}, opts, func(job *work.Job, w Working) error {
		origin, _, _ := dense.Isolate(job, w.T)
		if !slices.IsSorted(origin) {
			dense.Permute(w.T, job.Clone(w.T), origin)
		}
		err := w.Triangularize(job)
		dense.Unpermute(job, w.Zt, origin)
		return err
	})
}

// FromHessenberg returns the real Schur form of A = Q·H·Qᵀ, given the upper
// Hessenberg matrix h and the orthogonal matrix q. A zero q stands for the
// identity. Neither is changed.
func FromHessenberg(ctx context.Context, h, q matrix.Dense, opts Options) (Form, error) {
	return transform(ctx, Form{T: h, Z: q}, opts, func(job *work.Job, w Working) error {
		if err := checkHessenberg(h); err != nil {
			return err
		}
		return w.Converge(job)
	})
}

func checkHessenberg(h matrix.Dense) error {
	for i := 2; i < h.Rows; i++ {
		for j, x := range h.Row(i)[:i-1] {
			if x != 0 {
				return fmt.Errorf("%w: entry (%d, %d) is %v, but lies below the subdiagonal", matrix.ErrShape, i, j, x)
			}
		}
	}
	return nil
}

// transform runs step on a scaled working copy of from, and returns the result as a Form.
func transform(ctx context.Context, from Form, opts Options, step func(*work.Job, Working) error) (Form, error) {
	largest, err := dense.InspectSquare(from.T)
	if err != nil {
		return Form{}, err
	}
	job, err := work.Begin(ctx, work.Settings(opts))
	if err != nil {
		return Form{}, err
	}
	defer job.End()

	n, exp := from.T.Rows, dense.SafeExponent(largest)
	w := Working{T: job.PaddedResult(n, n), Zt: job.PaddedResult(n, n)}
	w.T.Copy(from.T)
	dense.Ldexp(w.T, -exp)
	if err := w.setBasis(from.Z); err != nil {
		return Form{}, err
	}
	if err := step(job, w); err != nil {
		return Form{}, err
	}
	if err := job.Err(); err != nil {
		return Form{}, err
	}
	if err := dense.Unscale(w.T, exp, "an entry of T"); err != nil {
		return Form{}, err
	}
	if exp < 0 {
		w.standardizeAll() // underflow may have emptied a corner of a block
	}
	dense.Transpose(job, w.Zt)
	values := w.Values(work.Result[complex128](job, n))
	return Form{T: compact(w.T), Z: compact(w.Zt), Values: values}, nil
}

func (w *Working) setBasis(z matrix.Dense) error {
	if z.Rows == 0 && z.Cols == 0 {
		for i := range w.Zt.Rows {
			w.Zt.Set(i, i, 1)
		}
		return nil
	}
	if err := z.Check(); err != nil {
		return fmt.Errorf("orthogonal factor: %w", err)
	}
	if n := w.T.Rows; z.Rows != n || z.Cols != n {
		return fmt.Errorf("%w: the orthogonal factor is %d×%d, but the matrix is %d×%d", matrix.ErrShape, z.Rows, z.Cols, n, n)
	}
	w.Zt.CopyTransposed(z)
	return nil
}

// compact squeezes out the padding between rows, in place.
func compact(a matrix.Dense) matrix.Dense {
	c := matrix.Dense{Rows: a.Rows, Cols: a.Cols, Data: a.Data[:a.Rows*a.Cols], Stride: a.Cols}
	for i := 1; i < a.Rows; i++ {
		copy(c.Row(i), a.Row(i))
	}
	return c
}
