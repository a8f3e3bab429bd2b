package infer_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
)

func TestBadInput(t *testing.T) {
	ctx, a := context.Background(), population(t, "equal", 30).Draw(0)
	for _, opts := range []infer.Options{
		{Rank: -1}, {Rank: 31}, {Level: 1}, {Level: -0.5}, {Level: 95}, {Level: math.NaN()}, {Method: 7}, {Solver: -1},
		{SamplingRate: 2}, {SamplingRate: 0.5}, {Threshold: -1}, {Workers: -1}, {Injection: infer.Injection{Sigma: math.Inf(1)}},
	} {
		_, err := infer.Fit(ctx, a, opts)
		assert.ErrorIs(t, err, matrix.ErrRange, "%+v", opts)
	}
	infinite, blankRow := a.Clone(), a.Clone()
	infinite.Set(3, 7, math.Inf(1))
	for j := range 30 {
		blankRow.Set(4, j, math.NaN())
	}
	for message, op := range map[string]matrix.Operator{
		"empty matrix":            matrix.Dense{},
		"the operator is nil":     nil,
		"must be square":          a.View(0, 0, 3, 4),
		"entry (3, 7) is +Inf":    infinite,
		"not at random: row 4":    blankRow,
		"every entry is missing":  testmat.Scaled(a, func(_, _ int) float64 { return math.NaN() }),
		"a fit needs the entries": struct{ matrix.Operator }{a},
	} {
		_, err := infer.Fit(ctx, op, infer.Options{Rank: 1})
		assert.ErrorContains(t, err, message)
	}

	m := fit(t, a, infer.Options{Rank: 2})
	_, err := m.Entries(2)
	assert.ErrorIs(t, err, matrix.ErrRange)
	_, err = m.LinearForm(0, make([]float64, 29))
	assert.ErrorIs(t, err, matrix.ErrShape)
	_, err = m.LinearForm(0, append(make([]float64, 29), math.NaN()))
	assert.ErrorIs(t, err, matrix.ErrNotFinite)
	_, err = m.Difference(0, 0, 30)
	assert.ErrorIs(t, err, matrix.ErrRange)
}

func TestMissingEntriesFollowEquation74(t *testing.T) {
	a := population(t, "figure4", 300).Draw(0)
	var is, js []int
	var seen []float64
	padded := testmat.Build(300, 300, func(i, j int) float64 {
		if math.IsNaN(a.At(i, j)) {
			return 0
		}
		is, js, seen = append(is, i), append(js, j), append(seen, a.At(i, j))
		return a.At(i, j) / 0.1
	})
	list, err := matrix.FromTriplets(300, 300, is, js, seen)
	require.NoError(t, err)

	want := everything(t, fit(t, padded, infer.Options{Rank: 2}))
	requireSameIntervals(t, want, everything(t, fit(t, a, infer.Options{Rank: 2, SamplingRate: 0.1})), 1e-6)
	requireSameIntervals(t, want, everything(t, fit(t, list, infer.Options{Rank: 2, SamplingRate: 0.1, UnstoredMissing: true})), 1e-6)

	estimated := fit(t, list, infer.Options{Rank: 2, UnstoredMissing: true})
	assert.Equal(t, float64(len(seen))/90000, estimated.Diagnostics().SamplingRate)
	requireSameIntervals(t, everything(t, estimated), everything(t, fit(t, a, infer.Options{Rank: 2})), 1e-6)
}

func TestAFewMissingEntriesAreFilled(t *testing.T) {
	s := simulate.Setting{N: 100, Values: []float64{20, 1}, NoiseShare: 0.0025, SamplingRate: 0.98}
	results, err := simulate.Study(context.Background(), s, []infer.Options{{}}, simulate.Options{Trials: testmat.Trials(300)})
	require.NoError(t, err)
	r := results[0]
	assert.Equal(t, 1.0, r.Reported())
	assert.InDelta(t, 0.95, r.Coverage(simulate.Eigenvalue), 3.5*math.Sqrt(0.95*0.05/float64(len(r.Trials))))
	assert.InDelta(t, 0.95, r.EntryCoverage(), 0.01)
	assert.Less(t, r.StdErr(simulate.Eigenvalue), 1.1*r.Sigma, "zeros would make it six times the noise")

	p, err := simulate.NewPopulation(context.Background(), s, 1)
	require.NoError(t, err)
	requireSameIntervals(t, everything(t, fit(t, p.Draw(0), infer.Options{})), everything(t, fit(t, testmat.Sparse(p.Draw(0)), infer.Options{})), 1e-5)
}

func TestAnOutlierIsPointedOut(t *testing.T) {
	a := population(t, "equal", 100).Draw(0)
	a.Set(3, 7, 50)
	assert.Contains(t, fmt.Sprint(fit(t, a, infer.Options{}).Warnings()), "row 4 holds 100% of all the noise")
}

func TestAComponentOnFewNodesIsFound(t *testing.T) {
	rng := testmat.Rand(1)
	a := testmat.Build(120, 120, func(i, j int) float64 {
		if max(i, j) < 6 {
			return 2.0/120 + float64((1-i%2*2)*(1-j%2*2))/6 + 0.018*rng.NormFloat64()
		}
		return 2.0/120 + 0.018*rng.NormFloat64()
	})
	assert.InDeltaSlice(t, []float64{2, 1}, eigenvalues(t, fit(t, a, infer.Options{Diagonal: infer.DiagonalMissing})), 0.1)
	assert.Equal(t, 2, fit(t, a, infer.Options{Diagonal: infer.DiagonalMissing}).Rank())
}

func TestEveryWayToLackADiagonalIsTheSame(t *testing.T) {
	withNaN := population(t, "directed", 150).Draw(0)
	with := func(diagonal float64) matrix.Dense {
		a := withNaN.Clone()
		for i := range a.Rows {
			a.Set(i, i, diagonal)
		}
		return a
	}
	want := everything(t, fit(t, withNaN, infer.Options{Rank: 2}))
	requireSameIntervals(t, want, everything(t, fit(t, with(0), infer.Options{Rank: 2})), 1e-6)
	requireSameIntervals(t, want, everything(t, fit(t, testmat.Sparse(with(0)), infer.Options{Rank: 2})), 1e-6)
	requireSameIntervals(t, want, everything(t, fit(t, with(1e30), infer.Options{Rank: 2, Diagonal: infer.DiagonalMissing})), 1e-6)

	kept := fit(t, with(0), infer.Options{Rank: 2, Diagonal: infer.DiagonalObserved})
	assert.Zero(t, kept.Diagnostics().FilledDiagonal)
	assert.InDelta(t, 0.16*1.5125/1.0833, want[0].Value-eigenvalues(t, kept)[0], 0.06, "zeros lower λ by about 0.16·E[θ⁴]/E[θ²]")
}

func TestAnEmptyNodeIsNotCertain(t *testing.T) {
	a := testmat.Scaled(population(t, "hubs", 150).Draw(0), func(i, j int) float64 { return float64(min(i, j, 1)) })
	entries, err := fit(t, a, infer.Options{Rank: 2}).Entries(0)
	require.NoError(t, err)
	assert.InDelta(t, 0, entries[0].Value, 1e-9)
	assert.Greater(t, entries[0].StdErr, entries[1].StdErr/10)
}

func TestFromTwoSamples(t *testing.T) {
	first, _ := matrix.FromRows([][]float64{{1, 2}, {2, 3}})
	second, _ := matrix.FromRows([][]float64{{5, 6}, {6, 9}})
	joined, err := infer.FromTwoSamples(first, second)
	require.NoError(t, err)
	assert.Equal(t, []float64{3, 2, 6, 6}, joined.Data)

	_, err = infer.FromTwoSamples(first, joined)
	assert.ErrorContains(t, err, "entries (1, 0) and (0, 1) differ")
	_, err = infer.FromTwoSamples(first, matrix.Identity(3))
	assert.ErrorIs(t, err, matrix.ErrShape)
	_, err = infer.Fit(context.Background(), joined, infer.Options{Rank: 1, Method: infer.Injected})
	assert.ErrorContains(t, err, "needs a symmetric matrix")
}
