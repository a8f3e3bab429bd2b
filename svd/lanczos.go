package svd

import (
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Search is Golub-Kahan-Lanczos bidiagonalisation with thick restarts, a
// block of vectors at a time. It is how infer uses the package; programs use
// [Truncated]. With the bases in the rows of U and V, and the next block in W,
//
//	A·Vᵀ = Uᵀ·B,    Aᵀ·Uᵀ = Vᵀ·Bᵀ + Wᵀ·Eᵀ.
//
// That stays true, with fewer vectors, for the leading triplets of B, and a
// triplet has converged when its row of E is small. AᵀA is never formed, so
// each value is right to ε·‖A‖, not to the square root of that.
type Search struct {
	plan     krylov.Plan
	u, v     *krylov.Basis
	images   matrix.Dense // Bᵀ: row j is A·vⱼ in terms of U
	returned matrix.Dense // the last block of U times A, in terms of V and W; E is zero but for these rows
	found    *triplets    // of B, once they have converged
}

// NewSearch starts the iteration.
func NewSearch(plan krylov.Plan) *Search {
	s := &Search{plan: plan, u: plan.NewBasis(true), v: plan.NewBasis(false)}
	s.u.Local, s.v.Local = true, true
	return s
}

// Next implements [krylov.Solver]. The products are with A and Aᵀ by turns.
func (s *Search) Next(job *work.Job) (r krylov.Request, transposed bool) {
	if s.found != nil {
		return r, false
	}
	if s.v.Len == 0 {
		s.u.Len, s.images = 0, matrix.Dense{}
		s.plan.StartBasis(job, s.v)
	}
	s.u.Reserve(job, s.plan.Room())
	s.v.Reserve(job, s.plan.Room())
	s.images, s.returned = s.plan.Enlarge(job, s.images), s.plan.Enlarge(job, s.returned)
	from, to, block := s.v, s.u, s.plan.Block
	if transposed = s.u.Len == s.v.Len; transposed {
		from, to = to, from
	}
	return krylov.Request{In: from.Rows(from.Len-block, from.Len), Out: to.Rows(to.Len, to.Len+block)}, transposed
}

// Absorb implements [krylov.Solver].
func (s *Search) Absorb(job *work.Job) error {
	block, order := s.plan.Block, s.u.Len
	if order < s.v.Len {
		s.u.Scale = s.norm()
		return s.u.Extend(job, s.images.View(order, 0, block, order+block))
	}
	s.v.Scale = s.norm()
	if err := s.v.Extend(job, s.returned.View(0, 0, block, order+block)); err != nil || !s.plan.Step(order) {
		return err
	}
	if err := s.examine(job); err != nil {
		return err
	}
	if s.found != nil && s.plan.Widen(asComplex(s.found.values), s.norm()) {
		if s.plan.FillsSpace() {
			return krylov.ErrFillsSpace
		}
		s.found, s.v.Len = nil, 0
	}
	return nil
}

func (s *Search) norm() float64 { return max(s.u.Scale, s.v.Scale) }

func asComplex(x []float64) []complex128 {
	z := make([]complex128, len(x))
	for i, xi := range x {
		z[i] = complex(xi, 0)
	}
	return z
}

// examine finishes, restarts or goes on.
func (s *Search) examine(job *work.Job) error {
	defer job.Release(job.Mark())
	block, order := s.plan.Block, s.u.Len
	b := job.Transposed(s.images.View(0, 0, order, order))
	job.Nested++
	ritz, err := decompose(job, b, dense.MaxAbs(b), true)
	if job.Nested--; err != nil {
		return err
	}
	wanted := ritz.above(s.plan.K, s.plan.ScaledFloor())
	count, coupling := len(wanted.values), s.returned.View(0, order, block, block)
	target := s.plan.Target(ritz.values[max(0, count-1)], s.norm())
	residual, _ := dense.Norms(gemm.New(job, gemm.N(dense.Cols(wanted.left, order-block, order)), gemm.N(coupling)))
	job.Observe("Krylov", s.plan.Operator().Products, count, residual)
	if residual <= target && (count == s.plan.K || s.plan.ClearBelowFloor(count, ritz.values[count], coupling)) {
		s.found = &triplets{append([]float64(nil), wanted.values...), wanted.left.Clone(), wanted.right.Clone()}
		return nil
	}
	keep, err := s.plan.Review(order, max(residual, target), target)
	if err == nil && keep < order {
		s.restart(job, ritz.above(keep, 0))
	}
	return err
}

// above returns the first count triplets, less those below the floor.
func (t triplets) above(count int, floor float64) triplets {
	for count > 0 && t.values[count-1] < floor {
		count--
	}
	return triplets{t.values[:count], dense.Rows(t.left, 0, count), dense.Rows(t.right, 0, count)}
}

// restart keeps some Ritz triplets, and W. The next step finds their E again, as part of B.
func (s *Search) restart(job *work.Job, kept triplets) {
	s.u.Compress(job, kept.left)
	s.v.Compress(job, kept.right)
	s.images.SetZero()
	for k, value := range kept.values {
		s.images.Set(k, k, value)
	}
}

// triplets returns the converged triplets at full length, in the units of the scaled operator.
func (s *Search) triplets(job *work.Job) triplets {
	rows, cols := s.plan.Operator().Dims()
	count := len(s.found.values)
	t := triplets{s.found.values, job.BufferMatrix(count, rows), job.BufferMatrix(count, cols)}
	s.u.Combine(job, t.left, s.found.left)
	s.v.Combine(job, t.right, s.found.right)
	return t
}

// Result returns the triplets, once the solver has run.
func (s *Search) Result(job *work.Job) (Decomposition, error) {
	return s.triplets(job).publishScaled(job, s.plan.Operator().Exp)
}
