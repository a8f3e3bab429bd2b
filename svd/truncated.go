package svd

import (
	"context"
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Truncated returns the k leading singular triplets of a, with every copy of a
// repeated value. Each value is right to a few ε·‖A‖.
//
// It needs only products with a and its transpose, and memory for about 2k + 50
// vectors a side. If that many would fill the space, it uses the dense solver.
func Truncated(ctx context.Context, a matrix.Operator, k int, opts Options) (Decomposition, error) {
	plan, err := krylov.Prepare(a, k, opts.Krylov)
	if err != nil {
		return Decomposition{}, err
	}
	job, err := opts.begin(ctx)
	if err != nil {
		return Decomposition{}, err
	}
	defer job.End()

	op := plan.Operator()
	t, err := leading(job, plan)
	if err != nil {
		return Decomposition{}, krylov.Explain(a, err)
	}
	residuals := t.residuals(job, op)
	if len(residuals) > 0 && job.Err() == nil {
		if err := plan.Accept(kernel.MaxAbs(residuals), t.values[0]); err != nil {
			return Decomposition{}, err
		}
	}
	if opts.ValuesOnly {
		t = triplets{values: t.values}
	}
	d, err := t.publishScaled(job, op.Exp)
	if err == nil {
		kernel.Ldexp(residuals, op.Exp, residuals)
		d.Residuals, d.Products = residuals, op.Products
	}
	return d, err
}

func leading(job *work.Job, plan krylov.Plan) (triplets, error) {
	if !plan.FillsSpace() {
		search := NewSearch(plan)
		if err := krylov.Run(job, plan.Operator(), search); err == nil {
			return search.triplets(job), nil
		} else if err != krylov.ErrFillsSpace {
			return triplets{}, err
		}
	}
	a, err := krylov.Entries(job, plan.Operator())
	if err != nil {
		return triplets{}, err
	}
	all, err := decompose(job, a, dense.MaxAbs(a), true)
	if err != nil {
		return triplets{}, err
	}
	return all.above(plan.K, plan.ScaledFloor()), nil
}

// residuals measures the triplets by one more pass.
func (t triplets) residuals(job *work.Job, op krylov.Operator) []float64 {
	av, atu := job.BufferMatrix(t.left.Dims()), job.BufferMatrix(t.right.Dims())
	op.Multiply(job, krylov.Request{In: t.right, Out: av}, krylov.Request{In: t.left, Out: atu})
	residuals := work.Result[float64](job, len(t.values))
	for k, value := range t.values {
		kernel.Axpy(av.Row(k), -value, t.left.Row(k))
		kernel.Axpy(atu.Row(k), -value, t.right.Row(k))
		residuals[k] = math.Max(kernel.Norm(av.Row(k)), kernel.Norm(atu.Row(k)))
	}
	return residuals
}

func (t triplets) publishScaled(job *work.Job, exp int) (Decomposition, error) {
	if err := dense.Unscale(dense.Vector(t.values), exp, "a singular value"); err != nil {
		return Decomposition{}, err
	}
	return t.publish(job)
}
