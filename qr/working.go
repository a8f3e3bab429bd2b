package qr

import (
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/matrix"
)

// Working is a similarity A = Z·T·Zᵀ that is transformed in place. It is how
// the other solvers of this module use the package; programs use [Schur].
//
// Z is held transposed, so that a transform combines rows of it. Both matrices
// have their rows padded with zeros to whole cache lines, and entries of
// moderate size. Without Zt only eigenvalues are wanted, and then only the
// diagonal blocks of T come out right.
type Working struct{ T, Zt matrix.Dense }

func (w *Working) valuesOnly() bool { return w.Zt.Rows == 0 }

// lineStart and lineEnd round a column to the edges of its cache line. Row
// operations run between such edges, which is faster than stopping short: the
// columns taken in hold zeros, or entries that nobody will read.
func lineStart(j int) int { return j &^ 7 }
func lineEnd(j int) int   { return (j + 7) &^ 7 }

// reach returns the first row and the end of the columns that a transform
// within the diagonal block from lo to hi must update.
func (w *Working) reach(lo, hi int) (top, right int) {
	if w.valuesOnly() {
		return lo, lineEnd(hi)
	}
	return 0, lineEnd(w.T.Cols)
}

// at returns entry (i, j) of T. It and from take pointers, because the compiler
// copies a whole Dense for each call of one of its methods.
func (w *Working) at(i, j int) float64 { return w.T.Data[i*w.T.Stride+j] }

// from returns the storage of A from entry (i, j) on.
func from(a *matrix.Dense, i, j int) []float64 { return a.Data[i*a.Stride+j:] }

// mixAround applies the similarity by q to all but the diagonal block at k
// itself, which is of the given order and which the caller sets.
func (w *Working) mixAround(k, order int, q *kernel.Small) {
	if w.valuesOnly() {
		return
	}
	t := &w.T
	kernel.MixRows(from(t, k, k+order), t.Stride, t.Cols-k-order, order, q)
	kernel.MixCols(from(t, 0, k), t.Stride, k, order, q)
	kernel.MixRows(from(&w.Zt, k, 0), w.Zt.Stride, lineEnd(w.Zt.Cols), order, q)
}

// BlockOrder returns 2 if a 2×2 diagonal block of T starts at row k, and else 1.
func (w *Working) BlockOrder(k int) int {
	if k+1 < w.T.Rows && w.at(k+1, k) != 0 {
		return 2
	}
	return 1
}

// blockAbove returns the first row of the diagonal block that ends above row k.
func (w *Working) blockAbove(k int) int {
	if k >= 2 && w.at(k-1, k-2) != 0 {
		return k - 2
	}
	return k - 1
}

// Value returns the eigenvalue of the diagonal block that starts at row k, or
// the one of its pair with positive imaginary part.
func (w *Working) Value(k int) complex128 {
	if w.BlockOrder(k) == 1 {
		return complex(w.at(k, k), 0)
	}
	return complex(w.at(k, k), geometricMean(w.at(k, k+1), w.at(k+1, k)))
}

// Values fills dst with the eigenvalues in the order of T's diagonal, and returns it.
func (w *Working) Values(dst []complex128) []complex128 {
	for k := 0; k < len(dst); k++ {
		v := w.Value(k)
		if dst[k] = v; imag(v) != 0 {
			k++
			dst[k] = complex(real(v), -imag(v))
		}
	}
	return dst
}
