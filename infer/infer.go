// Package infer gives confidence intervals for the eigenvalues and
// eigenvectors of a symmetric low-rank matrix that is seen through noise:
//
//	M = Σ λₖ·uₖuₖᵀ + H,
//
// where the entries of H have mean zero and unknown, unequal variances. It
// follows Cheng, Wei and Chen, "Inference for linear forms of eigenvectors
// under minimal eigenvalue separation"; numbers in brackets are its equations.
//
// One [Fit] serves the eigenvalues, any number of linear forms aᵀuₗ, and all n
// entries of each eigenvector.
package infer

import (
	"context"
	"fmt"

	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Method is a way to make the estimates and their variances.
type Method int

const (
	// Paper is Algorithms 1 and 2 of the paper, as published.
	Paper Method = iota
)

// A Solver is a way to find the leading eigenpairs. All give the same intervals.
type Solver int

const (
	// BySize takes the dense solvers for a small matrix, and Krylov for the rest.
	BySize Solver = iota
	// DenseSolver finds the whole spectrum, in O(n³) time and O(n²) memory.
	DenseSolver
	// KrylovSolver uses only products with the matrix, unless its basis would fill the space.
	KrylovSolver
)

// Progress says how far a stage of a long call has come: Done of Total, which is 0 if unknown.
type Progress = work.Progress

// Options adjusts [Fit].
type Options struct {
	// Rank is the number of components.
	Rank int
	// Level is the probability with which an interval should hold its target. 0 means 0.95.
	Level  float64
	Method Method

	// MissingDiagonal says to ignore the diagonal, and fill it from the fit. NaN
	// on the diagonal is always treated so.
	MissingDiagonal bool

	// Threshold is the constant c_b with which [Paper] chooses between the two
	// branches of (20). 0 means 1.
	Threshold float64

	Solver Solver
	// Workers is the number of goroutines; 0 means GOMAXPROCS. It does not affect the result.
	Workers int
	// Progress, if set, is called now and then on the caller's goroutine.
	Progress func(Progress)
}

func (o Options) check(n int) error {
	switch {
	case o.Rank < 1 || o.Rank > n:
		return fmt.Errorf("%w: the rank is %d, but must be from 1 to %d", matrix.ErrRange, o.Rank, n)
	case !(o.Level >= 0 && o.Level < 1):
		return fmt.Errorf("%w: the level is %v, but must lie between 0 and 1, as 0.95 does", matrix.ErrRange, o.Level)
	case !(o.Threshold >= 0):
		return fmt.Errorf("%w: the threshold is %v, but must not be negative", matrix.ErrRange, o.Threshold)
	case o.Method != Paper:
		return fmt.Errorf("%w: unknown method %d", matrix.ErrRange, o.Method)
	case o.Solver < BySize || o.Solver > KrylovSolver:
		return fmt.Errorf("%w: unknown solver %d", matrix.ErrRange, o.Solver)
	}
	return nil
}

// Fit fits the model to the square matrix a, a [matrix.Dense] or a [*matrix.CSR].
//
// It does not change a. Nor does it copy a complete matrix: the model reads a
// again for each linear form, so a must stay as it is while the model is in use.
func Fit(ctx context.Context, a matrix.Operator, opts Options) (*Model, error) {
	job, err := work.Begin(ctx, work.Settings{Workers: opts.Workers, Progress: opts.Progress})
	if err != nil {
		return nil, err
	}
	defer job.End()
	data, err := observe(job, a, opts)
	if err != nil {
		return nil, err
	}
	f := fitter{job: job, observed: data, opts: opts, model: newModel(data, opts)}
	if err := f.paper(); err != nil {
		return nil, err
	}
	if err := job.Err(); err != nil {
		return nil, err
	}
	if err := f.model.finish(); err != nil {
		return nil, err
	}
	return f.model, nil
}

// A fitter is one call of Fit.
type fitter struct {
	*observed
	job   *work.Job
	opts  Options
	model *Model
}
