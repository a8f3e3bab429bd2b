package svd_test

import (
	"cmp"
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

func checkValues(t *testing.T, c testmat.Case, values []float64) {
	t.Helper()
	require.True(t, slices.IsSortedFunc(values, func(x, y float64) int { return cmp.Compare(y, x) }))
	for k, want := range c.Values {
		assert.InDelta(t, real(want), values[k], c.Tol[k], "value %d", k)
	}
}

func checkDecompose(ctx context.Context, t *testing.T, c testmat.Case) {
	for _, a := range []matrix.Dense{c.A, c.A.Transposed()} {
		d, err := svd.Decompose(ctx, a, svd.Options{})
		require.NoError(t, err)
		k := min(a.Rows, a.Cols)
		require.Len(t, d.S, k)
		checkValues(t, c, d.S)
		sigma := testmat.Diagonal(k, k, func(i int) float64 { return d.S[i] })
		assert.Less(t, testmat.ScaleOf(a).Factored(d.U, sigma, d.V), float64(testmat.Bound))
		assert.Less(t, testmat.Orthogonality(d.U), float64(testmat.Bound))
		assert.Less(t, testmat.Orthogonality(d.V), float64(testmat.Bound))
		for j := range k {
			require.GreaterOrEqual(t, slices.Max(d.V.Col(j)), -slices.Min(d.V.Col(j)))
		}

		alone, err := svd.Decompose(ctx, a, svd.Options{ValuesOnly: true})
		require.NoError(t, err)
		assert.Equal(t, svd.Decomposition{S: d.S}, alone)
	}
}

func TestHardCases(t *testing.T) { testmat.Each(t, testmat.Hard(t, "svd"), checkDecompose) }

func TestTiledHardCases(t *testing.T) {
	var tiled []testmat.Case
	for _, c := range testmat.Hard(t, "svd") {
		copies := 1 + 30/c.A.Cols
		big := testmat.Case{Name: c.Name, A: testmat.Tiled(c.A, copies)}
		for k := range copies * len(c.Values) {
			big.Values, big.Tol = append(big.Values, c.Values[k/copies]), append(big.Tol, c.Tol[k/copies])
		}
		tiled = append(tiled, big)
	}
	testmat.Each(t, tiled, checkDecompose)
}

func TestGallery(t *testing.T) {
	cases := testmat.Gallery(1, 2, 3, 6, 13, 40, 130)
	for _, c := range testmat.Gallery(45) {
		cases = append(cases, testmat.Case{Name: c.Name + " tall", A: c.A.View(0, 0, 45, 17)})
	}
	testmat.Each(t, cases, checkDecompose)
}

func TestApplications(t *testing.T) { testmat.Each(t, testmat.Applications(t), checkDecompose) }

func TestReference(t *testing.T) {
	cases := testmat.Reference(t, "svd")
	for i, c := range cases {
		for _, value := range c.Values {
			if !c.Relative {
				value = c.Values[0]
			}
			cases[i].Tol = append(cases[i].Tol, 1e-13*real(value))
		}
	}
	testmat.Each(t, cases, checkDecompose)
}

func TestApproximationIsTheBest(t *testing.T) {
	a := testmat.Gaussian(testmat.Rand(1), 12, 7)
	d, err := svd.Decompose(context.Background(), a, svd.Options{})
	require.NoError(t, err)
	dropped := 0.0
	for rank := 7; rank >= 0; rank-- {
		near, err := d.Approximation(rank)
		require.NoError(t, err)
		assert.InDelta(t, dropped, testmat.Distance(a, near), 1e-13, "rank %d", rank)
		dropped = math.Hypot(dropped, d.S[max(0, rank-1)])
	}
	_, err = d.Approximation(8)
	assert.ErrorIs(t, err, matrix.ErrRange)
	_, err = svd.Decomposition{S: d.S}.Approximation(1)
	assert.ErrorIs(t, err, matrix.ErrShape)
}

func TestGradedMatricesKeepRelativeAccuracy(t *testing.T) {
	n := 300
	if testing.Short() {
		n = 100
	}
	for seed, decades := range []float64{2, 5, 12, 100} {
		rng := testmat.Rand(seed)
		b := testmat.Scramble(rng, testmat.Diagonal(n, n, func(i int) float64 { return 1 + 9*rng.Float64() }), false)
		order := rng.Perm(n)
		a := testmat.Scaled(b, func(_, j int) float64 { return math.Pow(10, decades*(float64(order[j])/float64(n-1)-0.5)) })
		want := extendedSingularValues(a)
		c := testmat.Case{A: a}
		for _, value := range want {
			c.Values, c.Tol = append(c.Values, complex(value, 0)), append(c.Tol, 1e-13*value)
		}
		checkDecompose(context.Background(), t, c)
		// With a zero row added, the row-graded form cannot be turned back.
		c.A = testmat.Build(n+1, n, func(i, j int) float64 { return a.At(j, i%n) * float64(1-i/n) })
		checkDecompose(context.Background(), t, c)
	}
}
