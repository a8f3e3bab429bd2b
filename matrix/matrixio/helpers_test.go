package matrixio

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/matrix"
)

var nan = math.NaN()

func readText(text string, opts Options) (*Data, error) { return Read(strings.NewReader(text), opts) }

func mustRead(t *testing.T, text string, opts Options) *Data {
	t.Helper()
	data, err := readText(text, opts)
	require.NoError(t, err)
	return data
}

func denseOf(t *testing.T, data *Data) matrix.Dense {
	t.Helper()
	a, err := data.Dense()
	require.NoError(t, err)
	return a
}

// assertRows compares the printed values, which is exact and lets NaN equal NaN.
func assertRows(t *testing.T, want [][]float64, data *Data) {
	t.Helper()
	a := denseOf(t, data)
	got := make([][]float64, a.Rows)
	for i := range got {
		got[i] = a.Row(i)
	}
	assert.Equal(t, fmt.Sprint(want), fmt.Sprint(got))
}

// A refusal is a file, the error that it must give, and a part of the message.
type refusal struct {
	name, text string
	kind       error
	message    string
}

func assertRefusals(t *testing.T, refusals []refusal) {
	for _, r := range refusals {
		t.Run(r.name, func(t *testing.T) {
			_, err := readText(r.text, Options{})
			require.ErrorIs(t, err, r.kind)
			assert.ErrorContains(t, err, r.message)
		})
	}
}

func gaussian(rows, cols int) matrix.Dense {
	random := rand.New(rand.NewPCG(1, 2))
	a := matrix.NewDense(rows, cols)
	for k := range a.Data {
		a.Data[k] = random.NormFloat64()
	}
	return a
}

func randomSparse(t testing.TB, n, entries int) *matrix.CSR {
	random := rand.New(rand.NewPCG(3, 4))
	i, j := make([]int, entries), make([]int, entries)
	for k := range i {
		i[k], j[k] = random.IntN(n), random.IntN(n)
	}
	s, err := matrix.FromTriplets(n, n, i, j, gaussian(1, entries).Data)
	require.NoError(t, err)
	return s
}
