package svd

import (
	"math"

	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A span is rows lo to hi−1.
type span struct{ lo, hi int }

// sweepScreened first finds all the cosines by one matrix product, and then
// visits only the pairs that were not orthogonal. If the sweep's rotations are
// large enough to spoil the others, its tally calls for another.
func (s jacobi) sweepScreened(job *work.Job) tally {
	defer job.Release(job.Mark())
	n := s.x.Rows
	cosines, inverses := job.BufferMatrix(n, n), job.Buffer(n)
	gemm.Gram(job, cosines, s.x)
	for i, norm := range s.norms {
		inverses[i] = 1 / max(norm, 1/drift)
	}
	for i := range n {
		kernel.Multiply(cosines.Row(i), cosines.Row(i), inverses)
		kernel.Scale(cosines.Row(i), inverses[i], cosines.Row(i))
	}
	return s.sweepBlocks(job, span{0, n}, span{0, n}, cosines)
}

// sweepBlocks visits each pair of rows p < q with p in upper and q in lower.
// The two spans are the same, or do not meet. cosines may be empty.
//
// It is [jacobi.sweep] over blocks of rows that fit in cache. The pairs of
// blocks with one sum of indices share no row, so they run in parallel, and the
// result is that of the plain order.
func (s jacobi) sweepBlocks(job *work.Job, upper, lower span, cosines matrix.Dense) (total tally) {
	const cacheWords = 1 << 15
	size := min(job.JacobiBlock, max(8, cacheWords/s.x.Cols))
	block := func(rows span, i int) span { return span{rows.lo + i*size, min(rows.hi, rows.lo+(i+1)*size)} }
	uppers, lowers := (upper.hi-upper.lo+size-1)/size, (lower.hi-lower.lo+size-1)/size

	tallies := make([]tally, uppers)
	for sum := 0; sum < uppers+lowers-1; sum++ {
		first, end := max(0, sum-lowers+1), min(uppers, sum+1)
		if upper == lower {
			end = sum/2 + 1
		}
		job.Parallel(end-first, func(_ *work.Job, k int) {
			i := first + k
			tallies[i].add(s.sweepBetween(block(upper, i), block(lower, sum-i), cosines))
		})
	}
	for _, t := range tallies {
		total.add(t)
	}
	return total
}

func (s *jacobi) sweepBetween(upper, lower span, cosines matrix.Dense) (t tally) {
	for p := upper.lo; p < upper.hi; p++ {
		for q := max(lower.lo, p+1); q < lower.hi; q++ {
			if cosines.Rows == 0 || math.Abs(cosines.Data[p*cosines.Stride+q]) > s.tolerance {
				s.orthogonalize(p, q, &t)
			}
		}
	}
	return t
}
