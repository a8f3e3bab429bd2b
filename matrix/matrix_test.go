package matrix_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/matrix"
)

func TestCheckNamesTheFault(t *testing.T) {
	withNaN := matrix.NewDense(5, 9)
	withNaN.Set(3, 7, math.NaN())
	for name, c := range map[string]struct {
		a       matrix.Dense
		kind    error
		message string
	}{
		"zero value":    {matrix.Dense{}, matrix.ErrEmpty, "0×0"},
		"negative size": {matrix.Dense{Rows: -1, Cols: 2}, matrix.ErrShape, "-1×2"},
		"short stride":  {matrix.Dense{Rows: 2, Cols: 2, Data: make([]float64, 4), Stride: 1}, matrix.ErrShape, "stride 1"},
		"short data":    {matrix.Dense{Rows: 2, Cols: 2, Data: make([]float64, 4), Stride: 3}, matrix.ErrShape, "4 values"},
		"huge claim":    {matrix.Dense{Rows: math.MaxInt, Cols: 2, Data: make([]float64, 4), Stride: 4}, matrix.ErrShape, "4 values"},
		"NaN":           {withNaN, matrix.ErrNotFinite, "entry (3, 7) is NaN"},
		"infinity":      {matrix.Dense{Rows: 1, Cols: 1, Data: []float64{math.Inf(-1)}, Stride: 1}, matrix.ErrNotFinite, "entry (0, 0) is -Inf"},
	} {
		err := c.a.Check()
		assert.ErrorIs(t, err, c.kind, name)
		assert.ErrorContains(t, err, c.message, name)
	}
	assert.NoError(t, withNaN.View(0, 0, 5, 7).Check(), "padding is not part of the matrix")
	assert.ErrorIs(t, matrix.CheckSquare(withNaN), matrix.ErrShape)
}

func TestFromRows(t *testing.T) {
	a, err := matrix.FromRows([][]float64{{1, 2, 3}, {4, 5, 6}})
	require.NoError(t, err)
	assert.Equal(t, []float64{1, 4, 2, 5, 3, 6}, a.Transposed().Data)
	assert.Equal(t, []float64{2, 3, 5, 6}, a.View(0, 1, 2, 2).Clone().Data)

	_, err = matrix.FromRows([][]float64{{1, 2}, {3}})
	assert.ErrorIs(t, err, matrix.ErrShape)
	_, err = matrix.FromRows(nil)
	assert.ErrorIs(t, err, matrix.ErrEmpty)
}

func TestTripletsAddAndMultiply(t *testing.T) {
	s, err := matrix.FromTriplets(3, 4, []int{2, 0, 2, 0, 2}, []int{3, 1, 0, 1, 2}, []float64{5, 1, 7, 2, 0})
	require.NoError(t, err)
	assert.Equal(t, 4, s.NNZ())
	assert.Equal(t, 3.0, s.At(0, 1))
	a, err := s.Dense()
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 3, 0, 0, 0, 0, 0, 0, 7, 0, 0, 5}, a.Data)
	at, err := s.Transposed().Dense()
	require.NoError(t, err)
	assert.Equal(t, a.Transposed(), at)

	for _, op := range []matrix.Operator{s, a} {
		y, x := []float64{9, 9, 9}, []float64{9, 9, 9, 9}
		op.Apply(y, []float64{1, 2, 3, 4})
		assert.Equal(t, []float64{6, 0, 27}, y)
		op.ApplyTranspose(x, []float64{1, 2, 3})
		assert.Equal(t, []float64{21, 3, 0, 15}, x)
	}
}

func TestBadTriplets(t *testing.T) {
	_, err := matrix.FromTriplets(2, 2, []int{0}, []int{2}, []float64{1})
	assert.ErrorIs(t, err, matrix.ErrRange)
	_, err = matrix.FromTriplets(2, 2, []int{0}, []int{0, 1}, []float64{1})
	assert.ErrorIs(t, err, matrix.ErrShape)
	_, err = matrix.FromTriplets(0, 2, nil, nil, nil)
	assert.ErrorIs(t, err, matrix.ErrEmpty)
	_, err = matrix.FromTriplets(math.MaxInt, 2, nil, nil, nil)
	assert.ErrorIs(t, err, matrix.ErrTooLarge)

	s, err := matrix.FromTriplets(40000, 40000, []int{4}, []int{2}, []float64{math.NaN()})
	require.NoError(t, err)
	assert.ErrorContains(t, s.Check(), "entry (4, 2) is NaN")
	_, err = s.Dense()
	assert.ErrorIs(t, err, matrix.ErrTooLarge)
	assert.ErrorIs(t, (*matrix.CSR)(nil).Check(), matrix.ErrEmpty)
}
