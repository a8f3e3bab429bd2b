package dense

import (
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// entryCost is the time to fetch one entry of a large matrix, in GEMM's multiply-adds.
const entryCost = 6

// MatVec sets y = A·x, as one of a series of products with much the same A.
// Odd and even turns cross the rows in opposite directions, so that each
// begins with the rows that the one before left in cache.
func MatVec(job *work.Job, y []float64, a matrix.Dense, x []float64, turn int) {
	if !job.Shares(entryCost * float64(a.Rows) * float64(a.Cols)) {
		matVecRows(y, a, x, turn)
		return
	}
	job.Ranges(a.Rows, (a.Rows/job.Workers()+8)&^7, func(_ *work.Job, lo, hi int) {
		matVecRows(y[lo:hi], Rows(a, lo, hi), x, turn)
	})
}

func matVecRows(y []float64, a matrix.Dense, x []float64, turn int) {
	if turn%2 == 0 {
		kernel.MatVec(y, a.Data, a.Stride, x)
		return
	}
	const group = 16
	for hi := a.Rows; hi > 0; hi -= group {
		lo := max(0, hi-group)
		kernel.MatVec(y[lo:hi], a.Data[lo*a.Stride:], a.Stride, x)
	}
}

// Dots sets C = X·Aᵀ, for an X of a few rows.
func Dots(c, x, a matrix.Dense) {
	d := kernel.Dots{
		Rows: a.Rows, Count: x.Rows, Length: a.Cols,
		A: a.Data, X: x.Data, C: c.Data,
		AStride: a.Stride, XStride: x.Stride, CStride: c.Stride,
	}
	d.Run()
}

// Partials is a sum whose terms come from tasks that run in any order. Each
// task adds to a matrix of its own, and those are added up in a fixed order, so
// the bits of the total do not depend on the workers.
type Partials struct {
	all  matrix.Dense
	rows int
}

// NewPartials returns so many rows×cols sums, in scratch memory.
func NewPartials(job *work.Job, parts, rows, cols int) Partials {
	return Partials{job.BufferMatrix(parts*rows, cols), rows}
}

// Start clears and returns the sum of one part. Every part must be started.
func (p Partials) Start(part int) matrix.Dense {
	sum := Rows(p.all, part*p.rows, (part+1)*p.rows)
	sum.SetZero()
	return sum
}

// Total writes the sum of all the parts to dst.
func (p Partials) Total(dst matrix.Dense) {
	dst.Copy(Rows(p.all, 0, p.rows))
	for first := p.rows; first < p.all.Rows; first += p.rows {
		Add(dst, 1, Rows(p.all, first, first+p.rows))
	}
}

// Add adds alpha·B to A.
func Add(a matrix.Dense, alpha float64, b matrix.Dense) {
	for i := range a.Rows {
		kernel.Axpy(a.Row(i), alpha, b.Row(i))
	}
}
