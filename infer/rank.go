package infer

import (
	"cmp"
	"errors"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/matrix"
)

// clearRadii is the size, in noise radii, of a component that no fit should leave out in silence.
const clearRadii = 1.6

// mostRank returns the given rank, or else the limit on the automatic one.
func (f *fitter) mostRank() int {
	return cmp.Or(f.opts.Rank, min(max(f.n/4, min(3, (f.n+1)/2)), MaxAutomaticRank))
}

// chooseRank returns the components that stand above the noise, up to the given rank if there is one.
func (f *fitter) chooseRank() (state, error) { return f.chooseUpTo(f.mostRank()) }

func (f *fitter) chooseUpTo(most int) (s state, err error) {
	ok := false
	if f.opts.Rank > 0 {
		if s, ok, err = f.fitDirectly(most, 2); err != nil {
			return state{}, err
		}
	}
	if !ok {
		if s, err = f.climb(most); err != nil {
			return state{}, err
		}
	}
	// The runner-up of step 1 is free, so the real test is made only if that gives cause.
	if s.rank() >= f.mostRank() && (!ok || s.runnerUp > max(s.plainEdge(1.3), f.rounding(s.largest()))) {
		more, err := f.candidates(s, 1, clearRadii)
		if err != nil {
			return state{}, err
		}
		if more.rank() > s.rank() {
			s.omitted = modulus(more.values[s.rank()])
		}
	}
	return s, nil
}

// climb raises the rank from 0. New components are always held against the
// residual of a fit that does not have them.
func (f *fitter) climb(most int) (state, error) {
	s := state{residual: f.newResidual(matrix.NewDense(0, f.n))}
	for s.rank() < most {
		f.job.Report("choosing the rank", s.rank(), 0)
		next, ok, err := f.climbFrom(s, most)
		if err != nil {
			return state{}, err
		} else if !ok {
			break
		}
		s = next
	}
	if s.rank() == 0 {
		return s, f.job.Err()
	}
	// The last residual came from vectors that were found with their own signal
	// counted as echo. That is near enough to choose the rank, but widens the intervals.
	if polished, ok, err := f.settle(s.eigenpairs, 0); ok || err != nil {
		return polished, err
	}
	return s, nil
}

func (f *fitter) climbFrom(s state, most int) (next state, ok bool, err error) {
	f.refine(s.residual)
	found, err := f.candidates(s, min(most-s.rank(), max(2, s.rank())), s.threshold())
	// The next component has passed its test. Any after it were held against a
	// residual with signal still in it, whose echo can pose as a component. So
	// several are taken at once only if all are clear of their own residual.
	for rank := found.rank(); rank > s.rank() && err == nil && !ok; rank = (rank + s.rank()) / 2 {
		alone := s.rank() + 1
		if imag(found.values[s.rank()]) != 0 {
			alone++
		}
		if imag(found.values[rank-1]) > 0 {
			rank--
		}
		if rank <= alone {
			next, ok, err = f.settle(found.first(alone), 0)
			break
		}
		next, ok, err = f.settle(found.first(rank), 2)
	}
	// A component on few nodes, while it is in the residual, makes the noise
	// look as large as itself. In a small matrix several can hide each other.
	const few = 64
	reach := 0
	if f.n <= few {
		reach = 4
	} else if s.size <= few/4 {
		reach = 1
	}
	for rank := s.rank() + 1; rank <= min(most, s.rank()+reach) && err == nil && !ok; rank++ {
		next, ok, err = f.fitDirectly(rank, 3)
	}
	return next, ok, err
}

// candidates returns the components of s, and up to count more that reach so many noise radii.
func (f *fitter) candidates(s state, count int, radii float64) (eigenpairs, error) {
	defer f.job.Release(f.job.Mark())
	floor := max(radii*s.radius, f.rounding(max(s.largest(), f.largest)))
	plan := f.planWithoutEcho(s.residual, s.eigenpairs, searchPlan{count: s.rank() + count, floor: floor})
	// Where none has shown itself so far, one side is enough to make sure.
	if s.rank() > 0 && s.runnerUp < floor {
		if found, err := f.countValues(plan); err != nil || found <= s.rank() {
			return s.eigenpairs, unlessUnconverged(err)
		}
	}
	found, err := f.eigenpairs(plan)
	if err != nil {
		return s.eigenpairs, unlessUnconverged(err)
	}
	return found, nil
}

// unlessUnconverged drops a failure to converge, which means that a value is too near the noise to count.
func unlessUnconverged(err error) error {
	if errors.Is(err, matrix.ErrNoConvergence) {
		return nil
	}
	return err
}

func (e eigenpairs) first(count int) eigenpairs {
	return eigenpairs{values: e.values[:count], u: dense.Rows(e.u, 0, count), w: dense.Rows(e.w, 0, count)}
}
