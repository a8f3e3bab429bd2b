package matrixio

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/matrix"
)

var errorKinds = []error{ErrSyntax, ErrAmbiguous, ErrUnsupported, ErrEncoding, matrix.ErrEmpty, matrix.ErrRange, matrix.ErrTooLarge}

// checkAnyInput demands an error of a known kind, or a matrix that fits its labels.
func checkAnyInput(t *testing.T, text string, opts Options) {
	opts.MaxBytes = 1 << 20
	data, err := readText(text, opts)
	if err != nil {
		require.True(t, slices.ContainsFunc(errorKinds, func(kind error) bool { return errors.Is(err, kind) }), "%v", err)
		return
	}
	rows, cols := data.Operator().Dims()
	require.Positive(t, min(rows, cols))
	require.Contains(t, []int{0, rows}, len(data.RowLabels))
	require.Contains(t, []int{0, cols}, len(data.ColumnLabels))
}

func FuzzDelimited(f *testing.F) {
	for _, text := range spellings {
		f.Add(text, uint8(0))
	}
	f.Add("from to weight\n1 2 3\n2 1 4\n", uint8(2))
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		checkAnyInput(t, text, Options{
			Format:    []Format{"", Table, EdgeList}[choice%3],
			Labels:    []Labels{"", NoLabels, RowLabels, ColumnLabels, BothLabels}[choice/3%5],
			Delimiter: []byte{0, ',', ' ', '\t'}[choice/15%4],
		})
	})
}

func FuzzMatrixMarket(f *testing.F) { fuzzFormat(f, MatrixMarket, marketFiles) }

func FuzzNPY(f *testing.F) { fuzzFormat(f, NPY, npyFiles) }

func fuzzFormat(f *testing.F, format Format, seeds map[string][][]float64) {
	for text := range seeds {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyInput(t, text, Options{Format: format}) })
}

// FuzzParseFloat holds the number parser to strconv, bit for bit.
func FuzzParseFloat(f *testing.F) {
	for _, s := range strings.Fields(`0 -0 .5 5. . - 1e 1e22 1e23 1e-22 9007199254740993 9007199254740992e3 1D+02 1e400 4.9e-324
		0.000000000000000000001 18446744073709551617 1e0000000000000000000001 -Infinity nan`) {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		got, ok := parseFloat(s, '.')
		want, err := strconv.ParseFloat(strings.NewReplacer("d", "e", "D", "e").Replace(s), 64)
		switch {
		case strings.ContainsAny(s, "xX_"):
			assert.False(t, ok)
		case ok && math.IsNaN(got): // strconv allows it no sign, but C prints -nan
			assert.Contains(t, strings.ToLower(s), "nan")
		case errors.Is(err, strconv.ErrSyntax):
			assert.False(t, ok)
		default:
			assert.True(t, ok)
			assert.Equal(t, math.Float64bits(want), math.Float64bits(got))
		}
	})
}
