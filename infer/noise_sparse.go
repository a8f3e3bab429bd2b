package infer

import (
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

type sparseStorage struct{ *krylov.Sparse }

func (m sparseStorage) maxAbs(*work.Job) float64 {
	_, _, values := m.Raw()
	return kernel.MaxAbs(values)
}

func (m sparseStorage) mapped(f func(i, j int, x float64) float64) storage {
	return sparseStorage{&krylov.Sparse{CSR: m.Map(f)}}
}

// multiplyNoise splits each mix in three. With P the low-rank fit,
//
//	S = P∘P  + S₁,          S₁ = M∘(M − 2P),
//	C = P∘Pᵀ + C₁ + C₁ᵀ,    C₁ = M∘(Mᵀ/2 − Pᵀ),
//
// so one part has rank r², one the pattern of M, and one the pattern of Mᵀ.
func (m sparseStorage) multiplyNoise(job *work.Job, fit lowRank, products []noiseProduct) {
	var own, turned []mixedRequest
	for _, p := range products {
		for side, x := range [...]mix{p.mix, p.mix.transposed()} {
			r := p.requests()[side]
			if r.In.Rows == 0 {
				continue
			}
			fit.multiplySquares(job, x, r)
			if x.s != 0 || x.c != 0 {
				own = append(own, mixedRequest{r, x.s, x.c})
			}
			if x.st != 0 || x.c != 0 {
				turned = append(turned, mixedRequest{r, x.st, x.c})
			}
		}
	}
	pattern{m.CSR, m.Transpose(), fit}.add(job, own)
	pattern{m.Transpose(), m.CSR, lowRank{fit.r, fit.l, fit.symmetric}}.add(job, turned)
}

// multiplySquares serves a request with the mix of P∘P and P∘Pᵀ, less its diagonal.
// For each vector x it needs only r×r matrices such as R·diag(x)·Rᵀ.
func (p lowRank) multiplySquares(job *work.Job, x mix, r krylov.Request) {
	const chunk = 1 << 11
	defer job.Release(job.Mark())
	rank, n := p.l.Dims()
	// A term is weight·(aᵀ·b)∘(cᵀ·d), applied as Σₖₘ (aₖ∘cₘ)·((bₖ∘dₘ)ᵀx).
	type term struct {
		weight     float64
		a, b, c, d matrix.Dense
	}
	terms := []term{{x.s + x.st + x.c, p.l, p.r, p.l, p.r}}
	if !p.symmetric {
		terms = []term{{x.s, p.l, p.r, p.l, p.r}, {x.st, p.r, p.l, p.r, p.l}, {x.c, p.l, p.r, p.r, p.l}}
	}
	pairs := func(job *work.Job, a, c matrix.Dense, at span) matrix.Dense {
		all := job.BufferMatrix(rank*rank, at.len())
		for k := range all.Rows {
			kernel.Multiply(all.Row(k), at.of(a).Row(k/rank), at.of(c).Row(k%rank))
		}
		return all
	}
	size := chunk * (1 + n/(16*chunk))
	chunks := func(task func(job *work.Job, part int, at span)) {
		job.Ranges(n, size, func(job *work.Job, first, end int) {
			for lo := first; lo < end; lo += chunk {
				mark := job.Mark()
				task(job, first/size, span{lo, min(end, lo+chunk)})
				job.Release(mark)
			}
		})
	}
	diagonal := p.diagonal()
	chunks(func(job *work.Job, _ int, at span) {
		square := job.Buffer(at.len())
		kernel.Quadratic(square, diagonal[at.lo:at.hi], diagonal[at.lo:at.hi], -(x.s + x.st + x.c), 0, 0)
		at.of(r.Out).Copy(timesRow(job, at.of(r.In), square))
	})
	for _, t := range terms {
		if t.weight == 0 || rank == 0 {
			continue
		}
		count := r.In.Rows
		sums := job.Matrix((n+size-1)/size*count, rank*rank)
		chunks(func(job *work.Job, part int, at span) {
			piece := job.BufferMatrix(count, rank*rank)
			dense.Dots(piece, at.of(r.In), pairs(job, t.b, t.d, at))
			dense.Add(dense.Rows(sums, part*count, (part+1)*count), 1, piece)
		})
		total := dense.Rows(sums, 0, count)
		for lo := count; lo < sums.Rows; lo += count {
			dense.Add(total, 1, dense.Rows(sums, lo, lo+count))
		}
		chunks(func(job *work.Job, _ int, at span) {
			gemm.MulAdd(job, at.of(r.Out), t.weight, gemm.N(total), gemm.N(pairs(job, t.a, t.c, at)))
		})
	}
}

// A mixedRequest asks to add the product with s·S₁ + c·C₁.
type mixedRequest struct {
	krylov.Request
	s, c float64
}

// A pattern is the stored entries of M, or of Mᵀ with the fit transposed to match.
type pattern struct {
	m, mirror *matrix.CSR
	fit       lowRank
}

// add works out the entries of S₁ and C₁ for a few rows at a time, and uses them for all the requests.
func (p pattern) add(job *work.Job, requests []mixedRequest) {
	if len(requests) == 0 {
		return
	}
	defer job.Release(job.Mark())
	groups, paired := make([][]krylov.Group, len(requests)), false
	for k, r := range requests {
		groups[k], paired = krylov.Interleave(job, r.In), paired || r.c != 0
	}
	direct, mirrored := krylov.Interleave(job, p.fit.r), []krylov.Group(nil)
	if paired && !p.fit.symmetric {
		mirrored = krylov.Interleave(job, p.fit.l)
	}
	krylov.EachChunk(job, p.m, func(job *work.Job, chunk krylov.Chunk) {
		fitted, count := chunk.Sample(job, p.fit.l, direct), len(chunk.Values)
		opposite, s1, c1 := fitted, job.Buffer(count), work.Scratch[float64](job, count)
		kernel.Quadratic(s1, chunk.Values, fitted, 1, 0, -2)
		if mirrored != nil {
			opposite = chunk.Sample(job, p.fit.r, mirrored)
		}
		if paired {
			p.halfMirror(chunk, c1)
			kernel.Axpy(c1, -1, opposite)
			kernel.Multiply(c1, c1, chunk.Values)
		}
		chunk.ClearDiagonal(s1, c1)
		chunk.Values = fitted // which is no longer needed
		for k, r := range requests {
			kernel.Scale(chunk.Values, r.s, s1)
			kernel.Axpy(chunk.Values, r.c, c1)
			chunk.Multiply(job, groups[k], r.Out, true)
		}
	})
}

// halfMirror puts Mⱼᵢ/2 at each stored (i, j) that has a mirror image, by merging rows of M and Mᵀ.
func (p pattern) halfMirror(chunk krylov.Chunk, dst []float64) {
	for i := range len(chunk.Start) - 1 {
		columns, values := p.mirror.Row(chunk.First + i)
		for k, at := chunk.Start[i], 0; k < chunk.Start[i+1] && at < len(columns); {
			own, other := chunk.Columns[k], columns[at]
			if own == other {
				dst[k] = values[at] / 2
			}
			// Which row is ahead cannot be foreseen, so step by sign bits, not by branches.
			k, at = k+1+int((other-own)>>31), at+1+int((own-other)>>31)
		}
	}
}
