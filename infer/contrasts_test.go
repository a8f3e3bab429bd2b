package infer_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

func TestZAndQValues(t *testing.T) {
	z, p := infer.Estimate{Value: 5.92, StdErr: 2}.Test(2)
	assert.InDelta(t, 1.96, z, 1e-12)
	assert.InDelta(t, 0.04999579, p, 1e-8)

	// These have p-values of 0.01, 0.04, 0.03 and 0.5.
	estimates := []infer.Estimate{{Value: 2.5758293}, {Value: -2.0537489}, {Value: 2.1700904}, {Value: 0.6744898}, {Reason: infer.Lost}}
	for i := range estimates {
		estimates[i].StdErr = []float64{1, 1, 1, 1, math.NaN()}[i]
	}
	q := infer.QValues(estimates, 0)
	assert.InDeltaSlice(t, []float64{0.04, 0.16 / 3, 0.16 / 3, 0.5}, q[:4], 1e-6)
	assert.True(t, math.IsNaN(q[4]))
}

func TestCovarianceAgreesWithTheFormsOwnVariances(t *testing.T) {
	m := fit(t, population(t, "reciprocal", 200).Draw(0), infer.Options{Rank: 2})
	forms := testmat.Gaussian(testmat.Rand(1), 3, 200)
	for j := range 200 {
		forms.Set(2, j, forms.At(0, j)-3*forms.At(1, j))
	}
	joint, err := m.Covariance(context.Background(), 1, forms)
	require.NoError(t, err)
	alone, err := m.LinearForms(context.Background(), 1, forms)
	require.NoError(t, err)
	for i, e := range alone {
		assert.InEpsilon(t, e.StdErr*e.StdErr, joint.At(i, i), 1e-12)
	}
	assert.InEpsilon(t, joint.At(2, 2), joint.At(0, 0)-6*joint.At(0, 1)+9*joint.At(1, 1), 1e-3)
}

func TestManyFormsAtOnceAreAsOneByOne(t *testing.T) {
	m := fit(t, population(t, "reciprocal", 250).Draw(0), infer.Options{Rank: 2})
	forms := testmat.Gaussian(testmat.Rand(1), 600, 250)
	together, err := m.LinearForms(context.Background(), 1, forms)
	require.NoError(t, err)
	for k := 0; k < forms.Rows; k += 37 {
		alone, err := m.LinearForm(1, forms.Row(k))
		require.NoError(t, err)
		requireSameIntervals(t, []infer.Estimate{alone}, together[k:k+1], 1e-12)
	}
}

func TestContrastsHoldTheirLevel(t *testing.T) {
	const trials, n = 600, 100
	p := population(t, "reciprocal", n)
	truth := p.Vectors.Col(1)
	var gaps, differences, together float64
	count := func(total *float64, holds bool) {
		if holds {
			*total += 1.0 / trials
		}
	}
	for trial := range trials {
		m := fit(t, p.Draw(trial), infer.Options{Rank: 2, Workers: 1})
		entries, _ := m.Entries(1)
		sign := 0.0
		for i, e := range entries {
			sign += e.Value * truth[i]
		}
		holds := func(e infer.Estimate, x float64) bool { return e.Low <= x && x <= e.High }
		sign = math.Copysign(1, sign)

		gap, err := m.Gap(0, 1)
		require.NoError(t, err)
		count(&gaps, holds(gap, 0.3))
		difference, err := m.Difference(1, trial%n, (trial+7)%n)
		require.NoError(t, err)
		count(&differences, holds(difference, sign*(truth[trial%n]-truth[(trial+7)%n])))
		wide, err := infer.Simultaneous(entries, 0.95)
		require.NoError(t, err)
		all := true
		for i, e := range wide {
			all = all && holds(e, sign*truth[i])
		}
		count(&together, all)
	}
	const slack = 0.03 // over three standard errors of the simulation
	assert.InDelta(t, 0.95, gaps, slack)
	assert.InDelta(t, 0.95, differences, slack)
	assert.InDelta(t, 0.95, together, slack)
}

func TestBaselinesAreTheUsualDecompositions(t *testing.T) {
	ctx := context.Background()
	for _, n := range []int{30, 150} {
		a := population(t, "negative", n).Draw(0)
		even, err := eig.Values(ctx, testmat.Build(n, n, func(i, j int) float64 { return (a.At(i, j) + a.At(j, i)) / 2 }), eig.Options{})
		require.NoError(t, err)
		singular, err := svd.Decompose(ctx, a, svd.Options{})
		require.NoError(t, err)
		for baseline, want := range map[infer.Baseline][]float64{
			infer.Symmetrized: {real(even[0]), real(even[1])},
			infer.SVD:         {singular.S[0], -singular.S[1]},
		} {
			values, vectors, err := baseline.Estimate(ctx, a, infer.Options{Rank: 2})
			require.NoError(t, err)
			assert.InDeltaSlice(t, want, values, 1e-9)
			overlaps := testmat.Mul(vectors.Transposed(), population(t, "negative", n).Vectors)
			assert.Greater(t, slices.Min([]float64{math.Abs(overlaps.At(0, 0)), math.Abs(overlaps.At(1, 1))}), 0.85)
		}
	}
	_, _, err := infer.SVD.Estimate(ctx, matrix.Identity(3), infer.Options{})
	assert.ErrorIs(t, err, matrix.ErrRange)
}
