package infer

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/matrix"
)

// A state is eigenpairs with the echo removed, and the residual that gave the echo.
type state struct {
	eigenpairs
	*residual
	omitted float64 // the modulus of a clear component beyond the rank, or 0
}

// calibrated has four steps:
//
//  1. find the leading subspaces of M roughly, and from them the residual (residual.go);
//  2. solve the eigenproblem again without the echo of correlated noise (echo.go);
//  3. undo the shrinkage of each eigenvector (variance.go);
//  4. work out the variances, neighbours included (variance.go).
//
// If the rank is not given, or some component is not plainly above the noise,
// the first two are repeated from rank 0 upwards (rank.go).
func (f *fitter) calibrated() error {
	s, err := f.chooseRankAndFill()
	if err != nil {
		return err
	}
	f.describe(s)
	f.model.omit(s.omitted)
	for len(f.model.components) < f.opts.Rank {
		f.model.components = append(f.model.components, component{value: complex(math.NaN(), 0), reason: Lost})
	}
	if s.strained {
		f.model.warn("the fill of the missing diagonal was held at %d times the largest entry; a few nodes dominate a component", fillRange)
	}
	f.model.diagnose(s.residual)
	return nil
}

// roughTolerance is for the subspaces that give the residual. An error δ there
// moves an interval by up to about 100·δ/n standard errors.
func (f *fitter) roughTolerance() float64 { return min(2e-9*float64(f.n), 0.01) }

// finalResidual is that of step 2, in noise radii. An error of one radius in
// the residual is about one standard error in each entry.
const finalResidual = 5e-8

// fitDirectly takes steps 1 and 2 at the given rank. It fails unless every
// component passes the threshold to the given power: a component of noise,
// held against its own residual, often passes the threshold itself.
func (f *fitter) fitDirectly(rank int, power float64) (s state, ok bool, err error) {
	clear(f.fill)
	// By this many steps, any component that could pass has converged.
	steps := 5 + int(math.Log(math.Sqrt(float64(f.n))/f.roughTolerance())/math.Log(1.4))
	opts := matrix.KrylovOptions{Tolerance: f.roughTolerance(), MaxProducts: steps}
	rough, err := f.eigenpairs(f.plan(f.operator(), rank, opts))
	if err != nil {
		return state{}, false, unlessUnconverged(err)
	}
	s, ok, err = f.settle(rough, power)
	s.runnerUp = rough.runnerUp
	return s, ok && !s.strained, err
}

// settle alternates steps 1 and 2 until the subspace moves by less than half a
// noise radius, which for most data it does at once. It fails if a component
// drops below the threshold to the given power, or if the fill runs away.
func (f *fitter) settle(from eigenpairs, power float64) (s state, ok bool, err error) {
	basis, err := f.span(from)
	for rounds := 0; rounds < maxFills && err == nil; rounds++ {
		if s.residual = f.newResidual(basis); s.runaway {
			break
		}
		floor := max(math.Pow(s.threshold(), power)*s.radius, f.rounding(from.largest()))
		plan := searchPlan{count: from.rank(), floor: floor, residual: max(finalResidual*s.radius, dense.Eps*floor)}
		if s.eigenpairs, err = f.solveWithoutEcho(s.residual, from, plan); err != nil || s.rank() < from.rank() {
			break
		}
		basis, err = f.span(s.eigenpairs)
		if err == nil && s.rank() == from.rank() && f.movement(s.residual, basis) <= max(s.radius/2, f.rounding(s.largest())/10) {
			return s, true, nil
		}
		from = s.eigenpairs
	}
	return s, false, unlessUnconverged(err)
}

// movement returns how far the components of the old fit, on average, lie outside a new basis.
func (f *fitter) movement(old *residual, basis matrix.Dense) float64 {
	job := f.job
	defer job.Release(job.Mark())
	overlaps, outside := job.BufferMatrix(basis.Rows, basis.Rows), job.Clone(old.basis)
	dense.Dots(overlaps, old.basis, basis)
	gemm.MulAdd(job, outside, -1, gemm.N(overlaps), gemm.N(basis))
	size, _ := dense.Norms(gemm.New(job, gemm.N(old.skew.core), gemm.N(outside)))
	return size / math.Sqrt(float64(basis.Rows))
}

// A searchPlan asks for count eigenpairs of a modulus above floor, to a residual or else to the rough tolerance.
type searchPlan struct {
	count           int
	floor, residual float64
}

func (f *fitter) solveWithoutEcho(r *residual, from eigenpairs, want searchPlan) (eigenpairs, error) {
	defer f.job.Release(f.job.Mark())
	return f.eigenpairs(f.planWithoutEcho(r, from, want))
}

func (f *fitter) planWithoutEcho(r *residual, from eigenpairs, want searchPlan) krylov.Plan {
	const patience = 400 // steps; a value that needs more is too near the disc to count
	copy(f.fill, r.fill)
	op := f.withoutEcho(r.echo)
	opts := matrix.KrylovOptions{Tolerance: f.roughTolerance(), Floor: max(want.floor, math.SmallestNonzeroFloat64), MaxProducts: patience}
	// The rest of the block starts at random, so that new values can emerge.
	right, left := op.guesses(f.job, from, widestBlock-min(want.count-from.rank(), widestBlock/2))
	opts.Start = right
	plan := f.plan(&krylov.Scaled{Operator: op}, want.count, opts)
	plan.LeftStart, plan.Residual = left, want.residual
	return plan
}
