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
	MultiplySparse(job, a.CSR, direct)
	if transposed.In.Rows > 0 {
		MultiplySparse(job, a.Transpose(), transposed)
	}
}

// MultiplySparse serves a request with A. It interleaves up to four vectors, so
// that one scattered read fetches an entry of each.
func MultiplySparse(job *work.Job, a *matrix.CSR, r Request) {
	for first := 0; first < r.In.Rows; first += 4 {
		end := min(first+4, r.In.Rows)
		multiplyGroup(job, a, Request{dense.Rows(r.In, first, end), dense.Rows(r.Out, first, end)})
	}
}

func multiplyGroup(job *work.Job, a *matrix.CSR, r Request) {
	const chunk, sparseCost = 1 << 10, 40
	defer job.Release(job.Mark())
	start, columns, values := a.Raw()
	rows, count, x := r.Out.Cols, r.In.Rows, r.In.Row(0)
	width := [...]int{1: 1, 2: 2, 3: 4, 4: 4}[count]
	if width > 1 {
		x = job.Buffer(width * r.In.Cols)
		job.Ranges(r.In.Cols, 16*chunk, func(_ *work.Job, lo, hi int) {
			interleaved(x[lo*width:], hi-lo, count, width).CopyTransposed(dense.Cols(r.In, lo, hi))
		})
	}
	// The parts have equal shares of the entries.
	parts := min(64, 1+int(sparseCost*float64(a.NNZ())/job.ParallelWork))
	edge := func(part int) int {
		share := int(float64(a.NNZ()+rows) * (float64(part) / float64(parts)))
		return sort.Search(rows, func(i int) bool { return start[i]+i >= share })
	}
	job.Parallel(parts, func(job *work.Job, part int) {
		y := job.Buffer(width * chunk)
		for lo, end := edge(part), edge(part+1); lo < end; lo += chunk {
			hi := min(end, lo+chunk)
			kernel.SparseRows(y, start[lo:hi+1], columns, values, x, width)
			dense.Cols(r.Out, lo, hi).CopyTransposed(interleaved(y, hi-lo, count, width))
		}
	})
}

func interleaved(data []float64, length, count, width int) matrix.Dense {
	return matrix.Dense{Rows: length, Cols: count, Data: data, Stride: width}
}
