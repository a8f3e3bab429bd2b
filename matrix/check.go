package matrix

import (
	"fmt"
	"math"

	"github.com/eigenci/eigenci/internal/kernel"
)

// MaxDenseEntries is the largest number of entries that [CSR.Dense] and the
// file readers allocate for a dense matrix: 8 GiB, or 32768×32768.
const MaxDenseEntries = 1 << 30

// CheckShape reports whether the fields describe a matrix of at least one
// entry that lies within Data. It reads no entry.
func (a Dense) CheckShape() error {
	if err := checkDims(a.Rows, a.Cols); err != nil {
		return err
	}
	if a.Stride < a.Cols {
		return fmt.Errorf("%w: stride %d is less than the %d columns", ErrShape, a.Stride, a.Cols)
	}
	// A division, because the product of two claimed sizes can overflow.
	if len(a.Data) < a.Cols || (len(a.Data)-a.Cols)/a.Stride < a.Rows-1 {
		return fmt.Errorf("%w: %d values cannot hold a %d×%d matrix with stride %d", ErrShape, len(a.Data), a.Rows, a.Cols, a.Stride)
	}
	return nil
}

// Check reports a bad shape, or the first entry that is NaN or infinite.
func (a Dense) Check() error {
	if err := a.CheckShape(); err != nil {
		return err
	}
	for i := range a.Rows {
		if j := firstNotFinite(a.Row(i)); j >= 0 {
			return notFinite(i, j, a.At(i, j))
		}
	}
	return nil
}

// Check reports an empty matrix, or the first entry that is NaN or infinite.
func (s *CSR) Check() error {
	if err := checkDims(s.Dims()); err != nil {
		return err
	}
	if firstNotFinite(s.values) < 0 {
		return nil
	}
	for i := range s.rows {
		cols, values := s.Row(i)
		if k := firstNotFinite(values); k >= 0 {
			return notFinite(i, int(cols[k]), values[k])
		}
	}
	return nil
}

// CheckSquare reports an operator that is empty or not square.
func CheckSquare[T Operator](a T) error {
	rows, cols := a.Dims()
	if err := checkDims(rows, cols); err != nil {
		return err
	}
	if rows != cols {
		return fmt.Errorf("%w: the matrix is %d×%d, but must be square", ErrShape, rows, cols)
	}
	return nil
}

func checkDims(rows, cols int) error {
	switch {
	case rows < 0 || cols < 0:
		return fmt.Errorf("%w: negative size %d×%d", ErrShape, rows, cols)
	case rows == 0 || cols == 0:
		return fmt.Errorf("%w: the size is %d×%d", ErrEmpty, rows, cols)
	}
	return nil
}

// firstNotFinite returns the index of the first NaN or infinity in x, or -1.
func firstNotFinite(x []float64) int {
	if kernel.MaxAbs(x) <= math.MaxFloat64 {
		return -1
	}
	for j, v := range x {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return j
		}
	}
	return -1
}

func notFinite(i, j int, v float64) error {
	return fmt.Errorf("%w: entry (%d, %d) is %v", ErrNotFinite, i, j, v)
}
