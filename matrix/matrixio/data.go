package matrixio

import (
	"math"

	"github.com/eigenci/eigenci/matrix"
)

// Data is what a file holds. Missing entries are NaN.
type Data struct {
	// Format is the kind of file that it came from.
	Format Format
	// RowLabels and ColumnLabels are nil where the file has none. If both
	// hold the same names, the columns have been put in the order of the rows.
	RowLabels, ColumnLabels []string
	// Notes tell, in plain words, what the reader skipped or assumed.
	Notes []string

	dense  matrix.Dense
	sparse *matrix.CSR
}

// Operator returns the matrix as the file stores it: a *matrix.CSR for an edge
// list or Matrix Market coordinates, and otherwise a matrix.Dense.
func (d *Data) Operator() matrix.Operator {
	if d.sparse != nil {
		return d.sparse
	}
	return d.dense
}

// Dense returns the matrix with its zeros written out. The result for a dense
// file shares its storage with d.
func (d *Data) Dense() (matrix.Dense, error) {
	if d.sparse != nil {
		return d.sparse.Dense()
	}
	return d.dense, nil
}

// An order above smallOrder needs an entry for every rowsPerEntry rows, so
// that a few bytes of header cannot claim gigabytes of row offsets.
const (
	smallOrder   = 1 << 22
	rowsPerEntry = 16
)

// maxDenseEntries is lower than the library's limit only on 32-bit machines.
const maxDenseEntries = min(matrix.MaxDenseEntries, math.MaxInt/8)

// maxSparseEntries is the same for the entries that a sparse matrix stores.
const maxSparseEntries = min(math.MaxInt32, math.MaxInt/8)

// checkDenseSize refuses a size that is empty or too large to allocate.
func checkDenseSize(rows, cols int64) error {
	if rows == 0 || cols == 0 {
		return fault(matrix.ErrEmpty, "the size is %d×%d", rows, cols)
	}
	if rows > maxDenseEntries/cols {
		return fault(matrix.ErrTooLarge, "a dense %d×%d matrix is past the limit of %d entries", rows, cols, maxDenseEntries)
	}
	return nil
}

// checkSparseSize is checkDenseSize for a matrix that stores only some entries.
func checkSparseSize(rows, cols, entries int64, opts Options) error {
	order := max(rows, cols)
	switch {
	case opts.NeedDense || rows == 0 || cols == 0:
		return checkDenseSize(rows, cols)
	case order > matrix.MaxSparseOrder:
		return fault(matrix.ErrTooLarge, "%d×%d is past the limit of %d rows or columns", rows, cols, matrix.MaxSparseOrder)
	case entries > maxSparseEntries:
		return fault(matrix.ErrTooLarge, "%d entries are past the limit of %d", entries, maxSparseEntries)
	case order > smallOrder && order/rowsPerEntry > entries:
		return fault(matrix.ErrTooLarge, "%d×%d with only %d entries; past %d rows or columns there must be an entry for every %d",
			rows, cols, entries, smallOrder, rowsPerEntry)
	}
	return nil
}
