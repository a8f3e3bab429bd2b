// Package krylov holds what the Krylov solvers of eig and svd share: products
// with blocks of vectors, orthonormal bases, and the planning of restarts.
//
// Their time goes into reading the matrix. So a solver does not multiply: it
// asks for a product, and [Run] serves the requests of several solvers, with A
// and with Aᵀ, in one pass. Vectors are the rows of a matrix throughout.
package krylov

import (
	"fmt"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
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
		return &Dense{Dense: a}, a.CheckShape()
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
type Dense struct {
	matrix.Dense
	backwards bool
}

// RowCost implements [Operator].
func (a Dense) RowCost() int { return a.Cols }

// Multiply implements [Operator]. It takes a few rows at a time, and has done
// with them before they leave the cache. Passes go down and up by turns, so
// that each begins with the rows that the one before left there.
func (a *Dense) Multiply(job *work.Job, direct, transposed Request) {
	const stripWords, mostParts = 1 << 14, 8
	defer job.Release(job.Mark())
	height := max(8, stripWords/a.Cols&^3)
	if direct.In.Rows >= manyVectors {
		height = max(height, 96) // each strip packs the vectors anew
	}
	// Each part has its own sum for Aᵀ, so their number depends on the size alone.
	parts, count := min(mostParts, 1+int(6*float64(a.Rows)*float64(a.Cols)/job.ParallelWork)), transposed.In.Rows
	if parts > 1 {
		parts += parts % 2
	}
	sums, strips, backwards := dense.NewPartials(job, parts, count, a.Cols), (a.Rows+height-1)/height, a.backwards
	a.backwards = !backwards

	job.Parallel(parts, func(job *work.Job, part int) {
		sum := sums.Start(part)
		for _, strip := range stripOrder(job, part, parts, strips, backwards) {
			if lo, hi := strip*height, min(a.Rows, (strip+1)*height); job.Err() == nil {
				own, turned := Request{direct.In, dense.Cols(direct.Out, lo, hi)}, Request{dense.Cols(transposed.In, lo, hi), sum}
				MultiplyStrip(job, dense.Rows(a.Dense, lo, hi), own, turned)
			}
		}
	})
	sums.Total(transposed.Out)
}

// manyVectors is the count from which GEMM beats the kernels for a few vectors.
const manyVectors = 8

// MultiplyStrip serves a request with an A that fits in cache, and adds its products to another with Aᵀ.
func MultiplyStrip(job *work.Job, a matrix.Dense, direct, transposed Request) {
	x, y, w, z := direct.In, direct.Out, transposed.In, transposed.Out
	if x.Rows >= manyVectors {
		defer job.Release(job.Mark())
		y.CopyTransposed(gemm.New(job, gemm.N(a), gemm.T(x)))
		x.Rows = 0
	}
	both := min(x.Rows, w.Rows) &^ 1
	for k := 0; k < both; k += 2 {
		t := kernel.TwoWays{
			Rows: a.Rows, Cols: a.Cols, A: a.Data, AStride: a.Stride,
			X: x.Data[k*x.Stride:], XStride: x.Stride, Y: y.Data[k*y.Stride:], YStride: y.Stride,
			W: w.Data[k*w.Stride:], WStride: w.Stride, Z: z.Data[k*z.Stride:], ZStride: z.Stride,
		}
		t.Run()
	}
	if x.Rows > both {
		dense.Dots(dense.Rows(y, both, y.Rows), dense.Rows(x, both, x.Rows), a)
	}
	if w.Rows > both {
		gemm.MulAdd(job, dense.Rows(z, both, z.Rows), 1, gemm.N(dense.Rows(w, both, w.Rows)), gemm.N(a))
	}
}

// stripOrder returns the strips of a part, in the order to visit them. The
// pool's members take parts from the two ends, so they work inwards in one pass,
// and outwards in the next.
func stripOrder(job *work.Job, part, parts, strips int, outwards bool) []int {
	upper := 2*part < parts
	if half := (parts + 1) / 2; outwards && upper {
		part = half - 1 - part
	} else if outwards {
		part = half + parts - 1 - part
	}
	order := dense.Indices(job, (part+1)*strips/parts)[part*strips/parts:]
	if upper == outwards {
		slices.Reverse(order)
	}
	return order
}
