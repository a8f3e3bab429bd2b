package infer

import (
	"errors"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/matrix"
)

// clearRadii is the size, in noise radii, of a component that no fit should leave out in silence.
const clearRadii = 1.6

// chooseRank returns the components that stand above the noise, up to the given rank if there is one.
func (f *fitter) chooseRank() (s state, err error) {
	most, ok := f.opts.Rank, false
	if most > 0 {
		if s, ok, err = f.fitDirectly(most, 2); err != nil {
			return state{}, err
		}
	} else {
		most = min(max(f.n/4, min(3, (f.n+1)/2)), MaxAutomaticRank)
	}
	if !ok {
		if s, err = f.climb(most); err != nil {
			return state{}, err
		}
	}
	// The runner-up of step 1 is free, so the real test is made only if that gives cause.
	if s.rank() >= most && (!ok || s.runnerUp > max(s.plainEdge(1.3), f.rounding(s.largest()))) {
		more, err := f.candidates(s, 1, clearRadii)
		if err != nil {
			return state{}, err
		}
		if more.rank() > s.rank() {
			f.model.omit(modulus(more.values[s.rank()]))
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
	return s, f.job.Err()
}

func (f *fitter) climbFrom(s state, most int) (next state, ok bool, err error) {
	f.refine(s.residual)
	found, err := f.candidates(s, min(most-s.rank(), max(2, s.rank())), s.threshold())
	// If they will not settle together, the stronger ones may.
	for rank := found.rank(); rank > s.rank() && err == nil && !ok; rank = (rank + s.rank()) / 2 {
		if imag(found.values[rank-1]) > 0 {
			rank--
		}
		if rank > s.rank() {
			next, ok, err = f.settle(found.first(rank), 0)
		}
	}
	// In a small matrix the components that are still in the residual can hide each other.
	const small, reach = 64, 4
	for rank := s.rank() + 1; f.n <= small && rank <= min(most, s.rank()+reach) && err == nil && !ok; rank++ {
		next, ok, err = f.fitDirectly(rank, 3)
	}
	return next, ok, err
}

// candidates returns the components of s, and up to count more that reach so many noise radii.
func (f *fitter) candidates(s state, count int, radii float64) (eigenpairs, error) {
	floor := max(radii*s.radius, f.rounding(max(s.largest(), f.largest)))
	found, err := f.solveWithoutEcho(s.residual, s.eigenpairs, searchPlan{count: s.rank() + count, floor: floor})
	if errors.Is(err, matrix.ErrNoConvergence) {
		return eigenpairs{}, nil
	}
	return found, err
}

func (e eigenpairs) first(count int) eigenpairs {
	return eigenpairs{values: e.values[:count], u: dense.Rows(e.u, 0, count), w: dense.Rows(e.w, 0, count)}
}
