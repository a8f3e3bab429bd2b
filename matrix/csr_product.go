package matrix

import (
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/pages"
	"github.com/eigenci/eigenci/internal/pool"
)

// entriesPerTask is enough work to pay for starting a goroutine.
const entriesPerTask = 1 << 17

// share runs task on ranges that cover 0 to n, as many as the entries justify up to most.
// The ranges do not depend on the number of processors.
func (s *CSR) share(n, most int, task func(part, lo, hi int)) (parts int) {
	parts = min(most, 1+s.NNZ()/entriesPerTask)
	size := (n + parts - 1) / parts
	var team pool.Team
	team.Resize(0)
	defer team.Stop()
	team.Run(parts, func(_, part int) { task(part, min(n, part*size), min(n, (part+1)*size)) })
	return parts
}

// Apply sets dst = A·x, on several goroutines if A is large.
func (s *CSR) Apply(dst, x []float64) {
	x = x[:s.cols]
	s.share(s.rows, 256, func(_, lo, hi int) {
		for rows := max(1, int(float64(s.rows)/float64(1+s.NNZ()/entriesPerTask))); lo < hi; lo += rows {
			end := min(hi, lo+rows)
			kernel.Sparse{Start: s.start[lo : end+1], Columns: s.columns, Values: s.values}.Multiply(dst[lo:end], x, 1)
		}
	})
}

// ApplyTranspose sets dst = Aᵀ·x, on several goroutines if A is large. For
// many products, [CSR.Transposed] and then Apply is faster.
func (s *CSR) ApplyTranspose(dst, x []float64) {
	sums := [4][]float64{dst[:s.cols]}
	clear(sums[0])
	parts := s.share(s.rows, len(sums), func(part, lo, hi int) {
		if part > 0 {
			sums[part] = make([]float64, s.cols)
		}
		for i, sum := lo, sums[part]; i < hi; i++ {
			columns, values := s.Row(i)
			for k, j := range columns {
				sum[j] += values[k] * x[i]
			}
		}
	})
	for _, sum := range sums[1:parts] {
		kernel.Axpy(dst, 1, sum)
	}
}

// Transposed returns Aᵀ.
//
// Writing each entry straight to its place would miss the cache every time. So
// entries go first to the band of rows of Aᵀ where they belong, in order, and
// then each band, which fits in cache, is sorted by itself.
func (s *CSR) Transposed() *CSR {
	const parts = 8
	t := newCSR(s.cols, s.rows, s.NNZ())
	shift := 0
	for shift < 16 && s.cols>>shift > 256 {
		shift++
	}
	bands := s.cols>>shift + 1

	next := make([]int, parts*bands) // by part of A, then by band
	s.share(s.rows, parts, func(part, lo, hi int) {
		counts := next[part*bands:]
		for _, j := range s.columns[s.start[lo]:s.start[hi]] {
			counts[j>>shift]++
		}
	})
	bandStart := make([]int, bands+1)
	for band := range bands {
		at := bandStart[band]
		for k := band; k < len(next); k += bands {
			next[k], at = at, at+next[k]
		}
		bandStart[band+1] = at
	}

	rowInBand := pages.Make[uint16](s.NNZ())
	s.share(s.rows, parts, func(part, lo, hi int) {
		places := next[part*bands:]
		for i := lo; i < hi; i++ {
			columns, values := s.Row(i)
			for k, j := range columns {
				at := places[j>>shift]
				t.columns[at], t.values[at], rowInBand[at] = int32(i), values[k], uint16(j&(1<<shift-1))
				places[j>>shift]++
			}
		}
	})
	s.share(bands, parts, func(_, lo, hi int) {
		var spare CSR
		for band := lo; band < hi; band++ {
			first, at := band<<shift, bandStart[band]
			t.sortBand(first, min(t.rows, first+1<<shift), at, rowInBand[at:bandStart[band+1]], &spare)
		}
	})
	return t
}

// sortBand puts in order the entries from at on, which belong to the given rows, counted from first.
func (s *CSR) sortBand(first, end, at int, rows []uint16, spare *CSR) {
	spare.columns = append(spare.columns[:0], s.columns[at:at+len(rows)]...)
	spare.values = append(spare.values[:0], s.values[at:at+len(rows)]...)
	// Each row's end stands for its start, until the entries have moved it along.
	next := s.start[first+1 : end+1]
	for _, row := range rows {
		next[row]++
	}
	for row, count := range next {
		next[row], at = at, at+count
	}
	for k, row := range rows {
		s.columns[next[row]], s.values[next[row]] = spare.columns[k], spare.values[k]
		next[row]++
	}
}
