package infer

import (
	"cmp"
	"fmt"
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/matrix"
)

// FromTwoSamples joins two independent symmetric samples of one matrix into a
// matrix whose entries are independent, as in Section 2 of the paper: the first
// above the diagonal, the second below it, and their mean on it.
func FromTwoSamples(first, second matrix.Dense) (matrix.Dense, error) {
	for _, sample := range []matrix.Dense{first, second} {
		if err := cmp.Or(matrix.CheckSquare(sample), sample.CheckShape()); err != nil {
			return matrix.Dense{}, err
		}
		if err := checkSymmetric(sample, "a matrix from two samples"); err != nil {
			return matrix.Dense{}, err
		}
	}
	if first.Rows != second.Rows {
		return matrix.Dense{}, fmt.Errorf("%w: the samples are of orders %d and %d", matrix.ErrShape, first.Rows, second.Rows)
	}
	joined := first.Clone()
	for i := range joined.Rows {
		copy(joined.Row(i)[:i], second.Row(i))
		joined.Set(i, i, first.At(i, i)/2+second.At(i, i)/2)
	}
	return joined, nil
}

// checkSymmetric allows for rounding in how the matrix was made, and takes NaN as equal to NaN.
func checkSymmetric(a matrix.Dense, purpose string) error {
	typical := 0.0
	for i := range a.Rows {
		if largest := kernel.MaxAbs(a.Row(i)); largest > typical {
			typical = largest
		}
	}
	for i := range a.Rows {
		for j, x := range a.Row(i)[:i] {
			if y := a.At(j, i); math.Abs(x-y) > 16*dense.Eps*max(typical, math.Abs(x)) || math.IsNaN(x) != math.IsNaN(y) {
				return fmt.Errorf("%w: %s needs a symmetric matrix, but entries (%d, %d) and (%d, %d) differ", matrix.ErrShape, purpose, i, j, j, i)
			}
		}
	}
	return nil
}
