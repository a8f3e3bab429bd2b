package krylov

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Basis is orthonormal vectors, with room after them for the next block.
type Basis struct {
	Len int
	// Scale is the length of the longest vector offered so far. When those are
	// images of unit vectors, it is a lower bound on ‖A‖.
	Scale float64
	// Local says that new vectors lie mostly along the last two blocks.
	Local  bool
	store  matrix.Dense
	random *rand.PCG
}

// Orthonormal returns an orthonormal basis for the rows of X, in scratch memory.
func Orthonormal(job *work.Job, x matrix.Dense) matrix.Dense {
	b := Basis{store: job.BufferMatrix(x.Dims()), random: rand.NewPCG(0, 0)}
	b.store.Copy(x)
	_ = b.Extend(job, job.Matrix(x.Rows, x.Rows)) // X is finite
	return b.store
}

// Rows returns vectors lo to hi−1, or the room for them.
func (b *Basis) Rows(lo, hi int) matrix.Dense { return dense.Rows(b.store, lo, hi) }

// Reserve makes room for so many vectors in all. They live in the job's
// scratch memory, which must not be released while the basis is in use.
func (b *Basis) Reserve(job *work.Job, vectors int) {
	if old := b.Rows(0, b.Len); vectors > b.store.Rows {
		b.store = job.BufferMatrix(vectors, b.store.Cols)
		b.Rows(0, b.Len).Copy(old)
	}
}

// start begins the basis with count vectors: mixtures of the rows of guess, if
// any, with random noise of the given size in each entry.
func (b *Basis) start(job *work.Job, count int, guess matrix.Dense, noise float64) {
	b.Scale = 0
	block := b.Rows(0, count)
	for i := range count {
		v := block.Row(i)
		b.randomize(v)
		if i < guess.Rows {
			kernel.Scale(v, noise, v)
		}
		for j := i; j < guess.Rows; j += count {
			if largest := kernel.MaxAbs(guess.Row(j)); largest > 0 {
				g := b.Rows(count, count+1).Row(0)
				kernel.Ldexp(g, -dense.Exponent(largest), guess.Row(j))
				kernel.Axpy(v, 1/kernel.Norm(g), g)
			}
		}
	}
	defer job.Release(job.Mark())
	_ = b.Extend(job, job.Matrix(count, count)) // the vectors are finite, so only a cancelled job fails
	b.Len, b.Scale = count, 0
}

func (b *Basis) randomize(v []float64) {
	for i := range v {
		v[i] = float64(int64(b.random.Uint64())) * 0x1p-63
	}
}

// Extend takes in the vectors that were written just past the end, one for
// each row of weights, and leaves in that row what the vector was, in terms of
// the extended basis. A vector that adds nothing is replaced by a random one,
// with a weight of zero.
func (b *Basis) Extend(job *work.Job, weights matrix.Dense) error {
	defer job.Release(job.Mark())
	count := weights.Rows
	weights.SetZero()
	dots := job.Matrix(count, b.Len+count)
	// In a symmetric problem an image lies along the last two blocks and nowhere
	// else. Taking those away first leaves little for the full pass to cancel.
	first := 0
	if b.Local {
		first = max(0, b.Len-2*count)
	}
	b.project(job, matrix.Dense{}, dots, first)
	for i := range count {
		if b.Scale = max(b.Scale, math.Sqrt(dots.At(i, b.Len+i))); !(b.Scale <= math.MaxFloat64) {
			return cmp.Or(job.Err(), errNotFinite)
		}
	}
	// Classical Gram-Schmidt, again if much was cancelled.
	for range 3 {
		known := dense.Cols(dots, first, b.Len)
		dense.Add(dense.Cols(weights, first, b.Len), 1, known)
		last := first == 0 && b.cancelsLittle(dots)
		if first = 0; last {
			first = b.Len
		}
		if b.project(job, known, dots, first); last || b.isClear(dots) {
			if b.normalizeBlock(job, dots, weights) {
				return nil
			}
			break
		}
	}
	for i := range count {
		b.extendByOne(job, weights.Row(i))
	}
	return nil
}

// cancelsLittle reports whether the new vectors will keep nine tenths of their
// squares. Then one pass leaves them as orthogonal as the basis is.
func (b *Basis) cancelsLittle(dots matrix.Dense) bool {
	for i := range dots.Rows {
		if known := dots.Row(i)[:b.Len]; !(kernel.Dot(known, known) <= dots.At(i, b.Len+i)/10) {
			return false
		}
	}
	return true
}

// project takes from the new vectors W their known parts along the last of the
// basis, and then sets dots = W·[V; W]ᵀ from column first on. It does both for
// a few columns of V at a time, so V is read from memory once.
func (b *Basis) project(job *work.Job, known, dots matrix.Dense, first int) {
	defer job.Release(job.Mark())
	all, count := b.Rows(0, dots.Cols), dots.Rows
	rows := max(dots.Cols-first, known.Cols)
	size, parts := b.partition(job, rows)
	sums := dense.NewPartials(job, parts, count, dots.Cols-first)
	job.Ranges(all.Cols, size, func(job *work.Job, start, end int) {
		sum := sums.Start(start / size)
		piece := job.BufferMatrix(sum.Dims())
		for lo, width := start, chunkWidth(rows); lo < end; lo += width {
			chunk := dense.Cols(all, lo, min(end, lo+width))
			w := dense.Rows(chunk, b.Len, chunk.Rows)
			if known.Rows > 0 {
				gemm.MulAdd(job, w, -1, gemm.N(known), gemm.N(dense.Rows(chunk, b.Len-known.Cols, b.Len)))
			}
			dense.Dots(piece, w, dense.Rows(chunk, first, chunk.Rows))
			dense.Add(sum, 1, piece)
		}
	})
	dots.SetZero()
	sums.Total(dense.Cols(dots, first, dots.Cols))
}

// chunkWidth is how many columns of so many rows fit well within the second-level cache.
func chunkWidth(rows int) int { return max(256, (1<<15/rows)&^31) }

// partition cuts the columns for work on so many rows, by their number alone.
func (b *Basis) partition(job *work.Job, rows int) (size, parts int) {
	n := b.store.Cols
	parts = min(16, 1+int(6*float64(rows)*float64(n)/job.ParallelWork))
	size = ((n+parts-1)/parts + 31) &^ 31
	return size, (n + size - 1) / size
}

// isClear reports whether the new vectors are orthogonal to the basis, given their dots.
func (b *Basis) isClear(dots matrix.Dense) bool {
	for i := range dots.Rows {
		if !(kernel.MaxAbs(dots.Row(i)[:b.Len]) <= 8*dense.Eps*math.Sqrt(dots.At(i, b.Len+i))) {
			return false
		}
	}
	return true
}

// negligible is the length of a vector that only rounding can have left.
func (b *Basis) negligible() float64 { return 2 * dense.Eps * b.Scale }

// normalizeBlock makes the new vectors orthonormal by the Cholesky factor L of
// their Gram matrix. That squares their condition number, so it declines unless that is small.
func (b *Basis) normalizeBlock(job *work.Job, dots, weights matrix.Dense) bool {
	count := dots.Rows
	l := dense.Cols(dots, b.Len, b.Len+count)
	for i := range count {
		row, square := l.Row(i), l.At(i, i)
		for j := range i {
			row[j] = (row[j] - kernel.Dot(row[:j], l.Row(j))) / l.At(j, j)
		}
		rest := square - kernel.Dot(row[:i], row)
		if row[i] = math.Sqrt(rest); !(rest >= square/8 && row[i] > b.negligible()) {
			return false
		}
	}
	w := b.Rows(b.Len, b.Len+count)
	size, _ := b.partition(job, count)
	job.Ranges(w.Cols, size, func(_ *work.Job, first, end int) {
		for lo, width := first, chunkWidth(count); lo < end; lo += width {
			chunk := dense.Cols(w, lo, min(end, lo+width))
			for i := range count {
				for j := range i {
					kernel.Axpy(chunk.Row(i), -l.At(i, j), chunk.Row(j))
				}
				kernel.Scale(chunk.Row(i), 1/l.At(i, i), chunk.Row(i))
			}
		}
	})
	for i := range count {
		copy(weights.Row(i)[b.Len:], l.Row(i)[:i+1])
	}
	b.Len += count
	return true
}

// extendByOne is the careful way to take in the next vector.
func (b *Basis) extendByOne(job *work.Job, weights []float64) {
	defer job.Release(job.Mark())
	v, dots := b.store.Row(b.Len), job.Matrix(1, b.Len+1)
	known, least := dense.Cols(dots, 0, b.Len), b.negligible()
	b.project(job, matrix.Dense{}, dots, 0)
	for range 8 { // each round gains a factor of ε
		if !(math.Sqrt(dots.At(0, b.Len)) > least) {
			b.randomize(v)
			b.project(job, matrix.Dense{}, dots, 0)
			weights, least = job.Buffer(len(weights)), 0
		}
		if b.isClear(dots) {
			break
		}
		kernel.Axpy(weights, 1, dots.Row(0)[:b.Len])
		b.project(job, known, dots, 0)
	}
	weights[b.Len] = math.Sqrt(dots.At(0, b.Len))
	kernel.Scale(v, 1/weights[b.Len], v)
	b.Len++
}

// Combine writes to dst the combinations of the first vectors that the rows of
// weights give. dst may be the first rows of the basis itself.
func (b *Basis) Combine(job *work.Job, dst, weights matrix.Dense) {
	size, _ := b.partition(job, weights.Cols)
	job.Ranges(dst.Cols, size, func(job *work.Job, first, end int) {
		width := chunkWidth(weights.Cols + weights.Rows)
		buffer := job.BufferMatrix(dst.Rows, min(width, end-first))
		for lo := first; lo < end; lo += width {
			hi := min(end, lo+width)
			out := dense.Cols(buffer, 0, hi-lo)
			gemm.Mul(job, out, gemm.N(weights), gemm.N(b.store.View(0, lo, weights.Cols, hi-lo)))
			dense.Cols(dst, lo, hi).Copy(out)
		}
	})
}

// Compress replaces the first weights.Cols vectors by their orthonormal
// combinations, and moves the rest up behind them.
func (b *Basis) Compress(job *work.Job, weights matrix.Dense) {
	b.Combine(job, b.Rows(0, weights.Rows), weights)
	for i := weights.Cols; i < b.Len; i++ {
		copy(b.store.Row(i-weights.Cols+weights.Rows), b.store.Row(i))
	}
	b.Len -= weights.Cols - weights.Rows
}
