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
	bandRange    = 0x1p-17 // the shortest row of a band, beside its longest
	gramCondStop = 0x1p-44 // the smallest eigenvalue of a band, beside its largest
)

// startAtOnce makes the start on all the rows as one band, and reports whether
// that was safe. If not, the matrix is as it was.
func (s *jacobi) startAtOnce(job *work.Job) bool {
	if s.bandEnd(0) < s.x.Rows || !s.diagonalizeBand(job, 0, s.x.Rows) {
		for i, scale := range s.scales {
			kernel.Scale(s.row(i), scale, s.row(i))
		}
		return false
	}
	return true
}

func (s *jacobi) warmStart(job *work.Job) {
	n, middle := s.x.Rows, -1 // of the band before
	for lo, hi := 0, 0; lo < n && s.length(lo) > 0 && job.Err() == nil; lo = hi {
		if hi = s.bandEnd(lo); hi-lo < 2*job.WarmStartOrder {
			middle = -1
			continue
		}
		if lo > 0 {
			// What the band shares with the longer rows is no part of its singular vectors.
			s.sweepBlocks(job, span{0, lo}, span{lo, hi}, matrix.Dense{})
		}
		s.diagonalizeBand(job, lo, hi)
		// Rows on either side of the border may be alike in length, and so far from orthogonal.
		if middle >= 0 {
			s.diagonalizeBand(job, middle, min(s.bandEnd(middle), hi))
		}
		middle = (lo + hi) / 2
	}
}

// bandEnd returns the first row after lo that is too long or too short for its band.
func (s *jacobi) bandEnd(lo int) (hi int) {
	shortest, longest := s.length(lo), s.length(lo)
	for hi = lo + 1; hi < s.x.Rows; hi++ {
		if shortest, longest = min(shortest, s.length(hi)), max(longest, s.length(hi)); !(shortest > bandRange*longest) {
			break
		}
	}
	return hi
}

func (s *jacobi) diagonalizeBand(job *work.Job, lo, hi int) (done bool) {
	defer job.Release(job.Mark())
	unit := slices.Max(s.scales[lo:hi])
	for i := lo; i < hi; i++ {
		if s.scales[i] != unit {
			kernel.Scale(s.row(i), s.scales[i]/unit, s.row(i))
			s.scales[i], s.norms[i] = unit, s.norms[i]*(s.scales[i]/unit)
		}
	}
	rotation, ok := gramEigenvectors(job, dense.Rows(s.x, lo, hi))
	if !ok {
		return false
	}
	gemm.MulLeft(job, rotation, dense.Rows(s.x, lo, hi))
	for i := lo; i < hi; i++ {
		s.measure(i)
	}
	if s.turns.Rows > 0 && lo == 0 { // then these rows are still those of the identity
		s.turns.View(0, 0, hi, hi).Copy(rotation)
	} else if s.turns.Rows > 0 {
		gemm.MulLeft(job, rotation, dense.Rows(s.turns, lo, hi))
	}
	return true
}

// gramEigenvectors returns those of Y·Yᵀ as rows, by falling eigenvalue, if they are safe to use.
func gramEigenvectors(job *work.Job, y matrix.Dense) (_ matrix.Dense, ok bool) {
	n := y.Rows
	gram, values := qr.Working{T: job.Matrix(n, n), Zt: job.Matrix(n, n)}, job.Buffer(n)
	gemm.Gram(job, gram.T, y)
	job.Nested++
	err := gram.Diagonalize(job, values)
	if job.Nested--; err != nil || !(slices.Min(values) > gramCondStop*slices.Max(values)) {
		return matrix.Dense{}, false
	}
	sorted := gram.T
	for k, i := range dense.FallingOrder(job, values) {
		copy(sorted.Row(k), gram.Zt.Row(i))
	}
	return sorted, true
}
