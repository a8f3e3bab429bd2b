package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type eigJSON struct {
	Values                [][]float64
	Right, Left           [][][]float64
	Labels                labels
	Residuals, Conditions []float64
	Products              int
}

func assertNear(t *testing.T, want, got [][]float64) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		assert.InDeltaSlice(t, want[i], got[i], 1e-14)
	}
}

func TestEigKeepsAConjugatePairWhole(t *testing.T) {
	const rotation = "0 -2 0\n2 0 0\n0 0 1\n"
	assertNear(t, [][]float64{{0, 2}, {0, -2}, {1, 0}}, decoded[eigJSON](t, rotation, "eig -").Values)
	assertNear(t, [][]float64{{0, 2}, {0, -2}}, decoded[eigJSON](t, rotation, "eig - -k 1").Values)
	assert.Len(t, decoded[eigJSON](t, rotation, "eig - -k 2").Values, 2)
}

func TestEigVectors(t *testing.T) {
	got := decoded[eigJSON](t, "4 3\n0 0\n", "eig - -k 1 -left -right")
	assertNear(t, [][]float64{{1, 0}, {0, 0}}, got.Right[0])
	assertNear(t, [][]float64{{0.8, 0}, {0.6, 0}}, got.Left[0])
}

func TestTransformOfAnEdgeList(t *testing.T) {
	const edges = "from,to,weight\na,a,9\nb,b,4\n"
	assertNear(t, [][]float64{{3, 0}, {2, 0}}, decoded[eigJSON](t, edges, "eig - -transform sqrt").Values)
	assertNear(t, [][]float64{{math.Log(10), 0}}, decoded[eigJSON](t, edges, "eig - -k 1 -transform log1p").Values)
}

func TestSVD(t *testing.T) {
	const wide = ",w,x,y,z\na,0,0,3,4\nb,2,0,0,0\n"
	type svdJSON struct {
		Values []float64
		U, V   [][]float64
	}
	assertNear(t, [][]float64{{5, 2}}, [][]float64{decoded[svdJSON](t, wide, "svd -").Values})
	got := decoded[svdJSON](t, wide, "svd - -k 1 -vectors")
	assertNear(t, [][]float64{{5}, {1, 0}, {0, 0, 0.6, 0.8}}, append([][]float64{got.Values}, append(got.U, got.V...)...))
	assert.Regexp(t, `(?s)singular.value +sigma1 +5\n.* u +a +1\n.* v +z +0.8\n`, eigenci(wide, "svd - -k 1 -vectors").stdout)
}

func TestLeadingValuesOfASparseMatrix(t *testing.T) {
	var file strings.Builder
	file.WriteString("%%MatrixMarket matrix coordinate real general\n9000 9000 9000\n1 1 -5\n2 2 3\n")
	for i := 3; i <= 9000; i++ {
		fmt.Fprintln(&file, i, i, 1/float64(i))
	}
	got := decoded[eigJSON](t, file.String(), "eig - -k 2 -condition")
	assert.InDeltaSlice(t, []float64{-5, 3}, []float64{got.Values[0][0], got.Values[1][0]}, 1e-10)
	assert.InDeltaSlice(t, []float64{1, 1, 0, 0}, append(got.Conditions, got.Residuals...), 1e-9)
	assert.Positive(t, got.Products)
	assert.InDelta(t, 3, decoded[eigJSON](t, file.String(), "eig - -k 1 -largest-real").Values[0][0], 1e-10)
	assert.InDeltaSlice(t, []float64{5}, decoded[struct{ Values []float64 }](t, file.String(), "svd - -k 2 -floor 4").Values, 1e-10)
	assertFailure(t, eigenci(file.String(), "eig - -k 9 -products 2"), exitBadData, "raise -basis, -products")
}

func TestVectorFiles(t *testing.T) {
	for _, name := range []string{"v.npy", "v.mtx", "v.csv"} {
		for _, line := range []string{"eig - -k 1 -left-file", "svd - -k 1 -v-file"} {
			path := filepath.Join(t.TempDir(), name)
			require.Equal(t, exitOK, eigenci("4 3\n0 0\n", line, path).code)
			assert.InDeltaSlice(t, []float64{0.8, 0.6}, readMatrix(t, path).Col(0), 1e-14)
		}
	}
	assert.Equal(t, labels{"left1", "left2.re", "left2.im"}, packedNames("left", []complex128{3, 1i, -1i}))
}
