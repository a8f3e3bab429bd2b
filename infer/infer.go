// Package infer gives confidence intervals for the eigenvalues and
// eigenvectors of a symmetric low-rank matrix that is seen through noise:
//
//	M = Σ λₖ·uₖuₖᵀ + H,
//
// where the entries of H have mean zero and unknown, unequal variances. It
// follows Cheng, Wei and Chen, "Inference for linear forms of eigenvectors
// under minimal eigenvalue separation"; numbers in brackets are its equations.
//
// The default method, [Calibrated], is this library's extension of the paper's.
// It rests on perturbation arguments and on simulation, not on a proof.
//
// One [Fit] serves the eigenvalues, any number of linear forms aᵀuₗ, and all n
// entries of each eigenvector.
//
// Read paper.go first, and then calibrated.go and variance.go. noise.go shows
// how both get their variances without storing the residual.
package infer

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Method is a way to make the estimates and their variances.
type Method int

const (
	// Calibrated holds its level where Paper does not: for single entries, for
	// forms that touch a neighbouring eigenvector, for weak signals, and for
	// noise in which Hᵢⱼ and Hⱼᵢ are correlated or equal.
	Calibrated Method = iota
	// Paper is Algorithms 1 and 2 of the paper, as published.
	Paper
	// Injected is Appendix A of the paper, for a symmetric matrix with equal
	// Gaussian noise: it adds skew noise to make the entries independent, and
	// averages Paper over several draws. It needs the matrix in dense form.
	Injected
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

// Progress is [matrix.Progress].
type Progress = matrix.Progress

// Options adjusts [Fit]. The zero value is the usual choice.
type Options struct {
	// Rank is the number of components. 0 means as many as stand above the
	// noise, up to [MaxAutomaticRank] and a quarter of n.
	Rank int
	// Level is the probability with which an interval should hold its target. 0 means 0.95.
	Level  float64
	Method Method

	// Diagonal says whether the diagonal is data.
	Diagonal Diagonal
	// UnstoredMissing says that a sparse matrix is a list of observations: what it
	// does not store is missing, not zero. NaN is missing in any case. Off the
	// diagonal, entries must be missing by chance alone, as in (74).
	UnstoredMissing bool
	// SamplingRate is the chance that an entry is observed. 0 means the share that was.
	// If it is given, zeros may stand for the missing entries.
	SamplingRate float64

	// Threshold is the constant c_b with which [Paper] chooses between the two
	// branches of (20). 0 means 1.
	Threshold float64
	// Injection adjusts [Injected].
	Injection Injection

	Solver Solver
	// Workers is the number of goroutines; 0 means GOMAXPROCS. It does not affect the result.
	Workers int
	// Progress, if set, is called now and then on the caller's goroutine.
	Progress func(matrix.Progress)
	// Observe, if set, is called there for each step of the iteration.
	Observe func(matrix.Iteration)
}

// MaxAutomaticRank is the most components that [Fit] finds when no rank is given.
const MaxAutomaticRank = 50

// A Diagonal is a way to treat the diagonal. Where it is missing, it is filled from the fit.
type Diagonal int

const (
	// DiagonalIfGiven takes NaN on the diagonal as missing. [Calibrated] takes a
	// diagonal of nothing but zeros so too, as that of a graph with no self-loops.
	DiagonalIfGiven Diagonal = iota
	// DiagonalMissing ignores whatever is there.
	DiagonalMissing
	// DiagonalObserved takes even a diagonal of zeros as data.
	DiagonalObserved
)

func (o Options) check(n int) error {
	problem := ""
	switch {
	case o.Rank < 0 || o.Rank > n:
		problem = fmt.Sprintf("the rank is %d, but must be from 1 to %d, or 0 to choose it", o.Rank, n)
	case !(o.Level >= 0 && o.Level < 1):
		problem = fmt.Sprintf("the level is %v, but must lie between 0 and 1, as 0.95 does", o.Level)
	case !(o.SamplingRate >= 0 && o.SamplingRate <= 1):
		problem = fmt.Sprintf("the sampling rate is %v, but must be from 0 to 1", o.SamplingRate)
	case !(o.Threshold >= 0):
		problem = fmt.Sprintf("the threshold is %v, but must not be negative", o.Threshold)
	case o.Injection.Draws < 0 || o.Injection.Draws > maxDraws || !(o.Injection.Sigma >= 0 && o.Injection.Sigma <= math.MaxFloat64):
		problem = fmt.Sprintf("noise injection takes up to %d draws and a finite σ, neither of them negative", maxDraws)
	case uint(o.Method) > uint(Injected) || uint(o.Solver) > uint(KrylovSolver) || uint(o.Diagonal) > uint(DiagonalObserved):
		problem = "Method, Solver or Diagonal is none of its constants"
	case float64(o.Rank)*float64(o.Rank)*float64(n) > matrix.MaxDenseEntries/4:
		return fmt.Errorf("%w: a fit of rank %d at order %d needs more than %d numbers", matrix.ErrTooLarge, o.Rank, n, matrix.MaxDenseEntries)
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", matrix.ErrRange, problem)
}

// Fit fits the model to the square matrix a, a [matrix.Dense] or a [*matrix.CSR].
//
// It does not change a. Nor does it copy a complete matrix: the model reads a
// again for each linear form, so a must stay as it is while the model is in use.
func Fit(ctx context.Context, a matrix.Operator, opts Options) (m *Model, err error) {
	err = withFitter(ctx, a, opts, func(f *fitter) error {
		if err := f.fit(); err != nil {
			return err
		}
		m = f.model
		return m.finish()
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func withFitter(ctx context.Context, a matrix.Operator, opts Options, task func(*fitter) error) error {
	job, err := work.Begin(ctx, work.Settings{Workers: opts.Workers, Progress: opts.Progress, Observe: opts.Observe})
	if err != nil {
		return err
	}
	defer job.End()
	data, err := observe(job, a, opts)
	if err == nil {
		err = task(&fitter{job: job, observed: data, opts: opts, model: newModel(data, opts)})
	}
	return cmp.Or(job.Err(), err)
}

// A fitter is one call of Fit.
type fitter struct {
	*observed
	job   *work.Job
	opts  Options
	model *Model
}

func (f *fitter) fit() error {
	if f.opts.Method == Calibrated {
		return f.calibrated()
	}
	if f.opts.Rank == 0 {
		chosen, err := f.chooseRank()
		if err != nil {
			return err
		}
		if f.opts.Rank = chosen.rank(); chosen.rank() == 0 {
			f.model.diagnose(chosen.residual)
			return nil
		}
		clear(f.fill)
	}
	if f.opts.Method == Injected {
		return f.injected()
	}
	return f.paper()
}
