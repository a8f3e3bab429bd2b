package simulate

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/matrix"
)

// A Published is one setting of the paper's Table 1, with the coverage that it reports.
type Published struct {
	Scenario         string
	Form, Eigenvalue float64
}

// Table1 returns the rows of the paper's Table 1. Their scenarios are also those of Figures 2, 3 and 4.
func Table1() []Published {
	return []Published{{"figure2", 0.953, 0.950}, {"figure3", 0.955, 0.942}, {"figure4", 0.947, 0.954}}
}

// An Accuracy is one point of the paper's Figure 1: how near an estimator comes
// to the second eigenvector, as a mean over the trials.
type Accuracy struct {
	N int
	// Estimator is "asymmetric" for the right eigenvector of M, "symmetrized" or "svd".
	Estimator string
	// Error is the distance from the true second eigenvector, up to sign.
	Error float64
	// Relative is that over the distance from the true first eigenvector.
	Relative float64
}

// Figure1 compares the eigenvectors of M with the baselines of [infer.Baseline], at order n.
func Figure1(ctx context.Context, n int, opts Options) ([]Accuracy, error) {
	p, err := opts.population(ctx, Setting{N: n, Values: []float64{1, 0.95}, Shape: LoudBlock})
	if err != nil {
		return nil, err
	}
	names := [...]string{"asymmetric", "symmetrized", "svd"}
	distances := make([][len(names)][2]float64, opts.trials())
	err = opts.repeat(ctx, p, "Figure 1", func(trial int, a matrix.Dense, _ *rand.Rand) error {
		fit := infer.Options{Rank: 2, Workers: 1}
		d, eigErr := eig.Leading(ctx, a, 2, eig.Options{Right: true, Workers: 1})
		_, symmetrized, symmetrizedErr := infer.Symmetrized.Estimate(ctx, a, fit)
		_, singular, svdErr := infer.SVD.Estimate(ctx, a, fit)
		if err := cmp.Or(eigErr, symmetrizedErr, svdErr); err != nil {
			return err
		}
		for k, u := range [...][]complex128{d.Right(1), second(symmetrized), second(singular)} {
			distances[trial][k] = [2]float64{distance(u, p.basis.Row(1)), distance(u, p.basis.Row(0))}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	points := make([]Accuracy, len(names))
	for k, name := range names {
		points[k] = Accuracy{N: n, Estimator: name}
		for _, d := range distances {
			points[k].Error += d[k][0] / float64(len(distances))
			points[k].Relative += d[k][0] / d[k][1] / float64(len(distances))
		}
	}
	return points, nil
}

func second(vectors matrix.Dense) []complex128 {
	u := make([]complex128, vectors.Rows)
	for i := range u {
		u[i] = complex(vectors.At(i, 1), 0)
	}
	return u
}

// distance is between two unit vectors, at the best choice of u's sign or phase.
func distance(u []complex128, truth []float64) float64 {
	var overlap complex128
	for i, x := range u {
		overlap += x * complex(truth[i], 0)
	}
	return math.Sqrt(max(0, 2-2*cmplx.Abs(overlap)))
}
