package infer

import (
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A lowRank is the matrix Lᵀ·R.
type lowRank struct {
	l, r      matrix.Dense
	symmetric bool
}

// diagonal writes that of the matrix to dst, and returns it.
func (p lowRank) diagonal(dst []float64) []float64 {
	var buffer [512]float64
	for lo := 0; lo < len(dst); lo += len(buffer) {
		sum := dst[lo:min(len(dst), lo+len(buffer))]
		clear(sum)
		for k := range p.l.Rows {
			kernel.Multiply(buffer[:], p.l.Row(k)[lo:lo+len(sum)], p.r.Row(k)[lo:])
			kernel.Axpy(sum, 1, buffer[:len(sum)])
		}
	}
	return dst
}

func (p lowRank) part(at span) lowRank { return lowRank{at.of(p.l), at.of(p.r), p.symmetric} }

func (p lowRank) transposed() lowRank { return lowRank{p.r, p.l, p.symmetric} }

// multiplySquares serves a request with a mix of P∘P, its transpose and P∘Pᵀ, less its diagonal.
func (p lowRank) multiplySquares(job *work.Job, x mix, r krylov.Request) {
	total := x.s + x.st + x.c
	eachSpan(job, p.l.Cols, func(job *work.Job, _ int, spans []span) {
		for _, at := range spans {
			mark := job.Mark()
			square := p.part(at).diagonal(job.Buffer(at.len()))
			kernel.Quadratic(square, square, square, -total, 0, 0)
			at.of(r.Out).Copy(timesRow(job, at.of(r.In), square))
			job.Release(mark)
		}
	})
	if p.symmetric {
		addHadamard(job, total, p, p, r)
		return
	}
	addHadamard(job, x.s, p, p, r)
	addHadamard(job, x.st, p.transposed(), p.transposed(), r)
	addHadamard(job, x.c, p, p.transposed(), r)
}

// addHadamard adds weight·(P∘Q)·x to the output for each x of a request. P∘Q is
// of low rank too: its factors are the products of a factor of P with one of Q.
func addHadamard(job *work.Job, weight float64, p, q lowRank, r krylov.Request) {
	if weight == 0 || p.l.Rows == 0 {
		return
	}
	defer job.Release(job.Mark())
	n, coefficients := p.l.Cols, job.BufferMatrix(r.In.Rows, p.l.Rows*q.l.Rows)
	sums := dense.NewPartials(job, spanParts(n), coefficients.Rows, coefficients.Cols)
	eachSpan(job, n, func(job *work.Job, part int, spans []span) {
		sum, piece := sums.Start(part), job.BufferMatrix(coefficients.Dims())
		for _, at := range spans {
			mark := job.Mark()
			dense.Dots(piece, at.of(r.In), allProducts(job, at.of(p.r), at.of(q.r)))
			dense.Add(sum, 1, piece)
			job.Release(mark)
		}
	})
	sums.Total(coefficients)
	eachSpan(job, n, func(job *work.Job, _ int, spans []span) {
		for _, at := range spans {
			mark := job.Mark()
			gemm.MulAdd(job, at.of(r.Out), weight, gemm.N(coefficients), gemm.N(allProducts(job, at.of(p.l), at.of(q.l))))
			job.Release(mark)
		}
	})
}

// allProducts returns each row of A times each row of B, entry by entry, in scratch memory.
func allProducts(job *work.Job, a, b matrix.Dense) matrix.Dense {
	all := job.BufferMatrix(a.Rows*b.Rows, a.Cols)
	for k := range all.Rows {
		kernel.Multiply(all.Row(k), a.Row(k/b.Rows), b.Row(k%b.Rows))
	}
	return all
}

// spanLength is short enough for many vectors of that length to stay in cache.
const spanLength = 1 << 11

func spanParts(n int) int { return min(16, 1+n/spanLength) }

// eachSpan cuts 0 to n into spans, and runs task on the spans of each part.
func eachSpan(job *work.Job, n int, task func(job *work.Job, part int, spans []span)) {
	var spans []span
	for lo := 0; lo < n; lo += spanLength {
		spans = append(spans, span{lo, min(n, lo+spanLength)})
	}
	parts := spanParts(n)
	job.Parallel(parts, func(job *work.Job, part int) {
		task(job, part, spans[part*len(spans)/parts:(part+1)*len(spans)/parts])
	})
}
