package hessenberg_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
)

func checkReduction(ctx context.Context, t *testing.T, c testmat.Case) {
	r, err := hessenberg.Reduce(ctx, c.A, hessenberg.Options{})
	require.NoError(t, err)
	h, q := r.H(), r.Q()
	for i := 2; i < h.Rows; i++ {
		require.False(t, slices.ContainsFunc(h.Row(i)[:i-1], func(x float64) bool { return x != 0 }), "row %d", i)
	}
	assert.Less(t, testmat.ScaleOf(c.A).Factored(q, h, q), float64(testmat.Bound))
	assert.Less(t, testmat.Orthogonality(q), float64(testmat.Bound))

	b := testmat.Gaussian(testmat.Rand(1), h.Rows, 40)
	qb, err := r.ApplyQ(ctx, b)
	require.NoError(t, err)
	back, err := r.ApplyQTranspose(ctx, qb)
	require.NoError(t, err)
	limit := testmat.Bound * float64(h.Rows) * testmat.Eps * testmat.Frobenius(b)
	assert.Less(t, testmat.Distance(qb, testmat.Mul(q, b)), limit)
	assert.Less(t, testmat.Distance(back, b), limit)
}

func TestHardCases(t *testing.T) { testmat.Each(t, testmat.Hard(t, "eig"), checkReduction) }

func TestGallery(t *testing.T) { testmat.Each(t, testmat.Gallery(1, 2, 3, 5, 18, 41), checkReduction) }

func TestBlockedSize(t *testing.T) { testmat.Each(t, testmat.Gallery(203)[:5], checkReduction) }

func TestPartlyReducedInput(t *testing.T) {
	a := testmat.Scaled(testmat.Gaussian(testmat.Rand(1), 30, 30), func(i, j int) float64 {
		if i > j+1 && (j < 4 || i > 20) || i == 25 && j == 24 {
			return 0
		}
		return 1
	})
	testmat.Each(t, []testmat.Case{{A: a}}, checkReduction)
}

func TestApplyQRefusesTheWrongShape(t *testing.T) {
	r, err := hessenberg.Reduce(context.Background(), matrix.Identity(3), hessenberg.Options{})
	require.NoError(t, err)
	_, err = r.ApplyQ(context.Background(), matrix.Identity(4))
	assert.ErrorIs(t, err, matrix.ErrShape)
}
