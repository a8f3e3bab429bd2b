package dense

import (
	"slices"

	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Isolate finds an order in which A is upper triangular outside rows and
// columns lo to hi−1. The eigenvalues there need no iteration, and come out exact.
func Isolate(job *work.Job, a matrix.Dense) (origin []int, lo, hi int) {
	n := a.Rows
	origin, hi = Indices(job, n), n
	defer job.Release(job.Mark())
	// The zeros off the diagonal, in each row and column of the part from lo to hi.
	inRow, inCol := work.Scratch[int](job, n), work.Scratch[int](job, n)
	for i := range n {
		row := a.Data[i*a.Stride:][:n]
		if kernel.Nonzeros(row) == float64(n) {
			continue
		}
		for j, x := range row {
			if x == 0 && i != j {
				inRow[i]++
				inCol[j]++
			}
		}
	}
	for at := hi - 1; at >= lo; at-- {
		i := origin[at]
		switch others := hi - lo - 1; others {
		case inRow[i]:
			hi--
			copy(origin[at:hi], origin[at+1:])
			origin[hi] = i
		case inCol[i]:
			copy(origin[lo+1:], origin[lo:at])
			origin[lo] = i
			lo++
		default:
			continue
		}
		for _, j := range origin[lo:hi] {
			if a.Data[j*a.Stride+i] == 0 {
				inRow[j]--
			}
			if a.Data[i*a.Stride+j] == 0 {
				inCol[j]--
			}
		}
		at = hi
	}
	return origin, lo, hi
}

// Permute sets B(i, j) = A(origin[i], origin[j]).
func Permute(b, a matrix.Dense, origin []int) {
	if slices.IsSorted(origin) {
		b.Copy(a)
		return
	}
	for i := range b.Rows {
		to, from := b.Row(i), a.Row(origin[i])
		for j, k := range origin {
			to[j] = from[k]
		}
	}
}

// Unpermute moves entry j of each row to origin[j].
func Unpermute(job *work.Job, rows matrix.Dense, origin []int) {
	if slices.IsSorted(origin) {
		return
	}
	defer job.Release(job.Mark())
	saved := job.Buffer(len(origin))
	for i := range rows.Rows {
		row := rows.Row(i)
		copy(saved, row)
		for j, k := range origin {
			row[k] = saved[j]
		}
	}
}
