package infer

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// A residual is the noise that is left by the symmetric fit Bᵀ·K·B.
type residual struct {
	summary
	noise *noise
	basis matrix.Dense // B, in orthonormal rows
	fill  []float64    // of the diagonal's gaps
	// strained says that the fill reached its limit, and runaway that one node has a component to itself.
	strained, runaway bool
}

const (
	maxLeverage     = 0.5 // for the gains, which would else be unbounded on coherent data
	runawayLeverage = 0.75
)

// newResidual takes the fit out of M, and fills the diagonal's gaps from it.
//
// The fit also takes a share of the symmetric part of the noise, the leverage
// ℓᵢ = ‖column i of B‖² from each side. The gains gᵢ = 1/√(1 − ℓᵢ) put that back.
func (f *fitter) newResidual(basis matrix.Dense) *residual {
	defer f.job.Release(f.job.Mark())
	clear(f.fill)
	skew := f.skewImages(basis)
	r := &residual{basis: basis}
	core := f.fitCore(r, skew.core)
	gains := lowRank{l: basis, r: basis}.diagonal(make([]float64, f.n))
	for i, leverage := range gains {
		r.runaway = r.runaway || len(f.gaps) > 0 && leverage > runawayLeverage && f.isGap(i)
		gains[i] = 1 / math.Sqrt(1-min(leverage, maxLeverage))
	}
	fit := lowRank{l: f.job.ResultMatrix(basis.Dims()), r: timesRow(f.job, basis, gains).Clone(), symmetric: true}
	gemm.Mul(f.job, fit.l, gemm.N(core), gemm.N(fit.r))
	r.noise = newNoise(f.observed, fit, gains)
	r.summary = f.summarize(r.noise)
	r.skew = skew
	return r
}

// fitCore returns K and sets the fill, which depend on each other: K is that of
// M plus that of the fill, and the fill is the diagonal of Bᵀ·K·B.
func (f *fitter) fitCore(r *residual, unfilled matrix.Dense) matrix.Dense {
	job, rank := f.job, r.basis.Rows
	r.fill = make([]float64, len(f.gaps))
	if len(f.gaps) == 0 || rank == 0 {
		return unfilled
	}
	b := r.basis
	if len(f.gaps) < f.n {
		b = job.Matrix(rank, len(f.gaps))
		for k := range rank {
			for at, i := range f.gaps {
				b.Set(k, at, r.basis.At(k, i))
			}
		}
	}
	core, limit := job.Clone(unfilled), fillRange*f.largest
	for change, rounds := math.Inf(1), 0; change > 4*dense.Eps*dense.MaxAbs(core) && rounds < maxFills; rounds++ {
		mark := job.Mark()
		lowRank{l: gemm.New(job, gemm.N(core), gemm.N(b)), r: b}.diagonal(r.fill)
		if r.strained = kernel.MaxAbs(r.fill) > limit; r.strained {
			for at, x := range r.fill {
				r.fill[at] = min(max(x, -limit), limit)
			}
		}
		next := job.Matrix(rank, rank)
		dense.Dots(next, timesRow(job, b, r.fill), b)
		dense.Add(next, 1, unfilled)
		dense.Add(core, -1, next)
		change = dense.MaxAbs(core)
		core.Copy(next)
		job.Release(mark)
	}
	copy(f.fill, r.fill)
	return core
}

// skewImages holds, for the rows b of a basis, what one pass with M and Mᵀ tells.
type skewImages struct {
	images matrix.Dense // (M − Mᵀ)·b/2
	core   matrix.Dense // B·(M + Mᵀ)·Bᵀ/2
}

func (f *fitter) skewImages(basis matrix.Dense) skewImages {
	s := skewImages{f.job.ResultMatrix(basis.Dims()), matrix.NewDense(basis.Rows, basis.Rows)}
	if basis.Rows == 0 {
		return s
	}
	defer f.job.Release(f.job.Mark())
	direct, transposed := request(f.job, basis), request(f.job, basis)
	f.Multiply(f.job, direct, transposed)
	dense.Add(s.images, 0.5, direct.Out)
	dense.Add(s.images, -0.5, transposed.Out)
	dense.Add(direct.Out, -1, s.images)
	dense.Dots(s.core, direct.Out, basis)
	return s
}

// span returns an orthonormal basis midway between the right and left
// invariant subspaces: the leading singular vectors of their bases side by side.
// Their Gram matrix has eigenvalues from 1 to 2 there, so it loses nothing.
func (f *fitter) span(e eigenpairs) (matrix.Dense, error) {
	job, rank := f.job, e.rank()
	basis := job.ResultMatrix(rank, f.n)
	if rank == 0 {
		return basis, nil
	}
	defer job.Release(job.Mark())
	both := dense.Stack(job, krylov.Orthonormal(job, dense.Cols(e.u, 0, f.n)), krylov.Orthonormal(job, dense.Cols(e.w, 0, f.n)))
	gram, values := qr.Working{T: job.Matrix(2*rank, 2*rank), Zt: job.Matrix(2*rank, 2*rank)}, job.Buffer(2*rank)
	dense.Dots(gram.T, both, both)
	job.Nested++
	err := gram.Diagonalize(job, values)
	if job.Nested--; err != nil {
		return matrix.Dense{}, err
	}
	weights := job.BufferMatrix(rank, 2*rank)
	for k, i := range dense.FallingOrder(job, values)[:rank] {
		kernel.Scale(weights.Row(k), 1/math.Sqrt(values[i]), gram.Zt.Row(i))
	}
	gemm.Mul(job, basis, gemm.N(weights), gemm.N(both))
	return basis, nil
}
