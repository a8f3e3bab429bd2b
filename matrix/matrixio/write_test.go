package matrixio

import (
	"bytes"
	"compress/gzip"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/matrix"
)

var denseWriters = map[string]func(io.Writer, matrix.Dense) error{
	"mtx": func(w io.Writer, a matrix.Dense) error { return WriteMatrixMarket(w, a) },
	"csv": func(w io.Writer, a matrix.Dense) error { return WriteCSV(w, a, nil, nil) },
	"npy": WriteNPY,
}

func TestDenseRoundTrip(t *testing.T) {
	a := gaussian(210, 160).View(3, 2, 200, 150) // a padded stride, and several chunks of text
	for name, write := range denseWriters {
		t.Run(name, func(t *testing.T) {
			var file bytes.Buffer
			require.NoError(t, write(&file, a))
			assert.Equal(t, a.Clone(), mustRead(t, file.String(), Options{Workers: 3}).Operator())
			assert.ErrorIs(t, write(io.Discard, matrix.Dense{}), matrix.ErrEmpty)
		})
	}
}

func TestSparseRoundTripThroughGzip(t *testing.T) {
	s := randomSparse(t, 500, 30000)
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	require.NoError(t, WriteMatrixMarket(packer, s))
	require.NoError(t, packer.Close())
	assert.Equal(t, s, mustRead(t, file.String(), Options{}).Operator())

	_, err := readText(file.String()[:file.Len()-9], Options{})
	assert.ErrorIs(t, err, ErrSyntax)
	_, err = readText(file.String(), Options{MaxBytes: int64(file.Len())})
	assert.ErrorIs(t, err, matrix.ErrTooLarge)
}

func TestLabelsRoundTrip(t *testing.T) {
	a, labels := gaussian(4, 4), []string{`say "hi"`, "a,b;c", "#1", "two\nlines"}
	var file bytes.Buffer
	require.NoError(t, WriteCSV(&file, a, labels, labels))
	data := mustRead(t, file.String(), Options{})
	assert.Equal(t, a, data.Operator())
	assert.Equal(t, labels, data.RowLabels)
	assert.Equal(t, labels, data.ColumnLabels)
	assert.ErrorIs(t, WriteCSV(&file, a, labels[1:], nil), matrix.ErrShape)
}
