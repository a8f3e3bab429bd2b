package matrixio

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/internal/shareddata"
	"github.com/eigenci/eigenci/matrix"
)

// expectation is an entry of formats/expected.json.
type expectation struct {
	Shape    []int
	Rows     any
	Sum, Fro float64
}

var refusedFormats = map[string]error{
	"npy/c16.npy":             ErrUnsupported,
	"npy/f8_3d.npy":           ErrUnsupported,
	"npy/f8_0x0.npy":          matrix.ErrEmpty,
	"mtx/array_hermitian.mtx": ErrUnsupported,
	"mtx/matrix_coordinate_complex_general.mtx":   ErrUnsupported,
	"mtx/matrix_coordinate_complex_hermitian.mtx": ErrUnsupported,
	"mtx/west0479_no_header.mtx":                  ErrAmbiguous,
}

// beyondSciPy are the files that SciPy refuses, and so have no values in expected.json.
var beyondSciPy = map[string][][]float64{
	"mtx/vector_array.mtx":      {{101}, {202}, {0}, {404}},
	"mtx/vector_coordinate.mtx": {{101}, {202}, {0}, {404}},
	"mtx/windows_newlines.mtx":  {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
}

func TestFormatFiles(t *testing.T) {
	content, err := os.ReadFile(shareddata.Path(t, "formats/expected.json"))
	require.NoError(t, err)
	var expected map[string]expectation
	require.NoError(t, json.Unmarshal(bytes.ReplaceAll(content, []byte("Infinity"), []byte(`"Inf"`)), &expected))
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			data, err := ReadFile(shareddata.Path(t, "formats/"+name), Options{})
			require.ErrorIs(t, err, refusedFormats[name])
			if rows := beyondSciPy[name]; rows != nil {
				assertRows(t, rows, data)
			} else if err == nil {
				want.check(t, denseOf(t, data))
			}
		})
	}
}

func (want expectation) check(t *testing.T, a matrix.Dense) {
	require.Equal(t, append(want.Shape, 1)[:2], []int{a.Rows, a.Cols})
	if want.Rows != nil {
		assert.InDeltaSlice(t, flatten(want.Rows), a.Data, 0)
		return
	}
	sum, squares := 0.0, 0.0
	for _, v := range a.Data {
		sum, squares = sum+v, squares+v*v
	}
	assert.InDelta(t, want.Sum, sum, 1e-12*want.Fro)
	assert.InEpsilon(t, want.Fro, math.Sqrt(squares), 1e-12)
}

func flatten(value any) (values []float64) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			values = append(values, flatten(item)...)
		}
		return values
	case float64:
		return []float64{value}
	case string:
		return []float64{math.Inf(1)}
	}
	return []float64{nan}
}

func TestRealFiles(t *testing.T) {
	for name, want := range map[string]struct {
		n      int
		labels []string // the first two
		i, j   int
		value  float64
	}{
		"migration_2019.csv":        {51, []string{"Alabama", "Alaska"}, 0, 1, 1105},
		"migration_2018.csv":        {51, []string{"Alabama", "Alaska"}, 1, 0, 518},
		"cross-citation-matrix.csv": {47, []string{"AmS", "AISM"}, 2, 2, 291},
		"email-Eu-core.txt":         {1005, []string{"0", "1"}, 506, 932, 1},
		"Wiki-Vote.txt":             {7115, []string{"3", "4"}, 27, 1299, 1},
		"flights-airport.csv":       {305, []string{"ABE", "ATL"}, 0, 1, 853},
		"SeattleData_1":             {99, nil, 1, 0, 0.12},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := ReadFile(shareddata.Path(t, "real/"+name), Options{})
			require.NoError(t, err)
			rows, cols := data.Operator().Dims()
			require.Equal(t, [2]int{want.n, want.n}, [2]int{rows, cols})
			assert.Equal(t, want.labels, data.RowLabels[:len(want.labels)])
			assert.Equal(t, want.value, data.Operator().(interface{ At(i, j int) float64 }).At(want.i, want.j))
		})
	}
}
