package eig_test

import (
	"context"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// checkLeading compares moduli with the dense solver's, since ties may fall either way.
func checkLeading(ctx context.Context, t *testing.T, c testmat.Case, opts eig.Options, tolerance float64) {
	t.Helper()
	all, err := eig.Values(ctx, c.A, eig.Options{})
	require.NoError(t, err)
	for _, op := range testmat.Operators(c.A) {
		d, err := eig.Leading(ctx, op, c.K, opts)
		require.NoError(t, err, "%T", op)
		count := len(d.Values)
		require.True(t, count == c.K || count == c.K+1 && imag(d.Values[c.K]) < 0, "%d values for k = %d", count, c.K)
		checkOrder(t, d.Values)
		for j, value := range d.Values {
			assert.InDelta(t, cmplx.Abs(all[j]), cmplx.Abs(value), tolerance*cmplx.Abs(all[0]), "%T, value %d", op, j)
			checkStandardForm(t, d.Right(j))
			checkStandardForm(t, d.Left(j))
		}
		scale := testmat.ScaleOf(c.A)
		measured := max(scale.Eigenpairs(d.Values, d.RightVectors(), false), scale.Eigenpairs(d.Values, d.LeftVectors(), true))
		assert.Less(t, measured, max(testmat.Bound, tolerance*1e11), "%T", op)
		assert.InDelta(t, measured, scale.Residual(slices.Max(d.Residuals)), 1+measured/100, "%T", op)
		if c.Independent {
			assert.Greater(t, smallestSingularValue(t, d.RightVectors()), 1e-2, "%T", op)
			assert.Greater(t, smallestSingularValue(t, d.LeftVectors()), 1e-2, "%T", op)
		}
	}
}

func TestLeadingHardCases(t *testing.T) {
	cases := slices.DeleteFunc(testmat.Hard(t, "eig"), func(c testmat.Case) bool { return c.K == 0 })
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			checkLeading(context.Background(), t, c, bothSides, 1e-11)
			capped := bothSides
			for _, capped.Krylov.MaxBasis = range []int{19, 20, 22} {
				checkLeading(context.Background(), t, c, capped, max(1e-10, c.Tol[0]/cmplx.Abs(c.Values[0]+1e-300)))
			}
		})
	}
}

func TestLeadingGallery(t *testing.T) {
	var cases []testmat.Case
	for i, c := range testmat.Gallery(130) {
		switch c.Name {
		case "nearly triangular", "ill-conditioned basis", "shuffled triangular", "Jordan", "badly balanced", "wild", "sparse 0/1", "companion", "prescribed":
		default: // the others have well-conditioned leading values
			c.K, c.Independent = 1+i%7, true
			cases = append(cases, c)
		}
	}
	testmat.Each(t, cases, func(ctx context.Context, t *testing.T, c testmat.Case) {
		c.Independent = c.Name != "graded rows" && c.Name != "graded columns"
		checkLeading(ctx, t, c, bothSides, 1e-9)
	})
}

func TestLeadingApplications(t *testing.T) {
	testmat.Each(t, testmat.Square(testmat.Applications(t)), func(ctx context.Context, t *testing.T, c testmat.Case) {
		c.K = 4
		checkLeading(ctx, t, c, bothSides, 1e-6)
	})
}

func TestLeadingKeepsEveryCopy(t *testing.T) {
	for _, top := range [][]float64{{3, 3, 2}, {3, 3, 3, 3, 3, 3, 2.9}, {4, -3, -3, -3, 2, 2, 1.9}} {
		c := testmat.Case{A: testmat.Spiked(200, top...), K: len(top), Independent: true}
		checkLeading(context.Background(), t, c, bothSides, 1e-10)
		checkLeading(work.Lowered(context.Background()), t, c, bothSides, 1e-10)
	}
}

func TestLeadingAmongTiedModuli(t *testing.T) {
	const n = 300
	cycle := testmat.Build(n, n, func(i, j int) float64 { return map[bool]float64{true: 1}[j == (i+1)%n] })
	checkLeading(context.Background(), t, testmat.Case{A: cycle, K: 3}, bothSides, 1e-10)

	values, _ := leadingValues(t, testmat.Spiked(200, -3, 3), 1, eig.Options{})
	assert.Equal(t, []float64{3}, values)
}

func TestLeadingTellsCopiesFromANearNeighbour(t *testing.T) {
	values, _ := leadingValues(t, testmat.Spiked(200, 3, 3, 3, 3-1e-7), 3, eig.Options{})
	assert.Equal(t, []float64{3, 3, 3}, values)
}

// Here each side converges to values of its own, all within rounding of being eigenvalues.
func TestLeadingOnANilpotentMatrix(t *testing.T) {
	rng := testmat.Rand(1)
	a := testmat.Build(150, 150, func(i, j int) float64 { return float64(min(max(j-i, 0), rng.IntN(5)/4)) })
	checkLeading(context.Background(), t, testmat.Case{A: a, K: 2}, bothSides, 1e-10)
}

func TestLeadingForEveryK(t *testing.T) {
	for k := 1; k <= 100; k += 11 {
		checkLeading(context.Background(), t, testmat.Case{A: testmat.Spiked(100), K: k}, bothSides, 1e-10)
	}
}

func TestLeadingAtExtremeScales(t *testing.T) {
	for _, scale := range []float64{0, 1e-312, 1e-300, 1e-150, 1e150, 1e300, 5e307} {
		a := testmat.Scaled(testmat.Spiked(120, 3, -2), func(_, _ int) float64 { return scale })
		checkLeading(context.Background(), t, testmat.Case{A: a, K: 2}, bothSides, 1e-10)
	}
}

func leadingValues(t *testing.T, a matrix.Dense, k int, opts eig.Options) (values []float64, products int) {
	d, err := eig.Leading(context.Background(), a, k, opts)
	require.NoError(t, err)
	for _, value := range d.Values {
		values = append(values, math.Round(real(value)*1e9)/1e9)
	}
	return values, d.Products
}

func TestLeadingByRealPart(t *testing.T) {
	for _, n := range []int{30, 200} {
		values, _ := leadingValues(t, testmat.Spiked(n, -5, 3, -4, 2), 2, eig.Options{LargestReal: true, Left: true})
		assert.Equal(t, []float64{3, 2}, values)
	}
}

func TestLeadingStopsAtTheFloor(t *testing.T) {
	a := testmat.Spiked(400, 4, -2)
	_, converging := leadingValues(t, a, 4, eig.Options{})
	values, stopping := leadingValues(t, a, 4, eig.Options{Krylov: matrix.KrylovOptions{Floor: 1.5}})
	assert.Equal(t, []float64{4, -2}, values)
	assert.Less(t, stopping, converging/2)

	values, _ = leadingValues(t, a, 4, eig.Options{Left: true, Right: true, Krylov: matrix.KrylovOptions{Floor: 5}})
	assert.Empty(t, values)
}

func TestAGuessHelpsAndCannotMislead(t *testing.T) {
	a := testmat.Spiked(300, 2, 1.9, 1.5)
	d, err := eig.Leading(context.Background(), a, 3, eig.Options{Right: true})
	require.NoError(t, err)
	guess := d.RightVectors()
	values, products := leadingValues(t, a, 3, eig.Options{Krylov: matrix.KrylovOptions{Start: guess}})
	assert.Equal(t, []float64{2, 1.9, 1.5}, values)
	assert.Less(t, products, d.Products*3/4)

	values, _ = leadingValues(t, a, 2, eig.Options{Krylov: matrix.KrylovOptions{Start: guess.View(0, 1, 300, 2)}})
	assert.Equal(t, []float64{2, 1.9}, values)
}

type wrongTranspose struct{ matrix.Dense }

func (w wrongTranspose) ApplyTranspose(dst, x []float64) { w.Apply(dst, x); dst[0] += x[1] }

func TestLeadingErrors(t *testing.T) {
	ctx, a := context.Background(), testmat.Spiked(200)
	for _, k := range []int{0, -1, 201} {
		_, err := eig.Leading(ctx, a, k, eig.Options{})
		assert.ErrorIs(t, err, matrix.ErrRange)
	}
	_, err := eig.Leading(ctx, a, 2, eig.Options{Krylov: matrix.KrylovOptions{MaxProducts: 30}})
	assert.ErrorIs(t, err, matrix.ErrNoConvergence)
	assert.ErrorContains(t, err, "raise MaxBasis, MaxProducts")
	_, err = eig.Leading(ctx, a, 2, eig.Options{Krylov: matrix.KrylovOptions{Start: matrix.Identity(3)}})
	assert.ErrorIs(t, err, matrix.ErrShape)
	_, err = eig.Leading(ctx, nil, 2, eig.Options{})
	assert.ErrorIs(t, err, matrix.ErrEmpty)
	_, err = eig.Leading(ctx, wrongTranspose{testmat.Spiked(200, 3)}, 1, bothSides)
	assert.ErrorContains(t, err, "ApplyTranspose")

	a.Set(3, 7, math.NaN())
	for i, op := range testmat.Operators(a) {
		_, err = eig.Leading(ctx, op, 2, bothSides)
		assert.ErrorIs(t, err, matrix.ErrNotFinite)
		if i < 2 {
			assert.ErrorContains(t, err, "entry (3, 7) is NaN")
		}
	}
}
