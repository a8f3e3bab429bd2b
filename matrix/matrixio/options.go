package matrixio

import (
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// A Format is a kind of file.
type Format string

// The formats that [Read] knows.
const (
	MatrixMarket Format = "mtx"
	NPY          Format = "npy"
	Table        Format = "table"
	EdgeList     Format = "edges"
)

// Labels says where a table has its labels. For an edge list, ColumnLabels
// and NoLabels say whether it has a header.
type Labels string

// The places of a table's labels.
const (
	NoLabels     Labels = "none"
	RowLabels    Labels = "rows"    // in the first column
	ColumnLabels Labels = "columns" // in the first row
	BothLabels   Labels = "both"
)

// A Decimal is the mark before a number's fraction. The other mark may group thousands.
type Decimal string

// The decimal marks.
const (
	DecimalPoint Decimal = "point"
	DecimalComma Decimal = "comma"
)

// DefaultMaxBytes is the default of [Options.MaxBytes]: 16 GiB.
const DefaultMaxBytes = 1 << 34

// Options settle what a file leaves open. With the zero value, the reader
// works everything out from the content or returns [ErrAmbiguous].
type Options struct {
	// Format is the kind of file.
	Format Format
	// Delimiter parts the cells of a table or an edge list. A space stands
	// for any run of spaces and tabs.
	Delimiter byte
	// Decimal is the decimal mark of a table or an edge list.
	Decimal Decimal
	// Labels says where a table has its labels.
	Labels Labels
	// WeightColumn is the column of an edge list, from 1, that holds the weights.
	WeightColumn int
	// NeedDense says that the caller will ask for [Data.Dense], so that a
	// sparse file too large for it is refused before the matrix is built.
	NeedDense bool
	// Decode, if set, turns the bytes of a text file into UTF-8. It runs after
	// gzip is undone, and never on a binary file. Nor does Matrix Market need it,
	// if its banner can be read. The reader keeps the result.
	Decode func([]byte) ([]byte, error)
	// MaxBytes limits the input, after gzip is undone. 0 means [DefaultMaxBytes].
	MaxBytes int64
	// Workers is the number of goroutines that parse. 0 means GOMAXPROCS.
	Workers int
}

// Check reports a field that holds none of its allowed values.
func (o Options) Check() error {
	switch {
	case !slices.Contains([]Format{"", MatrixMarket, NPY, Table, EdgeList}, o.Format):
		return fault(matrix.ErrRange, "Options.Format is %q, but must be mtx, npy, table or edges", o.Format)
	case !slices.Contains([]Labels{"", NoLabels, RowLabels, ColumnLabels, BothLabels}, o.Labels):
		return fault(matrix.ErrRange, "Options.Labels is %q, but must be none, rows, columns or both", o.Labels)
	case !slices.Contains([]Decimal{"", DecimalPoint, DecimalComma}, o.Decimal):
		return fault(matrix.ErrRange, "Options.Decimal is %q, but must be point or comma", o.Decimal)
	case o.Delimiter > '~' || strings.IndexByte("\"\r\n+-.0123456789", o.Delimiter) >= 0:
		return fault(matrix.ErrRange, "Options.Delimiter cannot be %q", o.Delimiter)
	case o.WeightColumn < 0:
		return fault(matrix.ErrRange, "Options.WeightColumn is negative")
	case o.Workers < 0:
		return fault(matrix.ErrRange, "Options.Workers is negative")
	case o.MaxBytes < 0:
		return fault(matrix.ErrRange, "Options.MaxBytes is negative")
	}
	return nil
}

func (o Options) withDefaults() Options {
	if o.MaxBytes == 0 {
		o.MaxBytes = DefaultMaxBytes
	}
	o.MaxBytes = min(o.MaxBytes, math.MaxInt/2)
	if o.Workers == 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	return o
}
