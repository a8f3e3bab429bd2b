package infer

import (
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

// A missing diagonal is not missing at random: zeros there would shift every
// eigenvalue. So it is filled with the diagonal of the fit, and the fit made
// again, until the two agree.
//
// At too high a rank that runs away, because a spare component can explain any
// one entry of the fill, and so keeps it growing.
const (
	maxFills = 300
	// fillRange is how far a fill may reach, as a multiple of the largest entry.
	fillRange = 2
)

// fillBySVD raises the rank from 1, and keeps the last fill that settled. It
// returns the right singular vectors of that fit.
func (f *fitter) fillBySVD() (guess matrix.Dense, err error) {
	for rank := 1; rank <= f.opts.Rank && len(f.gaps) > 0; rank++ {
		before := slices.Clone(f.fill)
		vectors, settled, err := f.settleFill(rank, guess)
		if err != nil {
			return matrix.Dense{}, err
		}
		if !settled {
			f.fill = before
			f.model.warn("the missing diagonal does not settle at rank %d, so it was filled at rank %d; the rank is probably too high", rank, rank-1)
			break
		}
		guess = vectors
	}
	return guess, nil
}

func (f *fitter) settleFill(rank int, guess matrix.Dense) (vectors matrix.Dense, settled bool, err error) {
	buffer := f.job.Buffer(f.n)
	for range maxFills {
		fit, err := f.bestFitFrom(rank, guess)
		if err != nil {
			return matrix.Dense{}, false, tooManyComponents(err)
		}
		diagonal, change := fit.diagonal(buffer), 0.0
		for k, i := range f.gaps {
			if math.Abs(diagonal[i]) > fillRange*f.largest {
				return matrix.Dense{}, false, nil
			}
			f.fill[k], change = diagonal[i], max(change, math.Abs(diagonal[i]-f.fill[k]))
		}
		if guess = fit.r; change <= 10*svdTolerance*f.largest {
			return guess, true, nil
		}
	}
	return matrix.Dense{}, false, nil
}

func (f *fitter) bestFitFrom(rank int, guess matrix.Dense) (fit lowRank, err error) {
	plan := f.plan(f.operator(), rank, matrix.KrylovOptions{Tolerance: svdTolerance, Start: guess})
	err = f.solve(plan, func() (err error) {
		search := svd.NewSearch(plan)
		if err = krylov.Run(f.job, plan.Operator(), search); err == nil {
			fit, err = f.searchedBestFit(search, rank)
		}
		return err
	}, func(a matrix.Dense) (err error) {
		fit, err = f.denseBestFit(a, rank)
		return err
	})
	return fit, err
}
