package matrix

import (
	"fmt"

	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/pages"
)

// Dense is a row-major view of a matrix: entry (i, j) is Data[i*Stride+j].
// Copying a Dense copies the view, not the entries.
//
// The fields are those of gonum's blas64.General, so
// matrix.Dense(g.RawMatrix()) converts a gonum matrix with no copy.
//
// The methods index as slices do, and panic on an index out of range. The
// solvers never panic: they call [Dense.Check] first.
type Dense struct {
	Rows, Cols int
	Data       []float64
	Stride     int
}

// NewDense returns a rows×cols matrix of zeros.
func NewDense(rows, cols int) Dense {
	return Dense{Rows: rows, Cols: cols, Data: pages.Make[float64](rows * cols), Stride: cols}
}

// Identity returns the n×n identity matrix.
func Identity(n int) Dense {
	a := NewDense(n, n)
	a.SetIdentity()
	return a
}

// FromRows copies rows of equal length into a new matrix.
func FromRows(rows [][]float64) (Dense, error) {
	if len(rows) == 0 || len(rows[0]) == 0 {
		return Dense{}, ErrEmpty
	}
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return Dense{}, fmt.Errorf("%w: row %d has %d entries, but row 0 has %d", ErrShape, i, len(row), len(rows[0]))
		}
	}
	a := NewDense(len(rows), len(rows[0]))
	for i, row := range rows {
		copy(a.Row(i), row)
	}
	return a, nil
}

// Dims returns the numbers of rows and columns.
func (a Dense) Dims() (rows, cols int) { return a.Rows, a.Cols }

// At returns entry (i, j).
func (a Dense) At(i, j int) float64 { return a.Data[i*a.Stride+j] }

// Set sets entry (i, j) to v.
func (a Dense) Set(i, j int, v float64) { a.Data[i*a.Stride+j] = v }

// Row returns row i, sharing its storage.
func (a Dense) Row(i int) []float64 { return a.Data[i*a.Stride:][:a.Cols] }

// Col returns a copy of column j.
func (a Dense) Col(j int) []float64 {
	col := make([]float64, a.Rows)
	for i := range col {
		col[i] = a.At(i, j)
	}
	return col
}

// View returns the rows×cols block whose first entry is (i, j), sharing its storage.
func (a Dense) View(i, j, rows, cols int) Dense {
	if rows == 0 || cols == 0 {
		return Dense{Rows: rows, Cols: cols}
	}
	return Dense{Rows: rows, Cols: cols, Data: a.Data[i*a.Stride+j:], Stride: a.Stride}
}

// Clone returns a copy with no padding between its rows.
func (a Dense) Clone() Dense {
	c := NewDense(a.Rows, a.Cols)
	c.Copy(a)
	return c
}

// Transposed returns a copy of Aᵀ.
func (a Dense) Transposed() Dense {
	t := NewDense(a.Cols, a.Rows)
	t.CopyTransposed(a)
	return t
}

// Copy overwrites a with src, which has the same shape. They must not overlap.
func (a Dense) Copy(src Dense) {
	kernel.CopyBlock(a.Rows, a.Cols, a.Data, a.Stride, src.Data, src.Stride)
}

// CopyTransposed overwrites a with the transpose of src. They must not overlap.
func (a Dense) CopyTransposed(src Dense) {
	kernel.Transpose(src.Rows, src.Cols, a.Data, a.Stride, src.Data, src.Stride)
}

// SetZero sets every entry to zero.
func (a Dense) SetZero() {
	for i := range a.Rows {
		clear(a.Row(i))
	}
}

// SetIdentity puts ones on the diagonal and zeros elsewhere.
func (a Dense) SetIdentity() {
	a.SetZero()
	for i := range min(a.Rows, a.Cols) {
		a.Set(i, i, 1)
	}
}

// Apply sets dst = A·x.
func (a Dense) Apply(dst, x []float64) {
	kernel.MatVec(dst[:a.Rows], a.Data, a.Stride, x[:a.Cols])
}

// ApplyTranspose sets dst = Aᵀ·x.
func (a Dense) ApplyTranspose(dst, x []float64) {
	clear(dst[:a.Cols])
	kernel.AddVecMat(dst[:a.Cols], x[:a.Rows], a.Data, a.Stride)
}
