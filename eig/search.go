package eig

import (
	"math"
	"math/cmplx"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Search is Krylov-Schur on A and on Aᵀ side by side, so that they share
// their passes over A. It is how infer uses the package; programs use [Leading].
type Search struct {
	op    *krylov.Scaled
	first *arnoldi
	other *arnoldi // nil if only one side is wanted
}

// NewSearch starts the iterations for the sides that opts asks for.
func NewSearch(plan krylov.Plan, opts Options) *Search {
	s, first := &Search{op: plan.Operator()}, right
	if opts.wants(left) && !opts.wants(right) {
		first = left
	}
	s.first = newArnoldi(plan, first, opts.priority())
	if opts.wants(left) && first == right {
		if plan.LeftStart.Rows > 0 {
			plan.Start = plan.LeftStart
		}
		s.other = newArnoldi(plan, left, opts.priority())
	}
	return s
}

func (o Options) priority() func(complex128) float64 {
	if o.LargestReal {
		return byRealPart
	}
	return byModulus
}

// Solvers returns the iterations, for [krylov.Run].
func (s *Search) Solvers() []krylov.Solver {
	if s.other == nil {
		return []krylov.Solver{s.first}
	}
	return []krylov.Solver{s.first, s.other}
}

// Found returns, once the solvers have run, the number of values.
func (s *Search) Found() int { return s.first.t.Rows }

// RunnerUp returns the largest modulus among the Ritz values that were not
// wanted. It has not converged, but it shows a value that stands well clear of the rest.
func (s *Search) RunnerUp() float64 {
	return math.Ldexp(max(s.first.runnerUp, s.other.runnerUp), s.op.Exp)
}

// Result returns, once the solvers have run, the values and their vectors: a
// row for each column of [Decomposition.RightVectors] and [Decomposition.LeftVectors].
func (s *Search) Result(job *work.Job) (values []complex128, rightRows, leftRows matrix.Dense, err error) {
	found, err := s.solution(job)
	return found.Values, found.vectors[right], found.vectors[left], err
}

// solution pairs the two sides. They may have stopped at different members of
// a tie, or disagree on an ill-conditioned value. Then both go on to full
// accuracy, and the left side aims at the values of the right.
func (s *Search) solution(job *work.Job) (solution, error) {
	job.Nested++
	defer func() { job.Nested-- }()
	found, err := s.firstSide(job)
	if err != nil || s.other == nil || len(found.Values) == 0 || s.addLeft(job, &found) {
		return found, err
	}
	if err := s.first.tighten(job); err != nil {
		return solution{}, err
	}
	if err := krylov.Run(job, s.op, s.first); err != nil {
		return solution{}, err
	}
	plan, targets := s.first.plan, s.first.values()
	plan.K, plan.Start, plan.Floor = len(targets), s.first.subspace(job), 0
	plan.Begin()
	s.other = newArnoldi(plan, left, func(value complex128) float64 {
		distance := math.Inf(1)
		for _, target := range targets {
			distance = min(distance, cmplx.Abs(value-target))
		}
		return -distance
	})
	if err := krylov.Run(job, s.op, s.other); err != nil {
		return solution{}, err
	}
	if found, err = s.firstSide(job); err == nil {
		s.addLeft(job, &found)
	}
	return found, err
}

// firstSide solves the small eigenproblem, and takes its vectors back to full length.
func (s *Search) firstSide(job *work.Job) (solution, error) {
	a := s.first
	if a.t.Rows == 0 {
		return solution{}, nil
	}
	found, err := problem{a: a.t, largest: dense.MaxAbs(a.t), noise: a.noise()}.solve(job, Options{Right: true, NoBalance: true})
	if err != nil {
		return solution{}, err
	}
	vectors := a.combine(job, found.vectors[right])
	found.vectors = [2]matrix.Dense{}
	found.setVectors(a.side, vectors)
	return found, found.rescale(s.op.Exp)
}

// addLeft gives each value a left vector from the other side's subspace, and
// reports whether that subspace has those values. Inverse iteration from the
// right vector picks its own partner, even among copies of a value.
func (s *Search) addLeft(job *work.Job, found *solution) (agree bool) {
	a := s.other
	if a.t.Rows == 0 {
		return false
	}
	defer job.Release(job.Mark())
	small := newInverter(job, balanced{matrix: job.Clone(a.t)})
	coordinates := job.Matrix(len(found.Values), a.t.Rows)
	dense.Dots(coordinates, found.vectors[right], a.subspace(job))
	accuracy, agree := 2*max(a.noise(), s.first.noise()), true
	for j := 0; j < len(found.Values); j += width(found.Values[j]) {
		value := found.value(j, s.op.Exp)
		c := rowVector(coordinates, j, value)
		if c.conjugate(); c.norm() == 0 {
			c.randomize(j)
		}
		for range 3 {
			small.solve(job, right, value+complex(accuracy, 0), c)
		}
		agree = agree && small.residual(job, right, value, c) <= 4*accuracy+tolerance(a.t.Rows, small.norm)
	}
	found.setVectors(left, a.combine(job, coordinates))
	return agree
}

// setVectors stores eigenvectors of A for the right side, or of Aᵀ for the left, in standard form.
func (s *solution) setVectors(side side, vectors matrix.Dense) {
	s.vectors[side] = vectors
	for j := 0; j < len(s.Values); j += width(s.Values[j]) {
		if side == left {
			s.stored(side, j).conjugate()
		}
		s.stored(side, j).normalize()
	}
}

// rescale multiplies the values by 2^exp.
func (s *solution) rescale(exp int) error {
	s.exp += exp
	for j := 0; j < len(s.Values); j += width(s.Values[j]) {
		value := s.value(j, 0)
		if cmplx.IsInf(value) {
			return dense.Overflow("an eigenvalue")
		}
		s.Values[j+width(value)-1], s.Values[j] = cmplx.Conj(value), value
	}
	return nil
}
