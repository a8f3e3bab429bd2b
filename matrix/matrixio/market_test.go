package matrixio

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/matrix"
)

const (
	banner      = "%%MatrixMarket matrix "
	coordinates = banner + "coordinate real general\n"
	array       = banner + "array real general\n"
)

var marketFiles = map[string][][]float64{
	array + "% note\n\n2 2\n1\n2\n3D0\n 4.e0 \n":                {{1, 3}, {2, 4}},
	banner + "array integer symmetric\n2 2\n1\n2\n3":            {{1, 2}, {2, 3}},
	banner + "array real skew-symmetric\n2 2\n5":                {{0, -5}, {5, 0}},
	coordinates + "2 3 3\n1 3 1\n% note\n2 1 nan\n1\t3\t.5\n":   {{0, 0, 1.5}, {nan, 0, 0}},
	array + "% caf\xe9\n1 1\n% caf\xe9\n7\n":                    {{7}},
	coordinates + "1 2 0\n":                                     {{0, 0}},
	banner + "coordinate pattern symmetric\n2 2 2\n1 2\n2 2":    {{0, 1}, {1, 1}},
	banner + "coordinate real skew-symmetric\r2 2 1\r2 1 7\r":   {{0, -7}, {7, 0}},
	"%%MatrixMarket vector coordinate real general\n2 1\n2 9\n": {{0}, {9}},
}

func TestMatrixMarketForms(t *testing.T) {
	for text, want := range marketFiles {
		t.Run(text, func(t *testing.T) { assertRows(t, want, mustRead(t, text, Options{})) })
	}
}

func TestBadMatrixMarketIsRefused(t *testing.T) {
	assertRefusals(t, []refusal{
		{"complex", banner + "array complex general\n1 1\n1 1\n", ErrUnsupported, "complex"},
		{"banner", banner + "array rael general\n", ErrSyntax, "line 1, column 4"},
		{"no size", array + "% note\n", ErrSyntax, "size line"},
		{"negative size", array + "2 -2\n", ErrSyntax, "line 2, column 2"},
		{"empty", array + "0 0\n", matrix.ErrEmpty, "0×0"},
		{"not square", banner + "array real symmetric\n2 3\n", ErrSyntax, "square"},
		{"too few", array + "2 1\n1\n", ErrSyntax, "calls for 2 entries"},
		{"too many", array + "1 1\n1\n2\n", ErrSyntax, "holds 2"},
		{"index 0", coordinates + "2 2 1\n1 0 5\n", matrix.ErrRange, "line 3, column 2"},
		{"fractional index", coordinates + "2 2 1\n1.5 1 5\n", ErrSyntax, "line 3, column 1"},
		{"decimal comma", coordinates + "2 2 1\n\n1 1 5,5\n", ErrSyntax, "line 4, column 3"},
		{"extra value", coordinates + "2 2 1\n1 1 5 6\n", ErrSyntax, "line 3, column 4"},
		{"both triangles", banner + "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", ErrSyntax, "both given"},
	})
}

func TestFalseClaimsAllocateLittle(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	assertRefusals(t, []refusal{
		{"array", array + "10000 10000\n1\n", ErrSyntax, "holds 1"},
		{"array past the limit", array + "99999999999999999999 4294967296\n", matrix.ErrTooLarge, "limit"},
		{"entries", coordinates + "9 9 200000000\n1 1 1\n", ErrSyntax, "holds 1"},
		{"entries past the limit", coordinates + "9 9 3000000000\n1 1 1\n", matrix.ErrTooLarge, "limit"},
		{"order", coordinates + "200000000 200000000 1\n1 1 1\n", matrix.ErrTooLarge, "only 1 entries"},
		{"order past the limit", coordinates + "300000000 1 1\n1 1 1\n", matrix.ErrTooLarge, "limit"},
		{"npy", npyFile("<f8", "False", "10000, 10000", ""), ErrSyntax, "holds 0"},
		{"npy past the limit", npyFile("<f8", "False", "4294967296, 4294967296", ""), matrix.ErrTooLarge, "limit"},
	})
	_, err := readText(coordinates+"4000000 4000000 1\n1 1 1\n", Options{NeedDense: true})
	assert.ErrorIs(t, err, matrix.ErrTooLarge)
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

func TestFirstErrorWinsAtAnyWorkerCount(t *testing.T) {
	const run = chunkBytes / 2
	good := strings.Repeat("1.5\n", run)
	for _, workers := range []int{1, 2, 7} {
		_, err := readText(array+"262146 1\n"+good+"x\n"+good+"y\n", Options{Workers: workers})
		var place *ParseError
		require.ErrorAs(t, err, &place)
		assert.Equal(t, [2]int{run + 3, 1}, [2]int{place.Line, place.Column})
	}
}

func TestCoordinatesInAnyOrder(t *testing.T) {
	for _, entries := range []string{
		"3\n1 2 5\n3 1 6\n3 3 7\n",        // by rows
		"3\n3 1 6\n1 2 5\n3 3 7\n",        // by columns
		"3\n1 2 5\n3 3 7\n3 1 6\n",        // by rows, with falling columns
		"4\n1 2 5\n3 1 2\n3 1 4\n3 3 7\n", // by rows, with a duplicate
	} {
		start, columns, values := mustRead(t, coordinates+"3 3 "+entries, Options{}).Operator().(*matrix.CSR).Raw()
		assert.Equal(t, []int{0, 1, 1, 3}, start)
		assert.Equal(t, []int32{1, 0, 2}, columns)
		assert.Equal(t, []float64{5, 6, 7}, values)
	}
}
