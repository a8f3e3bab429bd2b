// Package svd computes the singular value decomposition A = U·Σ·Vᵀ by
// one-sided Jacobi, preconditioned by pivoted QR (Drmač and Veselić).
//
// The usual SVD gets each singular value to within ε·‖A‖, which says nothing of
// the small ones. If A is a well-conditioned matrix with its rows or columns
// scaled, however widely, this one gets each to within a few n·ε of itself.
//
// [Truncated] gives the few largest, from products with the matrix alone, to
// the usual accuracy.
//
// Read decompose.go for the outline and jacobi.go for the algorithm, and then
// blocked.go and warmstart.go for what makes it fast. Truncated is in lanczos.go.
package svd

import (
	"context"
	"fmt"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Workspace lets a loop of small problems run without allocating. The zero
// value is ready. It serves one call at a time, and a call's result lives in
// it until the next.
type Workspace = work.Workspace

// Options adjusts the functions of this package. The zero value is the usual choice.
type Options struct {
	// ValuesOnly leaves out U and V.
	ValuesOnly bool
	// Krylov adjusts the iteration of [Truncated].
	Krylov matrix.KrylovOptions

	// Workers is the number of goroutines; 0 means GOMAXPROCS. It does not affect the result.
	Workers int
	// Workspace, if set, supplies the memory.
	Workspace *Workspace
	// Progress, if set, is called now and then on the caller's goroutine.
	Progress func(matrix.Progress)
	// Observe, if set, is called there for each step of the iteration.
	Observe func(matrix.Iteration)
}

func (o Options) begin(ctx context.Context) (*work.Job, error) {
	return work.Begin(ctx, work.Settings{Workers: o.Workers, Workspace: o.Workspace, Progress: o.Progress, Observe: o.Observe})
}

// A Decomposition holds singular triplets: A·V = U·diag(S) and Aᵀ·U = V·diag(S).
type Decomposition struct {
	// S holds the singular values, falling.
	S []float64
	// U and V have an orthonormal column for each value, even a zero one. In
	// each column of V the entry of largest modulus is positive.
	U, V matrix.Dense
	// Residuals, from [Truncated], holds the larger of ‖Av − σu‖ and ‖Aᵀu − σv‖
	// for each value. They are measured, not estimated.
	Residuals []float64
	// Products, from [Truncated], counts the products of A or Aᵀ with a vector.
	Products int
}

// Decompose returns the thin SVD of the m×n matrix a, with min(m, n) triplets.
// It does not change a.
func Decompose(ctx context.Context, a matrix.Dense, opts Options) (Decomposition, error) {
	largest, err := dense.Inspect(a)
	if err != nil {
		return Decomposition{}, err
	}
	job, err := opts.begin(ctx)
	if err != nil {
		return Decomposition{}, err
	}
	defer job.End()
	t, err := decompose(job, a, largest, !opts.ValuesOnly)
	if err != nil {
		return Decomposition{}, err
	}
	return t.publish(job)
}

// Approximation returns the matrix of the given rank that is nearest to A, in
// the 2-norm and in the Frobenius norm: the sum of the leading terms σ·u·vᵀ.
func (d Decomposition) Approximation(rank int) (matrix.Dense, error) {
	if d.U.CheckShape() != nil || d.V.CheckShape() != nil || d.U.Cols != len(d.S) || d.V.Cols != len(d.S) {
		return matrix.Dense{}, fmt.Errorf("%w: an approximation needs U and V, with a column for each value", matrix.ErrShape)
	}
	if rank < 0 || rank > len(d.S) {
		return matrix.Dense{}, fmt.Errorf("%w: rank %d, but there are %d singular values", matrix.ErrRange, rank, len(d.S))
	}
	job, _ := Options{}.begin(context.Background()) // the defaults are always accepted
	defer job.End()
	scaled := job.Matrix(d.U.Rows, rank)
	for i := range scaled.Rows {
		for j, sigma := range d.S[:rank] {
			scaled.Set(i, j, d.U.At(i, j)*sigma)
		}
	}
	a := matrix.NewDense(d.U.Rows, d.V.Rows)
	gemm.Mul(job, a, gemm.N(scaled), gemm.T(d.V.View(0, 0, d.V.Rows, rank)))
	return a, nil
}
