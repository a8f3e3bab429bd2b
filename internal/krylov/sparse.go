package krylov

import (
	"sort"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Sparse is the operator of a sparse matrix.
type Sparse struct {
	*matrix.CSR
	Turned *matrix.CSR // Aᵀ, made when it is first needed
}

// Transpose returns Aᵀ.
func (a *Sparse) Transpose() *matrix.CSR {
	if a.Turned == nil {
		a.Turned = a.Transposed()
	}
	return a.Turned
}

// RowCost implements [Operator]. An entry is an index, a value and a scattered read.
func (a *Sparse) RowCost() int {
	rows, _ := a.Dims()
	return 1 + 3*(a.NNZ()/rows)
}

// Multiply implements [Operator].
func (a *Sparse) Multiply(job *work.Job, direct, transposed Request) {
	multiplySparse(job, a.CSR, direct)
	if transposed.In.Rows > 0 {
		multiplySparse(job, a.Transpose(), transposed)
	}
}

func multiplySparse(job *work.Job, a *matrix.CSR, r Request) {
	for first := 0; first < r.In.Rows; first += groupSize {
		end, mark := min(first+groupSize, r.In.Rows), job.Mark()
		groups, out := Interleave(job, dense.Rows(r.In, first, end)), dense.Rows(r.Out, first, end)
		EachChunk(job, a, func(job *work.Job, chunk Chunk) { chunk.Multiply(job, groups, out, false) })
		job.Release(mark)
	}
}

// A Group is a few vectors as the columns of a matrix whose stride is 1, 2 or
// 4, so that one scattered read fetches an entry of each.
type Group = matrix.Dense

const groupSize = 4

func newGroup(job *work.Job, length, count int) Group {
	width := [...]int{1: 1, 2: 2, 3: 4, 4: 4}[count]
	return Group{Rows: length, Cols: count, Data: job.Buffer(length * width), Stride: width}
}

// Interleave returns the rows of X in groups, in scratch memory.
func Interleave(job *work.Job, x matrix.Dense) (groups []Group) {
	for first := 0; first < x.Rows; first += groupSize {
		rows := dense.Rows(x, first, min(first+groupSize, x.Rows))
		g := Group{Rows: x.Cols, Cols: 1, Data: rows.Row(0), Stride: 1}
		if rows.Rows > 1 {
			g = newGroup(job, x.Cols, rows.Rows)
			job.Ranges(x.Cols, 1<<14, func(_ *work.Job, lo, hi int) { interleave(dense.Rows(g, lo, hi), dense.Cols(rows, lo, hi)) })
		}
		groups = append(groups, g)
	}
	return groups
}

func interleave(g Group, x matrix.Dense) {
	if g.Cols < g.Stride {
		clear(g.Data[:g.Rows*g.Stride])
	}
	g.CopyTransposed(x)
}

// A Chunk is the rows of a sparse matrix from First on, few enough to stay in
// cache. Its Start counts from 0.
type Chunk struct {
	First int
	kernel.Sparse
}

// EachChunk runs task on chunks that cover A, in parallel, and releases its scratch memory each time.
func EachChunk(job *work.Job, a *matrix.CSR, task func(*work.Job, Chunk)) {
	const chunkEntries, entryCost = 1 << 13, 40
	start, columns, values := a.Raw()
	rows, size := len(start)-1, a.NNZ()+len(start)-1
	rowAt := func(share int) int { return sort.Search(rows, func(i int) bool { return start[i]+i >= share }) }
	parts := min(64, 1+int(entryCost*float64(size)/job.ParallelWork))
	job.Ranges(size, (size+parts-1)/parts, func(job *work.Job, from, to int) {
		for lo, end := rowAt(from), rowAt(to); lo < end && job.Err() == nil; {
			hi, mark := min(end, rowAt(start[lo]+lo+chunkEntries)), job.Mark()
			chunk := Chunk{First: lo}
			chunk.Start, chunk.Columns, chunk.Values = work.Scratch[int](job, hi-lo+1), columns[start[lo]:start[hi]], values[start[lo]:start[hi]]
			for i, at := range start[lo : hi+1] {
				chunk.Start[i] = at - start[lo]
			}
			task(job, chunk)
			job.Release(mark)
			lo = hi
		}
	})
}

// Multiply writes or adds, to the chunk's columns of out, its products with the groups.
func (c Chunk) Multiply(job *work.Job, groups []Group, out matrix.Dense, add bool) {
	rows := len(c.Start) - 1
	for k, g := range groups {
		y, dst := newGroup(job, rows, g.Cols), out.View(k*groupSize, c.First, g.Cols, rows)
		c.Sparse.Multiply(y.Data, g.Data, g.Stride)
		if add {
			dense.Add(dst, 1, job.Transposed(y))
		} else {
			dst.CopyTransposed(y)
		}
	}
}

// Sample returns the entries of Lᵀ·R at the chunk's places, given R in groups.
func (c Chunk) Sample(job *work.Job, l matrix.Dense, r []Group) []float64 {
	samples := work.Scratch[float64](job, len(c.Columns))
	for k, g := range r {
		weights := newGroup(job, len(c.Start)-1, g.Cols)
		interleave(weights, l.View(k*groupSize, c.First, g.Cols, weights.Rows))
		kernel.Sparse{Start: c.Start, Columns: c.Columns, Values: samples}.AddSamples(weights.Data, g.Data, g.Stride)
	}
	return samples
}

// Mirror finds Aⱼᵢ for each stored (i, j), by merging rows of A and Aᵀ. It
// writes those that are stored to values. In shares it writes how much of each
// place to count in a walk over A and then Aᵀ: all, or half if both will come
// to it, or none on the diagonal.
func (c Chunk) Mirror(transpose *matrix.CSR, values, shares []float64) {
	for k := range shares {
		shares[k] = 1
	}
	for i := range len(c.Start) - 1 {
		columns, mirrored := transpose.Row(c.First + i)
		for k, at := c.Start[i], 0; k < c.Start[i+1] && at < len(columns); {
			own, other := c.Columns[k], columns[at]
			if own == other {
				if values[k], shares[k] = mirrored[at], 0.5; int(own) == c.First+i {
					shares[k] = 0
				}
			}
			// Which row is ahead cannot be foreseen, so step by sign bits, not by branches.
			k, at = k+1+int((other-own)>>31), at+1+int((own-other)>>31)
		}
	}
}
