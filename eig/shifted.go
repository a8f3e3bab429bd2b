package eig

import (
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// solveShifted overwrites b with a y of length 1 for which (H − λ)ᵀy = ρ·b,
// and returns ρ. It reads only the Hessenberg part of h.
//
// Gaussian elimination with row exchanges gives G·(H − λ) = U. The solution of
// Uᵀz = b takes the rows of U in the order in which they are made, so U is
// never stored: one pass over H carries a working row and b along. Then y = Gᵀz.
func solveShifted(job *work.Job, h matrix.Dense, shift complex128, b vector) (rho float64) {
	defer job.Release(job.Mark())
	n := h.Rows
	e := newElimination(job, h, b)
	z, multipliers, exchanged := b, work.Scratch[complex128](job, n), work.Scratch[bool](job, n)
	// The vector steps leave out the shift. It touches only the next entry of the row and of b.
	rowShift, bShift := -shift, complex128(0)
	rho = 1
	for k := range n {
		pivot, other := e.row.at(k)+rowShift, complex128(0)
		if k+1 < n {
			other = complex(h.Data[(k+1)*h.Stride+k], 0)
		}
		if exchanged[k] = size(other) > size(pivot); exchanged[k] {
			pivot, other = other, pivot
		}
		inverse := reciprocal(floored(pivot, shift))
		m, zk := other*inverse, (e.b.at(k)+bShift)*inverse
		if size(zk) > tallest {
			factor := 1 / size(zk)
			z.scale(factor)
			e.b.scale(factor)
			zk, rho = times(factor, zk), rho*factor
		}
		z.set(k, zk)
		if multipliers[k] = m; k+1 < n && exchanged[k] {
			e.subtractNext(k+1, m, zk)
			rowShift, bShift = m*shift, zk*shift
		} else if k+1 < n {
			e.subtractFromNext(k+1, m, zk)
			rowShift, bShift = -shift, 0
		}
	}
	undoElimination(z, multipliers, exchanged)
	norm := z.norm()
	z.scale(1 / norm)
	return rho / norm
}

// undoElimination sets z = Gᵀz, by taking the steps of the elimination backwards.
func undoElimination(z vector, multipliers []complex128, exchanged []bool) {
	for k := len(multipliers) - 2; k >= 0; k-- {
		upper, lower := z.at(k)-multipliers[k]*z.at(k+1), z.at(k+1)
		if exchanged[k] {
			upper, lower = lower, upper
		}
		z.set(k, upper)
		z.set(k+1, lower)
	}
}

// An elimination holds the working row and the right side as rows of one
// matrix: two if they are real, and four if complex. A step at column k works
// on whole cache lines, since the entries before k are never read again.
type elimination struct {
	h, state matrix.Dense
	row, b   vector
}

func newElimination(job *work.Job, h matrix.Dense, b vector) elimination {
	e := elimination{h: h}
	if b.im == nil {
		e.state = job.Matrix(2, h.Cols)
		e.row, e.b = vector{re: e.state.Row(0)}, vector{re: e.state.Row(1)}
	} else {
		e.state = job.Matrix(4, h.Cols)
		e.row, e.b = vector{e.state.Row(0), e.state.Row(1)}, vector{e.state.Row(2), e.state.Row(3)}
	}
	copy(e.row.re, h.Row(0))
	e.b.copy(b)
	return e
}

// tail returns the part of the state, and of row k of H, that a step covers.
func (e *elimination) tail(k int) (state, next []float64) {
	first, end := k&^7, (e.h.Cols+7)&^7
	return e.state.Data[first:], e.h.Data[k*e.h.Stride:][first:end]
}

// subtractNext takes row k, the pivot row, m times from the working row and z times from b.
func (e *elimination) subtractNext(k int, m, z complex128) {
	state, next := e.tail(k)
	weights := [4]float64{real(m), real(z)}
	if e.state.Rows == 4 {
		weights = [4]float64{real(m), imag(m), real(z), imag(z)}
	}
	for i, weight := range weights[:e.state.Rows] {
		kernel.Axpy(state[i*e.state.Stride:], -weight, next)
	}
}

// subtractFromNext takes the working row, the pivot row, z times from b and m
// times from row k, which becomes the working row.
func (e *elimination) subtractFromNext(k int, m, z complex128) {
	state, next := e.tail(k)
	var q kernel.Small
	if q[0][0] = -real(m); e.state.Rows == 2 {
		q[1][0], q[1][1] = -real(z), 1
	} else {
		q[0][1], q[1][0], q[1][1] = imag(m), -imag(m), -real(m)
		q[2][0], q[2][1], q[2][2] = -real(z), imag(z), 1
		q[3][0], q[3][1], q[3][3] = -imag(z), -real(z), 1
	}
	kernel.MixRows(state, e.state.Stride, len(next), e.state.Rows, &q)
	kernel.Axpy(state, 1, next)
}
