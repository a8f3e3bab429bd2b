// Package hessenberg reduces a square matrix to upper Hessenberg form,
// A = Q·H·Qᵀ, by Householder reflectors (Golub and Van Loan, §7.4).
//
// It costs 10n³/3 flops, and 4n³/3 more to form Q. The result is exact for a
// matrix within a few n·ε·‖A‖ of A.
//
// Read plain.go for the algorithm, and then blocked.go for what makes it fast.
package hessenberg

import (
	"context"
	"fmt"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Workspace lets a loop of small problems run without allocating. The zero
// value is ready. It serves one call at a time, and a call's result lives in
// it until the next.
type Workspace = work.Workspace

// Options adjusts [Reduce]. The zero value is the usual choice.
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

// A Reduction is A = Q·H·Qᵀ, with H zero below its first subdiagonal and Q
// orthogonal. Q is kept as reflectors, so it costs nothing until it is used.
type Reduction struct {
	packed  Packed
	workers int
}

// Reduce reduces the square matrix a, which it does not change.
func Reduce(ctx context.Context, a matrix.Dense, opts Options) (Reduction, error) {
	largest, err := dense.InspectSquare(a)
	if err != nil {
		return Reduction{}, err
	}
	job, err := work.Begin(ctx, work.Settings(opts))
	if err != nil {
		return Reduction{}, err
	}
	defer job.End()

	h, exp := job.PaddedResult(a.Rows, a.Cols), dense.SafeExponent(largest)
	h.Copy(a)
	dense.Ldexp(h, -exp)
	packed := InPlace(job, h, work.Result[float64](job, a.Rows))
	if err := job.Err(); err != nil {
		return Reduction{}, err
	}
	for i := 0; i < h.Rows && exp != 0; i++ {
		if err := dense.Unscale(dense.Vector(h.Row(i)[max(0, i-1):]), exp, "an entry of H"); err != nil {
			return Reduction{}, err
		}
	}
	return Reduction{packed, opts.Workers}, nil
}

// H returns the Hessenberg matrix, newly allocated.
func (r Reduction) H() matrix.Dense {
	h := matrix.NewDense(r.packed.a.Dims())
	r.packed.CopyH(h)
	return h
}

// Q forms the orthogonal factor, newly allocated.
func (r Reduction) Q() matrix.Dense {
	job, _ := work.Begin(context.Background(), work.Settings{Workers: r.workers}) // Reduce accepted these settings
	defer job.End()
	q := matrix.NewDense(r.packed.a.Dims())
	r.packed.FormQTransposed(job, q)
	dense.Transpose(job, q)
	return q
}

// ApplyQ returns Q·B without forming Q, in 2n² flops for each column of B.
func (r Reduction) ApplyQ(ctx context.Context, b matrix.Dense) (matrix.Dense, error) {
	return r.apply(ctx, b, Packed.ApplyQToRows)
}

// ApplyQTranspose returns Qᵀ·B without forming Q.
func (r Reduction) ApplyQTranspose(ctx context.Context, b matrix.Dense) (matrix.Dense, error) {
	return r.apply(ctx, b, Packed.applyQTransposeToRows)
}

func (r Reduction) apply(ctx context.Context, b matrix.Dense, toRows func(Packed, *work.Job, matrix.Dense)) (matrix.Dense, error) {
	largest, err := dense.Inspect(b)
	if err != nil {
		return matrix.Dense{}, err
	}
	if b.Rows != r.packed.a.Rows {
		return matrix.Dense{}, fmt.Errorf("%w: B has %d rows, but Q is of order %d", matrix.ErrShape, b.Rows, r.packed.a.Rows)
	}
	job, err := work.Begin(ctx, work.Settings{Workers: r.workers})
	if err != nil {
		return matrix.Dense{}, err
	}
	defer job.End()

	rows, exp := job.Transposed(b), dense.SafeExponent(largest)
	dense.Ldexp(rows, -exp)
	toRows(r.packed, job, rows)
	if err := job.Err(); err != nil {
		return matrix.Dense{}, err
	}
	if err := dense.Unscale(rows, exp, "an entry of the product"); err != nil {
		return matrix.Dense{}, err
	}
	return rows.Transposed(), nil
}
