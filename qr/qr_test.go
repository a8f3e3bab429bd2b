package qr_test

import (
	"context"
	"math"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

func checkForm(t *testing.T, a matrix.Dense, f qr.Form) {
	t.Helper()
	assert.Less(t, testmat.ScaleOf(a).Factored(f.Z, f.T, f.Z), float64(testmat.Bound))
	assert.Less(t, testmat.Orthogonality(f.Z), float64(testmat.Bound))
	for i, value := range f.Values {
		zeros := i
		if imag(value) < 0 {
			zeros--
			b, c := f.T.At(i-1, i), f.T.At(i, i-1)
			require.Equal(t, cmplx.Conj(value), f.Values[i-1])
			require.True(t, b > 0 && c < 0 || b < 0 && c > 0, "block %d has corners %v and %v", i-1, b, c)
			require.InEpsilon(t, math.Sqrt(math.Abs(b))*math.Sqrt(math.Abs(c)), -imag(value), 1e-8)
		}
		require.Equal(t, f.T.At(i, i), real(value))
		for j, x := range f.T.Row(i)[:zeros] {
			if x != 0 {
				t.Fatalf("T(%d, %d) = %v", i, j, x)
			}
		}
	}
}

func checkSchur(ctx context.Context, t *testing.T, c testmat.Case) {
	f, err := qr.Schur(ctx, c.A, qr.Options{})
	require.NoError(t, err)
	checkForm(t, c.A, f)
	assert.Empty(t, testmat.Unmatched(c.Values, c.Tol, f.Values))
}

func TestHardCases(t *testing.T) { testmat.Each(t, testmat.Hard(t, "eig"), checkSchur) }

func TestTiledHardCases(t *testing.T) {
	var tiled []testmat.Case
	for i, c := range testmat.Hard(t, "eig") {
		if a := testmat.Tiled(c.A, 1+30/c.A.Rows); c.Name != "near_max3" {
			tiled = append(tiled, testmat.Case{Name: c.Name, A: testmat.Shuffled(testmat.Rand(i), a)})
		}
	}
	testmat.Each(t, tiled, checkSchur)
}

func TestGallery(t *testing.T) {
	testmat.Each(t, testmat.Gallery(1, 2, 3, 4, 6, 11, 24, 53, 150), checkSchur)
}

func TestApplications(t *testing.T) {
	testmat.Each(t, testmat.Square(testmat.Applications(t)), checkSchur)
}

func TestFromHessenberg(t *testing.T) {
	ctx, a := context.Background(), testmat.Gaussian(testmat.Rand(1), 20, 20)
	r, err := hessenberg.Reduce(ctx, a, hessenberg.Options{})
	require.NoError(t, err)
	f, err := qr.FromHessenberg(ctx, r.H(), r.Q(), qr.Options{})
	require.NoError(t, err)
	checkForm(t, a, f)
	f, err = qr.FromHessenberg(ctx, r.H(), matrix.Dense{}, qr.Options{})
	require.NoError(t, err)
	checkForm(t, r.H(), f)

	_, err = qr.FromHessenberg(ctx, a, matrix.Dense{}, qr.Options{})
	assert.ErrorIs(t, err, matrix.ErrShape)
	assert.ErrorContains(t, err, "entry (2, 0)")
	_, err = qr.FromHessenberg(ctx, r.H(), matrix.Identity(3), qr.Options{})
	assert.ErrorIs(t, err, matrix.ErrShape)
}

func TestReorder(t *testing.T) {
	cases := append(testmat.Hard(t, "eig"), testmat.Gallery(4, 9, 30)...)
	testmat.Each(t, cases, func(ctx context.Context, t *testing.T, c testmat.Case) {
		f, err := qr.Schur(ctx, c.A, qr.Options{})
		require.NoError(t, err)
		selected := make([]bool, len(f.Values))
		for k := range selected {
			selected[k] = k%5 >= 3
		}
		g, err := qr.Reorder(ctx, f, selected, qr.Options{})
		require.NoError(t, err)
		checkForm(t, c.A, g)
	})
}

func TestReorderPutsTheSelectedFirst(t *testing.T) {
	ctx := context.Background()
	f, err := qr.Schur(ctx, testmat.Gaussian(testmat.Rand(2), 150, 150), qr.Options{})
	require.NoError(t, err)
	selected := make([]bool, len(f.Values))
	var first, rest []complex128
	for k, value := range f.Values {
		if selected[k] = real(value) < 0 && imag(value) <= 0; real(value) < 0 {
			first = append(first, value)
		} else {
			rest = append(rest, value)
		}
	}
	g, err := qr.Reorder(ctx, f, selected, qr.Options{})
	require.NoError(t, err)
	for k, want := range append(first, rest...) {
		assert.Less(t, cmplx.Abs(want-g.Values[k]), 1e-10, "value %d", k)
	}

	_, err = qr.Reorder(ctx, f, selected[1:], qr.Options{})
	assert.ErrorIs(t, err, matrix.ErrShape)
	_, err = qr.Reorder(ctx, qr.Form{T: f.Z}, selected, qr.Options{})
	assert.ErrorIs(t, err, matrix.ErrShape)
}
