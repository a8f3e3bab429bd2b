package svd_test

import (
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

func checkTruncated(ctx context.Context, t *testing.T, a matrix.Dense, k int, opts matrix.KrylovOptions) {
	t.Helper()
	all, err := svd.Decompose(ctx, a, svd.Options{ValuesOnly: true})
	require.NoError(t, err)
	scale := testmat.ScaleOf(a)
	for _, op := range testmat.Operators(a) {
		d, err := svd.Truncated(ctx, op, k, svd.Options{Krylov: opts})
		require.NoError(t, err, "%T", op)
		require.Len(t, d.S, k)
		for j, value := range d.S {
			assert.Less(t, scale.Residual(math.Abs(value-all.S[j])), float64(testmat.Bound), "%T, value %d", op, j)
		}
		assert.Less(t, testmat.Orthogonality(d.U), float64(testmat.Bound))
		assert.Less(t, testmat.Orthogonality(d.V), float64(testmat.Bound))
		measured := scale.Triplets(d.U, d.S, d.V)
		assert.Less(t, measured, float64(testmat.Bound))
		assert.InDelta(t, measured, scale.Residual(slices.Max(d.Residuals)), 1+measured/100)
	}
}

func TestTruncatedHardCases(t *testing.T) {
	cases := slices.DeleteFunc(testmat.Hard(t, "svd"), func(c testmat.Case) bool { return c.K == 0 })
	testmat.Each(t, cases, func(ctx context.Context, t *testing.T, c testmat.Case) {
		for _, basis := range []int{0, 18, 19, 20} {
			checkTruncated(ctx, t, c.A, c.K, matrix.KrylovOptions{MaxBasis: basis})
			checkTruncated(ctx, t, c.A.Transposed(), c.K, matrix.KrylovOptions{MaxBasis: basis})
		}
	})
}

func TestTruncatedGallery(t *testing.T) {
	for i, c := range testmat.Gallery(130) {
		t.Run(c.Name, func(t *testing.T) {
			checkTruncated(context.Background(), t, c.A.View(0, 0, 130-i%3*10, 130-i%2*15), 1+i%9, matrix.KrylovOptions{})
		})
	}
}

func withValues(top ...float64) matrix.Dense {
	return testmat.Scramble(testmat.Rand(1), testmat.Diagonal(260, 210, func(i int) float64 {
		if i < len(top) {
			return top[i]
		}
		return 1 - float64(i)/300
	}), false)
}

func TestTruncatedKeepsEveryCopy(t *testing.T) {
	checkTruncated(context.Background(), t, withValues(3, 3, 3, 3, 3, 3, 2.9, 2.9, 2), 9, matrix.KrylovOptions{})
}

func TestTruncatedForEveryKAndScale(t *testing.T) {
	for i, scale := range []float64{0, 1e-312, 1e-300, 1, 1e300, 5e307} {
		a := testmat.Scaled(withValues(3, 2), func(_, _ int) float64 { return scale })
		checkTruncated(context.Background(), t, a, 2, matrix.KrylovOptions{})
		checkTruncated(context.Background(), t, a.View(0, 0, 100, 120), 20*i+1-i/5, matrix.KrylovOptions{})
	}
}

func TestTruncatedFloorAndGuess(t *testing.T) {
	ctx, a := context.Background(), withValues(4, 2)
	cold, err := svd.Truncated(ctx, a, 3, svd.Options{})
	require.NoError(t, err)
	floored, err := svd.Truncated(ctx, a, 3, svd.Options{Krylov: matrix.KrylovOptions{Floor: 1.5}})
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{4, 2}, floored.S, 1e-13)
	assert.Len(t, floored.S, 2)
	assert.Less(t, floored.Products, cold.Products/2)

	warm, err := svd.Truncated(ctx, a, 3, svd.Options{ValuesOnly: true, Krylov: matrix.KrylovOptions{Start: cold.V}})
	require.NoError(t, err)
	assert.InDeltaSlice(t, cold.S, warm.S, 1e-13)
	assert.Less(t, warm.Products, cold.Products)
	assert.Zero(t, warm.U)

	_, err = svd.Truncated(ctx, a, 3, svd.Options{Krylov: matrix.KrylovOptions{MaxProducts: 10}})
	assert.ErrorIs(t, err, matrix.ErrNoConvergence)
	_, err = svd.Truncated(ctx, a, 211, svd.Options{})
	assert.ErrorIs(t, err, matrix.ErrRange)
}
