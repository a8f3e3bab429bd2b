package eig_test

import (
	"context"
	"math"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

var bothSides = eig.Options{Left: true, Right: true}

func checkOrder(t *testing.T, values []complex128) {
	t.Helper()
	for j, value := range values {
		if imag(value) < 0 {
			require.Equal(t, cmplx.Conj(value), values[j-1])
		} else if j > 0 {
			before, now := cmplx.Abs(values[j-1]), cmplx.Abs(value)
			require.True(t, before > now || before == now && real(values[j-1]) >= real(value), "%v before %v", values[j-1], value)
		}
	}
}

func checkStandardForm(t *testing.T, v []complex128) {
	t.Helper()
	norm, pivot := 0.0, v[0]
	for _, x := range v {
		if norm = math.Hypot(norm, cmplx.Abs(x)); cmplx.Abs(x) > cmplx.Abs(pivot) {
			pivot = x
		}
	}
	if !(math.Abs(norm-1) < float64(4+len(v))*testmat.Eps && imag(pivot) == 0 && real(pivot) > 0) {
		t.Fatalf("a vector has length %v and largest entry %v", norm, pivot)
	}
}

// smallestSingularValue is that of the real arrays, which span what the complex vectors do.
func smallestSingularValue(t *testing.T, vectors matrix.Dense) float64 {
	d, err := svd.Decompose(context.Background(), vectors, svd.Options{ValuesOnly: true})
	require.NoError(t, err)
	return d.S[len(d.S)-1]
}

func checkVectors(t *testing.T, c testmat.Case, d eig.Decomposition) {
	t.Helper()
	checkOrder(t, d.Values)
	for j := range d.Values {
		checkStandardForm(t, d.Right(j))
		checkStandardForm(t, d.Left(j))
	}
	scale, right, left := testmat.ScaleOf(c.A), d.RightVectors(), d.LeftVectors()
	assert.Less(t, scale.Eigenpairs(d.Values, right, false), float64(testmat.Bound), "right residual")
	assert.Less(t, scale.Eigenpairs(d.Values, left, true), float64(testmat.Bound), "left residual")
	if c.Independent {
		assert.Greater(t, smallestSingularValue(t, right), 1e-3, "right basis")
		assert.Greater(t, smallestSingularValue(t, left), 1e-3, "left basis")
	}
	if assert.ObjectsAreEqual(c.A.Clone(), c.A.Transposed()) {
		for _, value := range d.Values {
			require.Zero(t, imag(value))
		}
		assert.Less(t, testmat.Orthogonality(right), float64(testmat.Bound))
	}
}

func checkValues(t *testing.T, c testmat.Case, values []complex128) {
	t.Helper()
	require.Len(t, values, c.A.Rows)
	checkOrder(t, values)
	if c.TolBalanced != nil {
		c.Tol = c.TolBalanced
	}
	assert.Empty(t, testmat.Unmatched(c.Values, c.Tol, values))
}

func checkDecompose(ctx context.Context, t *testing.T, c testmat.Case) {
	d, err := eig.Decompose(ctx, c.A, bothSides)
	require.NoError(t, err)
	checkValues(t, c, d.Values)
	checkVectors(t, c, d)
	values, err := eig.Values(ctx, c.A, eig.Options{})
	require.NoError(t, err)
	checkValues(t, c, values)
}

func checkSpectrum(ctx context.Context, t *testing.T, c testmat.Case) {
	s, err := eig.NewSpectrum(ctx, c.A, eig.Options{})
	require.NoError(t, err)
	checkValues(t, c, s.Values())
	var chosen []int
	for j := 0; j < c.A.Rows; j += 1 + c.A.Rows/61*30 {
		chosen = append(chosen, j)
	}
	d, err := s.Vectors(ctx, chosen, bothSides)
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(d.Values), len(chosen))
	checkVectors(t, c, d)
}

func checkAll(ctx context.Context, t *testing.T, c testmat.Case) {
	checkDecompose(ctx, t, c)
	checkSpectrum(ctx, t, c)
}

func TestHardCases(t *testing.T) { testmat.Each(t, testmat.Hard(t, "eig"), checkAll) }

func TestTiledHardCases(t *testing.T) {
	var tiled []testmat.Case
	for i, c := range testmat.Hard(t, "eig") {
		a := testmat.Shuffled(testmat.Rand(i), testmat.Tiled(c.A, 1+30/c.A.Rows))
		tiled = append(tiled, testmat.Case{Name: c.Name, A: a, Independent: c.Independent})
	}
	testmat.Each(t, tiled, checkAll)
}

func TestGallery(t *testing.T) {
	cases := testmat.Gallery(1, 2, 3, 4, 6, 11, 24, 53, 150)
	for i, c := range cases {
		cases[i].Independent = c.Name == "repeated" || c.Name == "equal rows" || c.Name == "permutation"
	}
	testmat.Each(t, cases, checkAll)
}

func TestApplications(t *testing.T) {
	testmat.Each(t, testmat.Square(testmat.Applications(t)), checkAll)
}

func TestReference(t *testing.T) {
	testmat.Each(t, testmat.Reference(t, "eig"), func(ctx context.Context, t *testing.T, c testmat.Case) {
		d, err := eig.Decompose(ctx, c.A, eig.Options{Condition: true})
		require.NoError(t, err)
		unit := testmat.Bound * float64(c.A.Rows) * testmat.Eps * testmat.Frobenius(c.A)
		for j, want := range c.Values {
			assert.Less(t, cmplx.Abs(want-d.Values[j]), unit*c.Conditions[j], "value %d", j)
			assert.InEpsilon(t, c.Conditions[j], d.Conditions[j], 1e-7, "condition %d", j)
		}
		for j := range c.Right {
			for i := range c.A.Rows {
				assert.Less(t, cmplx.Abs(c.Right[j][i]-d.Right(j)[i]), 1e-9, "right vector %d", j)
				assert.Less(t, cmplx.Abs(c.Left[j][i]-d.Left(j)[i]), 1e-9, "left vector %d", j)
			}
		}
	})
}

// The Hessenberg form of a normal matrix with decaying eigenvalues is graded,
// and balancing it makes them ill-conditioned.
func TestBalancingDoesNoHarm(t *testing.T) {
	var cases []testmat.Case
	for seed, ratio := range []float64{0.1, 0.25, 0.4, 0.5, 0.6, 0.7} {
		n := 12 + 10*seed
		c := testmat.Case{Name: "Watkins"}
		diagonal := testmat.Diagonal(n, n, func(i int) float64 { return math.Pow(ratio, float64(i)) })
		basis := testmat.Scaled(testmat.Gaussian(testmat.Rand(seed), n, n), func(i, j int) float64 {
			return float64(min(1, max(0, j-i))) * diagonal.At(i, i) / float64(n)
		})
		for i := range n {
			basis.Set(i, i, diagonal.At(i, i))
			c.Values, c.Tol = append(c.Values, complex(diagonal.At(i, i), 0)), append(c.Tol, 100*float64(n)*testmat.Eps)
		}
		r, err := hessenberg.Reduce(context.Background(), testmat.Scramble(testmat.Rand(seed), basis, true), hessenberg.Options{})
		require.NoError(t, err)
		c.A = r.H()
		cases = append(cases, c)
	}
	testmat.Each(t, cases, checkAll)
}

func TestChosenValuesComeOnceAndWhole(t *testing.T) {
	ctx := context.Background()
	a, err := matrix.FromRows([][]float64{{5, 1, 1, 1}, {0, 0, -2, 1}, {0, 2, 0, 1}, {0, 0, 0, 1}})
	require.NoError(t, err)
	s, err := eig.NewSpectrum(ctx, a, eig.Options{})
	require.NoError(t, err)
	d, err := s.Vectors(ctx, []int{3, 2, 3}, eig.Options{Right: true})
	require.NoError(t, err)
	assert.Equal(t, []complex128{2i, -2i, 1}, d.Values)
	assert.Equal(t, cmplx.Conj(d.Right(0)[0]), d.Right(1)[0])
	assert.Nil(t, d.Left(0))
	assert.Nil(t, d.Right(3))

	_, err = s.Vectors(ctx, []int{4}, bothSides)
	assert.ErrorIs(t, err, matrix.ErrRange)
}

func TestAnEigenvalueTooLargeIsAnError(t *testing.T) {
	a, err := matrix.FromRows([][]float64{{1.5e308, 1e308}, {1.1e308, 1.5e308}})
	require.NoError(t, err)
	_, err = eig.Values(context.Background(), a, eig.Options{})
	assert.ErrorIs(t, err, matrix.ErrOverflow)
}
