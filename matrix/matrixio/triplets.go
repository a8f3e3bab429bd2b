package matrixio

import (
	"github.com/eigenci/eigenci/internal/pages"
	"github.com/eigenci/eigenci/matrix"
)

// triplets are entries in the order of the file, with indices from 0.
type triplets struct {
	i, j   []int32
	values []float64
}

func makeTriplets(n int) triplets {
	return triplets{pages.Make[int32](n), pages.Make[int32](n), pages.Make[float64](n)}
}

// clear empties t and keeps its storage.
func (t *triplets) clear() { t.i, t.j, t.values = t.i[:0], t.j[:0], t.values[:0] }

func (t *triplets) extend(more triplets) {
	t.i, t.j, t.values = append(t.i, more.i...), append(t.j, more.j...), append(t.values, more.values...)
}

// sparse returns the matrix, which takes over the storage of t.
func (t triplets) sparse(rows, cols int) (*matrix.CSR, error) {
	return matrix.AdoptTriplets(rows, cols, t.i, t.j, t.values)
}
