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

// Add adds alpha·B to A.
func Add(a matrix.Dense, alpha float64, b matrix.Dense) {
	for i := range a.Rows {
		kernel.Axpy(a.Row(i), alpha, b.Row(i))
	}
}
