package infer

import (
	"context"
	"fmt"
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Baseline is a usual estimator, for comparison. It comes without intervals,
// because unequal noise biases it (Section 5.3 of the paper).
type Baseline int

const (
	// Symmetrized takes the eigenpairs of (M + Mᵀ)/2.
	Symmetrized Baseline = iota
	// SVD takes the singular triplets of M: the mean of the two vectors, and the
	// value with the sign of their inner product.
	SVD
)

// Estimate returns opts.Rank eigenvalues in the order of a [Model], and their
// eigenvectors in columns. Missing entries are treated as [Paper] treats them.
func (b Baseline) Estimate(ctx context.Context, a matrix.Operator, opts Options) (values []float64, vectors matrix.Dense, err error) {
	if opts.Rank == 0 || b != Symmetrized && b != SVD {
		return nil, matrix.Dense{}, fmt.Errorf("%w: a baseline is Symmetrized or SVD, and needs a rank", matrix.ErrRange)
	}
	opts.Method = Paper
	err = withFitter(ctx, a, opts, func(f *fitter) error {
		pairs, err := f.baseline(b)
		if err != nil {
			return tooManyComponents(err)
		}
		pairs = pairs.ordered(opts.Rank, f.n)
		for _, value := range pairs.values {
			values = append(values, real(value))
		}
		vectors = midway(pairs).Transposed()
		return dense.Unscale(dense.Vector(values), f.exp, "an eigenvalue")
	})
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	return values, vectors, nil
}

func (f *fitter) baseline(b Baseline) (eigenpairs, error) {
	guess, err := f.fillBySVD()
	if err != nil {
		return eigenpairs{}, err
	}
	if b == Symmetrized {
		op := &krylov.Scaled{Operator: symmetrized{f.observed}}
		return f.eigenpairs(f.plan(op, f.opts.Rank, matrix.KrylovOptions{Tolerance: eigenTolerance}))
	}
	fit, err := f.bestFitFrom(f.opts.Rank, guess)
	pairs := eigenpairs{u: fit.r, w: fit.l}
	for k := range fit.l.Rows {
		sigma := kernel.Norm(fit.l.Row(k))
		if pairs.values = append(pairs.values, complex(math.Copysign(sigma, kernel.Dot(fit.l.Row(k), fit.r.Row(k))), 0)); sigma == 0 {
			copy(fit.l.Row(k), fit.r.Row(k))
		}
	}
	return pairs, err
}

// symmetrized is (M + Mᵀ)/2.
type symmetrized struct{ *observed }

// Multiply implements [krylov.Operator].
func (s symmetrized) Multiply(job *work.Job, direct, transposed krylov.Request) {
	defer job.Release(job.Mark())
	for _, r := range [...]krylov.Request{direct, transposed} {
		if r.In.Rows > 0 {
			one, other := request(job, r.In), request(job, r.In)
			s.observed.Multiply(job, one, other)
			r.Out.SetZero()
			dense.Add(r.Out, 0.5, one.Out)
			dense.Add(r.Out, 0.5, other.Out)
		}
	}
}

// CramerRao returns the least standard errors that unbiased estimators can have
// under independent Gaussian noise of standard deviation sigma or more (Theorem
// 4): for the eigenvalue lambda, and for a form of length 1 that is nearly
// orthogonal to its eigenvector.
func CramerRao(sigma, lambda float64) (eigenvalue, form float64) {
	return math.Abs(sigma), math.Abs(sigma / lambda / math.Sqrt2)
}
