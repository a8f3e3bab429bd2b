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
	if err := checkTriplets(rows, cols, i, j, v); err != nil {
		return nil, err
	}
	s := newCSR(rows, cols, len(v))
	for _, row := range i {
		s.start[row+1]++
	}
	next := s.accumulateStarts()
	for k, row := range i {
		s.columns[next[row]], s.values[next[row]] = int32(j[k]), v[k]
		next[row]++
	}
	s.sortAndMergeRows()
	return s, nil
}

func checkTriplets(rows, cols int, i, j []int, v []float64) error {
	if err := checkDims(rows, cols); err != nil {
		return err
	}
	if max(rows, cols) > MaxSparseOrder || len(v) > math.MaxInt32 {
		return fmt.Errorf("%w: %d×%d with %d entries; the limits are %d rows or columns and %d entries",
			ErrTooLarge, rows, cols, len(v), MaxSparseOrder, math.MaxInt32)
	}
	if len(i) != len(v) || len(j) != len(v) {
		return fmt.Errorf("%w: %d row indices, %d column indices and %d values", ErrShape, len(i), len(j), len(v))
	}
	for k := range v {
		if uint(i[k]) >= uint(rows) || uint(j[k]) >= uint(cols) {
			return fmt.Errorf("%w: triplet %d is at (%d, %d), outside a %d×%d matrix", ErrRange, k, i[k], j[k], rows, cols)
		}
	}
	return nil
}

func newCSR(rows, cols, entries int) *CSR {
	return &CSR{rows, cols, pages.Make[int](rows + 1), pages.Make[int32](entries), pages.Make[float64](entries)}
}

// accumulateStarts turns the row lengths in start[1:] into offsets, and
// returns a copy of them to serve as the rows' write positions.
func (s *CSR) accumulateStarts() []int {
	for row := range s.rows {
		s.start[row+1] += s.start[row]
	}
	return slices.Clone(s.start)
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
		slices.Sort(keys)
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
