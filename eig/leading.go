package eig

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Leading returns the k eigenvalues of largest modulus, or of largest real
// part, with the vectors that opts asks for. They include every copy of a
// repeated value, and there are k+1 if the last would split a conjugate pair.
//
// It needs only products with a, and with its transpose for left vectors, and
// memory for about 2k + 50 vectors a side. If that many would fill the space,
// it uses the dense solver.
func Leading(ctx context.Context, a matrix.Operator, k int, opts Options) (Decomposition, error) {
	plan, err := krylov.Prepare(a, k, opts.Krylov)
	if err == nil {
		err = matrix.CheckSquare(a)
	}
	if err != nil {
		return Decomposition{}, err
	}
	job, err := opts.begin(ctx)
	if err != nil {
		return Decomposition{}, err
	}
	defer job.End()

	found, err := leading(job, plan, opts)
	if err != nil {
		return Decomposition{}, krylov.Explain(a, err)
	}
	found.keepVectors(opts)
	return found.complete(job, opts)
}

func leading(job *work.Job, plan krylov.Plan, opts Options) (found solution, err error) {
	opts.Right = opts.Right || !opts.Left // a residual needs a vector
	op := plan.Operator()
	if !plan.FillsSpace() {
		var search *Search
		if search, err = converge(job, plan, opts); err == nil {
			found, err = search.solution(job)
		}
		if err == nil {
			if worst, norm := found.measure(job, op), search.first.basis.Scale; !plan.CouldDoBetter(worst, norm) {
				return found, cmp.Or(job.Err(), plan.Accept(worst, norm))
			}
		}
	}
	if err != nil && err != krylov.ErrFillsSpace {
		return solution{}, err
	}
	a, err := krylov.Entries(job, op)
	if err == nil {
		found, err = leadingOfAll(job, a, plan, opts)
	}
	if err != nil {
		return solution{}, err
	}
	worst := found.measure(job, op)
	norm, _ := dense.Norms(a)
	return found, cmp.Or(job.Err(), plan.Accept(worst, norm))
}

// converge runs the block iteration. Under a tight limit on the basis, one
// vector at a time reaches polynomials of higher degree, and may succeed where
// blocks fail. It would see just one copy of a repeated value, a different one
// from each start: so it is believed if two starts give the same subspace.
func converge(job *work.Job, plan krylov.Plan, opts Options) (*Search, error) {
	single := plan
	single.Block, single.MaxProducts, single.Start = 1, plan.MaxProducts/8, matrix.Dense{}
	plan.MaxProducts -= 2 * single.MaxProducts

	mark := job.Mark()
	search := NewSearch(plan, opts)
	err := krylov.Run(job, plan.Operator(), search.Solvers()...)
	if !errors.Is(err, matrix.ErrNoConvergence) || plan.Block == 1 {
		return search, err
	}
	job.Release(mark)
	single.Begin()
	search = NewSearch(single, opts)
	single.Seed++
	witness := newArnoldi(single, search.first.side, opts.priority())
	if krylov.Run(job, plan.Operator(), append(search.Solvers(), witness)...) != nil {
		return nil, cmp.Or(job.Err(), err)
	}
	v, w := search.first.subspace(job), witness.subspace(job)
	if overlap, _ := dense.Norms(gemm.New(job, gemm.N(v), gemm.T(w))); overlap*overlap < float64(max(v.Rows, w.Rows))-1e-8 {
		return nil, err
	}
	return search, nil
}

func leadingOfAll(job *work.Job, a matrix.Dense, plan krylov.Plan, opts Options) (solution, error) {
	all, err := problem{a: a, largest: dense.MaxAbs(a)}.solve(job, opts)
	if err != nil {
		return solution{}, err
	}
	heads := best(all.Values, plan.K, plan.ScaledFloor(), opts.priority())
	slices.Sort(heads)
	found := all.extract(job, heads)
	return found, found.rescale(plan.Operator().Exp)
}

// measure finds the residuals by one more pass. It returns the largest, in the units of op.
func (s *solution) measure(job *work.Job, op *krylov.Scaled) (worst float64) {
	var requests [2]krylov.Request
	for side, vectors := range s.vectors {
		requests[side] = krylov.Request{In: vectors, Out: job.BufferMatrix(vectors.Dims())}
	}
	op.Multiply(job, requests[right], requests[left])
	s.Residuals, s.Products = work.Result[float64](job, len(s.Values)), op.Products
	for j := 0; j < len(s.Values); j += width(s.Values[j]) {
		value, size := s.value(j, op.Exp), 0.0
		for _, side := range sides {
			if images := requests[side].Out; images.Rows > 0 {
				size = max(size, residual(rowVector(images, j, value), s.stored(side, j), value, side))
			}
		}
		worst, s.Residuals[j] = max(worst, size), math.Ldexp(size, op.Exp)
		s.Residuals[j+width(value)-1] = s.Residuals[j]
	}
	return worst
}
