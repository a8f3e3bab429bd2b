package eig

import (
	"math/cmplx"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/work"
)

// confirm checks, on the original matrix, a solution that came by a risky
// balancing. A vector with a large residual is found again by inverse iteration
// without the scaling. If that fails too, the value itself is at fault
// (Watkins showed that it can be), and confirm returns false.
func (p problem) confirm(job *work.Job, s solution) bool {
	defer job.Release(job.Mark())
	faulty := [2][]int{p.faultyVectors(job, s, right), p.faultyVectors(job, s, left)}
	if len(faulty[right])+len(faulty[left]) == 0 {
		return true
	}
	unscaled := newInverter(job, p.balance(job, false))
	for side, indices := range faulty {
		if !s.replaceVectors(job, &unscaled, sides[side], indices) {
			return false
		}
	}
	return true
}

// faultyVectors returns the indices of the values whose vectors miss the tolerance.
func (p problem) faultyVectors(job *work.Job, s solution, side side) (faulty []int) {
	vectors := s.vectors[side]
	if vectors.Rows == 0 {
		return nil
	}
	defer job.Release(job.Mark())
	a, exp := p.scaled(job)
	_, norm := dense.Norms(a)
	operand := [...]gemm.Operand{right: gemm.T(a), left: gemm.N(a)}[side]
	const batch = 256
	products := job.BufferMatrix(min(batch+1, vectors.Rows), a.Cols)
	for j, first, end := 0, 0, 0; j < vectors.Rows; j += width(s.Values[j]) {
		if j+width(s.Values[j]) > end {
			first, end = j, min(j+products.Rows, vectors.Rows)
			gemm.Mul(job, dense.Rows(products, 0, end-first), gemm.N(dense.Rows(vectors, first, end)), operand)
		}
		image := rowVector(products, j-first, s.Values[j])
		if !(residual(image, s.stored(side, j), s.value(j, exp), side) <= tolerance(a.Rows, norm)) {
			faulty = append(faulty, j)
		}
	}
	return faulty
}

// residual returns that of the eigenvector v, given its image under A for the
// right side or Aᵀ for the left. It overwrites the image.
func residual(image, v vector, value complex128, s side) float64 {
	if s == left {
		value = cmplx.Conj(value)
	}
	image.add(-value, v)
	return image.norm()
}

// replaceVectors finds the vectors of the given values by inverse iteration.
func (s solution) replaceVectors(job *work.Job, inv *inverter, side side, indices []int) bool {
	rows := job.Matrix(2*len(indices), s.vectors[side].Cols)
	worst := inv.vectors(job, side, s.valuesAt(indices, inv.exp), rows)
	row := 0
	for _, j := range indices {
		s.stored(side, j).copy(rowVector(rows, row, s.Values[j]))
		row += width(s.Values[j])
	}
	return worst >= accurate
}

func (s solution) valuesAt(indices []int, exp int) []complex128 {
	values := make([]complex128, len(indices))
	for i, j := range indices {
		values[i] = s.value(j, exp)
	}
	return values
}
