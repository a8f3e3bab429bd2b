package eig

import (
	"github.com/eigenci/eigenci/internal/dense"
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
	n, parts := h.Rows, 1
	if b.im != nil {
		parts = 2
	}
	e := elimination{state: job.Matrix(2*parts, n), shift: shift}
	e.row, e.b = e.part(0), e.part(parts)
	e.b.copy(b)
	copy(e.row.re, h.Row(0))
	e.row.set(0, e.row.at(0)-shift)

	z, multipliers, exchanged := b, work.Scratch[complex128](job, n), work.Scratch[bool](job, n)
	rho = 1
	for k := range n {
		pivot, other := e.row.at(k), complex128(0)
		if k+1 < n {
			other = complex(h.At(k+1, k), 0)
		}
		if exchanged[k] = size(other) > size(pivot); exchanged[k] {
			pivot, other = other, pivot
		}
		inverse := reciprocal(floored(pivot, shift))
		zk := e.b.at(k) * inverse
		if size(zk) > tallest {
			factor := 1 / size(zk)
			z.scale(factor)
			e.b.scale(factor)
			zk, rho = times(factor, zk), rho*factor
		}
		z.set(k, zk)
		if multipliers[k] = other * inverse; k+1 < n {
			e.step(k+1, h.Row(k+1), multipliers[k], zk, exchanged[k])
		}
	}
	for k := n - 2; k >= 0; k-- {
		upper, lower := z.at(k)-multipliers[k]*z.at(k+1), z.at(k+1)
		if exchanged[k] {
			upper, lower = lower, upper
		}
		z.set(k, upper)
		z.set(k+1, lower)
	}
	norm := z.norm()
	z.scale(1 / norm)
	return rho / norm
}

// An elimination holds the working row and the right side, as rows of one matrix.
type elimination struct {
	state  matrix.Dense
	row, b vector
	shift  complex128
}

func (e *elimination) part(i int) vector {
	if e.state.Rows == 2 {
		return vector{re: e.state.Row(i)}
	}
	return vector{e.state.Row(i), e.state.Row(i + 1)}
}

// step takes in row k of H − λ. The pivot row, which is that one if exchanged
// and else the working row, is taken m times from the other and z times from b.
func (e *elimination) step(k int, next []float64, m, z complex128, exchanged bool) {
	state := e.state.View(0, k, e.state.Rows, e.state.Cols-k)
	if exchanged {
		weights := [4]float64{-real(m), -real(z)}
		if state.Rows == 4 {
			weights = [4]float64{-real(m), -imag(m), -real(z), -imag(z)}
		}
		dense.AddOuter(state, weights[:state.Rows], next[k:])
		e.row.set(k, e.row.at(k)+m*e.shift)
		e.b.set(k, e.b.at(k)+z*e.shift)
		return
	}
	q := kernel.Small{{-real(m), 0}, {-real(z), 1}}
	if state.Rows == 4 {
		q = kernel.Small{{-real(m), imag(m)}, {-imag(m), -real(m)}, {-real(z), imag(z), 1}, {-imag(z), -real(z), 0, 1}}
	}
	kernel.MixRows(state.Data, state.Stride, state.Cols, state.Rows, &q)
	kernel.Axpy(state.Row(0), 1, next[k:])
	e.row.set(k, e.row.at(k)-e.shift)
}
