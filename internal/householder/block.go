package householder

import (
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Block is a product of reflectors in WY form: H₀H₁… = I − WᵀV, where row k
// of V is the vector of Hₖ.
type Block struct{ V, W matrix.Dense }

// Extend takes Hₖ into the product, once its vector is in row k of V and the
// reflectors before it are in. It leaves −vᵢᵀvₖ, for i < k, in overlaps.
func (b Block) Extend(k int, tau float64, overlaps []float64) {
	v, w := b.V.Row(k), b.W.Row(k)
	overlaps = overlaps[:k]
	kernel.MatVec(overlaps, b.V.Data, b.V.Stride, v)
	kernel.Scale(overlaps, -1, overlaps)
	copy(w, v)
	kernel.AddVecMat(w, overlaps, b.W.Data, b.W.Stride)
	kernel.Scale(w, tau, w)
}

// Transposed returns the block of the same reflectors in the opposite order.
func (b Block) Transposed() Block { return Block{V: b.W, W: b.V} }

// stripRows is the height of a strip of X that stays in cache between the two products.
const stripRows = 48

// MulRight sets X = X·(I − WᵀV).
func (b Block) MulRight(job *work.Job, x matrix.Dense) {
	defer job.Release(job.Mark())
	wt := job.BufferMatrix(b.W.Cols, b.W.Rows)
	wt.CopyTransposed(b.W)
	job.Ranges(x.Rows, stripRows, func(job *work.Job, lo, hi int) {
		strip := x.View(lo, 0, hi-lo, x.Cols)
		gemm.MulAdd(job, strip, -1, gemm.N(gemm.New(job, gemm.N(strip), gemm.N(wt))), gemm.N(b.V))
	})
}
