package svd

import (
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// The eigenvectors of the Gram matrix Y·Yᵀ are the rotation that Jacobi is
// looking for, and cost about as much as one of its ten sweeps. Rounding leaves
// cosines of ε·σ₁²/(σᵢσⱼ), which one sweep then removes.
//
// That takes nothing from the accuracy while the cosines are small. Each new
// row is then summed from terms that are no larger, beside it, than in Jacobi's
// own rotations. Where they would not be small, a short row would be the
// difference of long ones. So the start is made band by band, among rows of like
// length, and is dropped if the band's eigenvalues show it to be ill-conditioned.
const (
	bandRange    = 0x1p-17 // the shortest row of a band, beside its first
	gramCondStop = 0x1p-44 // the smallest eigenvalue of a band, beside its largest
)

func (s *jacobi) warmStart(job *work.Job) {
	n := s.x.Rows
	for lo, hi := 0, 0; lo < n && s.length(lo) > 0 && job.Err() == nil; lo = hi {
		for hi = lo + 1; hi < n && s.length(hi) >= bandRange*s.length(lo) && s.length(hi) > 0; {
			hi++
		}
		if hi-lo < job.WarmStartOrder {
			continue
		}
		if lo > 0 {
			// What the band shares with the longer rows is no part of its singular vectors.
			s.sweepBlocks(job, span{0, lo}, span{lo, hi})
		}
		s.diagonalizeBand(job, lo, hi)
	}
}

func (s *jacobi) diagonalizeBand(job *work.Job, lo, hi int) {
	defer job.Release(job.Mark())
	band, unit := dense.Rows(s.x, lo, hi), slices.Max(s.scales[lo:hi])
	y := job.BufferMatrix(band.Dims())
	for i := range y.Rows {
		kernel.Scale(y.Row(i), s.scales[lo+i]/unit, band.Row(i))
	}
	rotation, ok := gramEigenvectors(job, y)
	if !ok {
		return
	}
	gemm.Mul(job, band, gemm.N(rotation), gemm.N(y))
	for i := lo; i < hi; i++ {
		s.scales[i] = unit
		s.measure(i)
	}
	if s.turns.Rows == 0 {
		return
	}
	// No row from hi on has been touched, nor any row at all if this band is the first.
	turns, old := s.turns.View(lo, 0, hi-lo, hi), y.View(0, 0, hi-lo, hi)
	if lo == 0 {
		turns.Copy(rotation)
		return
	}
	old.Copy(turns)
	gemm.Mul(job, turns, gemm.N(rotation), gemm.N(old))
}

// gramEigenvectors returns those of Y·Yᵀ as rows, by falling eigenvalue, if they are safe to use.
func gramEigenvectors(job *work.Job, y matrix.Dense) (_ matrix.Dense, ok bool) {
	n := y.Rows
	gram, values := qr.Working{T: job.Matrix(n, n), Zt: job.Matrix(n, n)}, job.Buffer(n)
	gemm.Mul(job, gram.T, gemm.N(y), gemm.T(y))
	if gram.Diagonalize(job, values) != nil || !(slices.Min(values) > gramCondStop*slices.Max(values)) {
		return matrix.Dense{}, false
	}
	sorted := gram.T
	for k, i := range dense.FallingOrder(job, values) {
		copy(sorted.Row(k), gram.Zt.Row(i))
	}
	return sorted, true
}
