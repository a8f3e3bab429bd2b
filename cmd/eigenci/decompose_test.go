package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type eigJSON struct {
	Values      [][]float64
	Right, Left [][][]float64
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
