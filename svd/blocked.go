package svd

import "github.com/eigenci/eigenci/internal/work"

// A span is rows lo to hi−1.
type span struct{ lo, hi int }

// sweepBlocks visits each pair of rows p < q with p in upper and q in lower.
// The two spans are the same, or do not meet.
//
// It is [jacobi.sweep] over blocks of rows that fit in cache. The pairs of
// blocks with one sum of indices share no row, so they run in parallel, and the
// result is that of the plain order.
func (s jacobi) sweepBlocks(job *work.Job, upper, lower span) (total tally) {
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
			tallies[i].add(s.sweepBetween(block(upper, i), block(lower, sum-i)))
		})
	}
	for _, t := range tallies {
		total.add(t)
	}
	return total
}

func (s *jacobi) sweepBetween(upper, lower span) (t tally) {
	if upper == lower {
		return s.sweep(upper.lo, upper.hi)
	}
	for p := upper.lo; p < upper.hi; p++ {
		for q := lower.lo; q < lower.hi; q++ {
			s.orthogonalize(p, q, &t)
		}
	}
	return t
}
