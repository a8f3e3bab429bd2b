// Package dense holds the whole-matrix chores that the solvers share: norms,
// exact scaling and rearranging.
package dense

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Eps is the distance from 1 to the next float64.
const Eps = 0x1p-52

// MaxAbs returns the largest modulus of an entry, or NaN if any is not finite.
func MaxAbs(a matrix.Dense) float64 {
	if a.Stride == a.Cols {
		return kernel.MaxAbs(a.Data[:a.Rows*a.Cols])
	}
	largest := 0.0
	for i := range a.Rows {
		largest = max(largest, kernel.MaxAbs(a.Row(i)))
	}
	return largest
}

// Inspect returns the largest modulus of an entry, or what [matrix.Dense.Check] finds.
func Inspect(a matrix.Dense) (largest float64, err error) {
	if err := a.CheckShape(); err != nil {
		return 0, err
	}
	if largest = MaxAbs(a); math.IsNaN(largest) {
		return 0, a.Check()
	}
	return largest, nil
}

// InspectSquare is [Inspect] for a matrix that must be square.
func InspectSquare(a matrix.Dense) (largest float64, err error) {
	if err := matrix.CheckSquare(a); err != nil {
		return 0, err
	}
	return Inspect(a)
}

// Exponent returns the e for which x/2^e lies in [½, 1), or 0 for zero.
func Exponent(x float64) int {
	_, exp := math.Frexp(x)
	return exp
}

// SafeExponent returns the power of two to divide by, so that a matrix with
// this largest entry is of a size at which products neither overflow nor
// underflow. For most matrices it is 0.
func SafeExponent(largest float64) int {
	if largest > 0x1p-40 && largest < 0x1p40 {
		return 0
	}
	return Exponent(largest)
}

// Ldexp multiplies A by 2^exp.
func Ldexp(a matrix.Dense, exp int) {
	for i := 0; i < a.Rows && exp != 0; i++ {
		kernel.Ldexp(a.Row(i), exp, a.Row(i))
	}
}

// Unscale multiplies a result by 2^exp, and reports whether it still fits in float64.
func Unscale(a matrix.Dense, exp int, what string) error {
	if Ldexp(a, exp); exp > 0 && math.IsNaN(MaxAbs(a)) {
		return Overflow(what)
	}
	return nil
}

// Overflow returns the error for a result that is too large.
func Overflow(what string) error {
	return fmt.Errorf("%w: %s exceeds 1.8e308; scale the matrix down", matrix.ErrOverflow, what)
}

// Vector views x as a matrix of one row.
func Vector(x []float64) matrix.Dense {
	return matrix.Dense{Rows: 1, Cols: len(x), Data: x, Stride: len(x)}
}

// Cols views the columns of A from lo up to hi.
func Cols(a matrix.Dense, lo, hi int) matrix.Dense { return a.View(0, lo, a.Rows, hi-lo) }

// Rows views the rows of A from lo up to hi.
func Rows(a matrix.Dense, lo, hi int) matrix.Dense { return a.View(lo, 0, hi-lo, a.Cols) }

// Norms returns ‖A‖_F and the largest norm of a row. ‖A‖₂ lies between them.
// The squares of the entries must not overflow.
func Norms(a matrix.Dense) (frobenius, longestRow float64) {
	for i := range a.Rows {
		squares := kernel.Dot(a.Row(i), a.Row(i))
		frobenius, longestRow = frobenius+squares, max(longestRow, squares)
	}
	return math.Sqrt(frobenius), math.Sqrt(longestRow)
}

// IsSymmetric reports whether the square matrix A equals its transpose exactly.
func IsSymmetric(a matrix.Dense) bool {
	for i := range a.Rows {
		for j, x := range a.Row(i)[:i] {
			if x != a.At(j, i) {
				return false
			}
		}
	}
	return true
}

// SwapRows exchanges two rows.
func SwapRows(a matrix.Dense, i, k int) {
	x, y := a.Row(i), a.Row(k)
	for j := range x {
		x[j], y[j] = y[j], x[j]
	}
}

// Transpose transposes a square matrix in place.
func Transpose(job *work.Job, a matrix.Dense) {
	const tile = 64
	defer job.Release(job.Mark())
	saved := job.BufferMatrix(min(tile, a.Rows), min(tile, a.Rows))
	for i := 0; i < a.Rows; i += tile {
		for j := i; j < a.Rows; j += tile {
			rows, cols := min(tile, a.Rows-i), min(tile, a.Rows-j)
			upper, lower, turned := a.View(i, j, rows, cols), a.View(j, i, cols, rows), saved.View(0, 0, cols, rows)
			turned.CopyTransposed(upper)
			if j > i {
				upper.CopyTransposed(lower)
			}
			lower.Copy(turned)
		}
	}
}

// Flip reflects a square matrix in its antidiagonal: A becomes J·Aᵀ·J, where J
// reverses order. That keeps a matrix upper triangular or Hessenberg, and
// turns its left eigenvectors into reversed right ones.
func Flip(job *work.Job, a matrix.Dense) {
	Transpose(job, a)
	ReverseRows(a)
	for i := range a.Rows {
		slices.Reverse(a.Row(i))
	}
}

// ReverseRows puts the rows in the opposite order.
func ReverseRows(a matrix.Dense) {
	for i := range a.Rows / 2 {
		SwapRows(a, i, a.Rows-1-i)
	}
}

// Indices returns 0, 1, …, n−1 in scratch memory.
func Indices(job *work.Job, n int) []int {
	indices := work.Scratch[int](job, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// FallingOrder returns the indices of x from its largest entry to its smallest, in scratch memory.
func FallingOrder(job *work.Job, x []float64) []int {
	order := Indices(job, len(x))
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(x[j], x[i]), i-j) })
	return order
}

// Stack returns the rows of all the parts, one under another, in scratch memory.
func Stack(job *work.Job, parts ...matrix.Dense) matrix.Dense {
	rows := 0
	for _, part := range parts {
		rows += part.Rows
	}
	all := job.BufferMatrix(rows, parts[0].Cols)
	rows = 0
	for _, part := range parts {
		Rows(all, rows, rows+part.Rows).Copy(part)
		rows += part.Rows
	}
	return all
}
