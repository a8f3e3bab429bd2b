// Package krylov holds what the Krylov solvers of eig and svd share: products
// with blocks of vectors, orthonormal bases, and the planning of restarts.
//
// Their time goes into reading the matrix. So a solver does not multiply: it
// asks for a product, and [Run] serves the requests of several solvers, with A
// and with Aᵀ, in one pass. Vectors are the rows of a matrix throughout.
package krylov

import (
	"fmt"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Request asks for the image of each row of In, in the same row of Out. It may be empty.
type Request struct{ In, Out matrix.Dense }

// An Operator multiplies blocks of vectors.
type Operator interface {
	Dims() (rows, cols int)
	// RowCost is about how many numbers a product reads for each row.
	RowCost() int
	// Multiply serves one request with A and another with Aᵀ.
	Multiply(job *work.Job, direct, transposed Request)
}

// wideRowCost is the RowCost from which reading the matrix outweighs the work on the vectors.
const wideRowCost = 100

// Adapt checks the shape of a, and returns it as an operator on blocks.
func Adapt(a matrix.Operator) (Operator, error) {
	switch a := a.(type) {
	case nil:
		return nil, fmt.Errorf("%w: the operator is nil", matrix.ErrEmpty)
	case *matrix.Dense:
		if a == nil {
			return Adapt(nil)
		}
		return Adapt(*a)
	case matrix.Dense:
		return Dense{a}, a.CheckShape()
	case *matrix.CSR:
		return &Sparse{CSR: a}, checkDims(a)
	}
	return callers{a}, checkDims(a)
}

func checkDims(a matrix.Operator) error {
	switch rows, cols := a.Dims(); {
	case rows < 1 || cols < 1:
		return matrix.Dense{Rows: rows, Cols: cols}.CheckShape()
	case max(rows, cols) > matrix.MaxSparseOrder:
		return fmt.Errorf("%w: the operator is %d×%d, and the limit is %d rows or columns", matrix.ErrTooLarge, rows, cols, matrix.MaxSparseOrder)
	}
	return nil
}

// callers is an operator of the caller's, which takes one vector at a time.
type callers struct{ matrix.Operator }

func (callers) RowCost() int { return 32 }

func (c callers) Multiply(job *work.Job, direct, transposed Request) {
	for i := 0; i < direct.In.Rows && job.Err() == nil; i++ {
		c.Apply(direct.Out.Row(i), direct.In.Row(i))
	}
	for i := 0; i < transposed.In.Rows && job.Err() == nil; i++ {
		c.ApplyTranspose(transposed.Out.Row(i), transposed.In.Row(i))
	}
}

// Dense is the operator of a dense matrix.
type Dense struct{ matrix.Dense }

// RowCost implements [Operator].
func (a Dense) RowCost() int { return a.Cols }

// Multiply implements [Operator].
func (a Dense) Multiply(job *work.Job, direct, transposed Request) {
	MultiplyStrips(job, a.Rows, a.Cols, direct, transposed, func(_ *work.Job, lo, hi int) matrix.Dense {
		return dense.Rows(a.Dense, lo, hi)
	})
}

// MultiplyStrips serves two requests with the rows×cols matrix whose rows from
// lo to hi are given by strip. It takes a few rows at a time, and has done with
// them before they leave the cache.
func MultiplyStrips(job *work.Job, rows, cols int, direct, transposed Request, strip func(job *work.Job, lo, hi int) matrix.Dense) {
	const stripWords, mostParts = 1 << 14, 8
	defer job.Release(job.Mark())
	height := max(8, stripWords/cols&^3)
	// Each part has its own sum for Aᵀ, so their number depends on the size alone.
	parts := min(mostParts, 1+int(6*float64(rows)*float64(cols)/job.ParallelWork))
	size, count := ((rows+parts-1)/parts+7)&^7, transposed.In.Rows
	parts = (rows + size - 1) / size
	sums := job.BufferMatrix(parts*count, cols)

	job.Ranges(rows, size, func(job *work.Job, first, end int) {
		sum := dense.Rows(sums, first/size*count, (first/size+1)*count)
		sum.SetZero()
		for lo := first; lo < end && job.Err() == nil; lo += height {
			hi, mark := min(end, lo+height), job.Mark()
			a := strip(job, lo, hi)
			dense.Dots(dense.Cols(direct.Out, lo, hi), direct.In, a)
			gemm.MulAdd(job, sum, 1, gemm.N(dense.Cols(transposed.In, lo, hi)), gemm.N(a))
			job.Release(mark)
		}
	})
	transposed.Out.Copy(dense.Rows(sums, 0, count))
	for part := 1; part < parts; part++ {
		dense.Add(transposed.Out, 1, dense.Rows(sums, part*count, (part+1)*count))
	}
}
