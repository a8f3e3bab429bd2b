package hessenberg

import (
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/householder"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A panel reduces a few columns while the rest of the matrix waits. With its
// reflectors as Q = I − WᵀV, and Yᵀ = A·Wᵀ, the similarity is
//
//	QᵀAQ = (I − VᵀW)·(A − YᵀV).
//
// That gives any one column cheaply, so only the product A·v for each new row
// of Y reads the waiting matrix. Then matrix products update it all at once.
type panel struct {
	householder.Block
	y        matrix.Dense
	stack    matrix.Dense // Y above V above room for Z; see updateTrailing
	trailing matrix.Dense // A from the first row and column that Q reaches
	columns  matrix.Dense // the panel's own columns, as rows
	small    []float64
}

// reducePanel reduces the job's Panel columns from k on.
func (p Packed) reducePanel(job *work.Job, k int) {
	defer job.Release(job.Mark())
	width, m := job.Panel, p.hi-k-1
	own := p.a.View(k+1, k, m, width)
	pn := panel{
		stack:    job.Matrix(3*width, p.a.Cols-k-1),
		trailing: p.a.View(k+1, k+1, m, p.a.Cols-k-1),
		columns:  job.Transposed(own),
		small:    job.Buffer(width),
	}
	pn.y, pn.V, pn.W = pn.stack.View(0, 0, width, m), pn.stack.View(width, 0, width, m), job.BufferMatrix(width, m)

	for j := range width {
		pn.updateColumn(j)
		p.tau[k+j] = pn.addReflector(job, j)
	}
	pn.updateTrailing(job)
	own.CopyTransposed(pn.columns)
	pn.MulRight(job, p.a.View(0, k+1, k+1, m))
}

// updateColumn applies the first j reflectors to column j, from both sides.
func (pn *panel) updateColumn(j int) {
	column, weights := pn.columns.Row(j), pn.small[:j]
	for i := range weights {
		weights[i] = -pn.V.At(i, j-1)
	}
	kernel.AddVecMat(column, weights, pn.y.Data, pn.y.Stride)
	kernel.MatVec(weights, pn.W.Data, pn.W.Stride, column)
	kernel.Scale(weights, -1, weights)
	kernel.AddVecMat(column, weights, pn.V.Data, pn.V.Stride)
}

// addReflector clears column j, and extends V, W and Y by a row.
func (pn *panel) addReflector(job *work.Job, j int) (tau float64) {
	v, y := pn.columns.Row(j)[j:], pn.y.Row(j)
	beta, tau := householder.Make(v)
	copy(pn.V.Row(j)[j:], v)
	pn.Extend(j, tau, pn.small)
	if tau != 0 {
		dense.MatVec(job, y, pn.trailing.View(0, j, len(y), len(v)), v, j)
		kernel.AddVecMat(y, pn.small[:j], pn.y.Data, pn.y.Stride)
		kernel.Scale(y, tau, y)
	}
	v[0] = beta
	return tau
}

// updateTrailing applies the similarity to the columns right of the panel.
// With Z = W·(A − YᵀV) it is A − YᵀV − VᵀZ: one product of stacked factors,
// and so one pass that writes A.
func (pn *panel) updateTrailing(job *work.Job) {
	width, m := pn.V.Rows, pn.V.Cols
	a := pn.trailing.View(0, width-1, m, pn.trailing.Cols-width+1)
	vz := pn.stack.View(width, width-1, 2*width, a.Cols)
	v, z := dense.Rows(vz, 0, width), dense.Rows(vz, width, 2*width)
	gemm.Mul(job, z, gemm.N(pn.W), gemm.N(a))
	gemm.MulAdd(job, z, -1, gemm.N(gemm.New(job, gemm.N(pn.W), gemm.T(pn.y))), gemm.N(v))
	gemm.MulAdd(job, a, -1, gemm.T(pn.stack.View(0, 0, 2*width, m)), gemm.N(vz))
}
