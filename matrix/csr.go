package matrix

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/pages"
)

// MaxSparseOrder is the largest number of rows or columns of a [CSR] matrix.
const MaxSparseOrder = 1 << 28

// CSR is a sparse matrix in compressed sparse row form. It never changes once
// built, so goroutines can share it.
type CSR struct {
	rows, cols int
	start      []int   // row i is at [start[i], start[i+1]) of the two slices below
	columns    []int32 // rising within each row
	values     []float64
}

// FromTriplets returns the rows×cols matrix with v[k] at (i[k], j[k]), counting
// from 0. Duplicates add, and a zero that is given stays a stored entry.
func FromTriplets(rows, cols int, i, j []int, v []float64) (*CSR, error) {
	s, ordered, err := countTriplets(rows, cols, i, j, v)
	if err != nil {
		return nil, err
	}
	placeTriplets(s, i, j, v)
	if !ordered {
		s.sortAndMergeRows()
	}
	return s, nil
}

// AdoptTriplets is [FromTriplets] for a caller that has no more use for j and
// v, and must not change them afterwards. If the triplets come by rising row
// and column, these become the matrix's own arrays, and nothing is copied.
func AdoptTriplets(rows, cols int, i, j []int32, v []float64) (*CSR, error) {
	s, ordered, err := countTriplets(rows, cols, i, j, v)
	if err != nil {
		return nil, err
	}
	if ordered {
		s.columns, s.values = j, v
		return s, nil
	}
	placeTriplets(s, i, j, v)
	s.sortAndMergeRows()
	return s, nil
}

// countTriplets checks the triplets, and returns a matrix that has only its
// row offsets. They are ordered if they rise by row and column, with no duplicates.
func countTriplets[I int | int32](rows, cols int, i, j []I, v []float64) (s *CSR, ordered bool, err error) {
	if err := checkTripletSizes(rows, cols, len(i), len(j), len(v)); err != nil {
		return nil, false, err
	}
	start := pages.Make[int](rows + 1)
	last, steps := int64(-1), int64(0) // steps turns negative once a place fails to rise
	for k, row := range i {
		if uint(row) >= uint(rows) || uint(j[k]) >= uint(cols) {
			return nil, false, fmt.Errorf("%w: triplet %d is at (%d, %d), outside a %d×%d matrix", ErrRange, k, row, j[k], rows, cols)
		}
		start[row+1]++
		place := int64(row)<<32 | int64(j[k])
		last, steps = place, steps|(place-last-1)
	}
	for row := range rows {
		start[row+1] += start[row]
	}
	return &CSR{rows: rows, cols: cols, start: start}, steps >= 0, nil
}

func checkTripletSizes(rows, cols, rowIndices, columnIndices, values int) error {
	if err := checkDims(rows, cols); err != nil {
		return err
	}
	if max(rows, cols) > MaxSparseOrder || values > math.MaxInt32 {
		return fmt.Errorf("%w: %d×%d with %d entries; the limits are %d rows or columns and %d entries",
			ErrTooLarge, rows, cols, values, MaxSparseOrder, math.MaxInt32)
	}
	if rowIndices != values || columnIndices != values {
		return fmt.Errorf("%w: %d row indices, %d column indices and %d values", ErrShape, rowIndices, columnIndices, values)
	}
	return nil
}

// placeTriplets copies the counted triplets into their rows, in the order given.
// Each row's offset serves as its write position, and so ends up as the next row's.
func placeTriplets[I int | int32](s *CSR, i, j []I, v []float64) {
	start, columns, values := s.start, pages.Make[int32](len(v)), pages.Make[float64](len(v))
	for k, row := range i {
		at := start[row]
		columns[at], values[at], start[row] = int32(j[k]), v[k], at+1
	}
	copy(start[1:], start)
	start[0], s.columns, s.values = 0, columns, values
}

func newCSR(rows, cols, entries int) *CSR {
	return &CSR{rows, cols, pages.Make[int](rows + 1), pages.Make[int32](entries), pages.Make[float64](entries)}
}

// sortAndMergeRows sorts each row by column and adds up duplicates, in the
// order in which they were given.
func (s *CSR) sortAndMergeRows() {
	var keys []uint64 // column, then position in the row
	var values []float64
	end := 0
	for row := range s.rows {
		rowColumns, rowValues := s.Row(row)
		keys, values = keys[:0], append(values[:0], rowValues...)
		for k, column := range rowColumns {
			keys = append(keys, uint64(column)<<32|uint64(k))
		}
		if !slices.IsSorted(rowColumns) {
			slices.Sort(keys)
		}
		s.start[row] = end
		for _, key := range keys {
			column, value := int32(key>>32), values[uint32(key)]
			if end > s.start[row] && s.columns[end-1] == column {
				s.values[end-1] += value
				continue
			}
			s.columns[end], s.values[end] = column, value
			end++
		}
	}
	s.start[s.rows] = end
	s.columns, s.values = s.columns[:end], s.values[:end]
}

// Dims returns the numbers of rows and columns.
func (s *CSR) Dims() (rows, cols int) {
	if s == nil {
		return 0, 0
	}
	return s.rows, s.cols
}

// NNZ returns the number of stored entries.
func (s *CSR) NNZ() int { return len(s.values) }

// Row returns the rising column indices and the values stored in row i. The
// slices are the matrix's own: do not change them.
func (s *CSR) Row(i int) (columns []int32, values []float64) {
	lo, hi := s.start[i], s.start[i+1]
	return s.columns[lo:hi], s.values[lo:hi]
}

// Raw returns the matrix's own arrays, which must not be changed. Row i is at
// start[i] up to start[i+1] of the other two.
func (s *CSR) Raw() (start []int, columns []int32, values []float64) {
	return s.start, s.columns, s.values
}

// At returns entry (i, j), by a binary search of row i.
func (s *CSR) At(i, j int) float64 {
	columns, values := s.Row(i)
	if k, found := slices.BinarySearch(columns, int32(j)); found {
		return values[k]
	}
	return 0
}

// Map returns the matrix that stores f(i, j, v) wherever s stores v.
func (s *CSR) Map(f func(i, j int, v float64) float64) *CSR {
	t := *s
	t.values = pages.Make[float64](len(s.values))
	for i := range s.rows {
		for k := s.start[i]; k < s.start[i+1]; k++ {
			t.values[k] = f(i, int(s.columns[k]), s.values[k])
		}
	}
	return &t
}

// Dense returns the matrix with its zeros written out. It refuses one of more
// than [MaxDenseEntries] entries.
func (s *CSR) Dense() (Dense, error) {
	if err := checkDims(s.Dims()); err != nil {
		return Dense{}, err
	}
	if s.rows > MaxDenseEntries/s.cols {
		return Dense{}, fmt.Errorf("%w: a dense %d×%d matrix is past the limit of %d entries", ErrTooLarge, s.rows, s.cols, MaxDenseEntries)
	}
	a := NewDense(s.rows, s.cols)
	for i := range s.rows {
		columns, values := s.Row(i)
		for k, j := range columns {
			a.Set(i, int(j), values[k])
		}
	}
	return a, nil
}
