package infer

import (
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// noise is the residual Ĥ: the matrix M with its symmetric part multiplied by
// g·gᵀ entry by entry, less a low-rank fit. Every variance is made from
// products with S = Ĥ∘Ĥ, which estimates the variances of the entries, and with
// C = Ĥ∘Ĥᵀ off the diagonal, which estimates their covariances. None of these
// matrices is stored.
type noise struct {
	data     storage
	fit      lowRank
	gains    []float64 // g, or nil for ones
	diagonal []float64 // of S
}

// A mix is the matrix s·S + st·Sᵀ + c·C.
type mix struct{ s, st, c float64 }

func (m mix) transposed() mix { return mix{m.st, m.s, m.c} }

// A noiseProduct asks for products with a mix and with its transpose.
type noiseProduct struct {
	mix
	direct, transposed krylov.Request
	// folded lets any F with F + Fᵀ = 2·mix stand for a symmetric mix. That keeps
	// its quadratic forms, and a triangular F takes half the work.
	folded bool
}

func (p noiseProduct) requests() [2]krylov.Request { return [2]krylov.Request{p.direct, p.transposed} }

func newNoise(o *observed, fit lowRank, gains []float64) *noise {
	h := fit.diagonal(make([]float64, o.n))
	for i := range h {
		if x := o.At(i, i); gains == nil {
			h[i] -= x
		} else {
			h[i] -= x * gains[i] * gains[i]
		}
	}
	for _, i := range o.gaps {
		h[i] = 0
	}
	kernel.Multiply(h, h, h)
	return &noise{data: o.storage, fit: fit, gains: gains, diagonal: h}
}

// request returns a request for the images of the rows of in, in scratch memory.
func request(job *work.Job, in matrix.Dense) krylov.Request {
	return krylov.Request{In: in, Out: job.BufferMatrix(in.Dims())}
}

// multiply serves all the products in one pass over M.
func (z *noise) multiply(job *work.Job, products ...noiseProduct) {
	defer job.Release(job.Mark())
	z.data.multiplyNoise(job, z, products)
	own := job.Buffer(len(z.diagonal))
	for _, p := range products {
		for _, r := range p.requests() {
			for v := 0; v < r.In.Rows && p.s+p.st != 0; v++ {
				kernel.Multiply(own, z.diagonal, r.In.Row(v))
				kernel.Axpy(r.Out.Row(v), p.s+p.st, own)
			}
		}
	}
}

// timesRow returns X with each row multiplied by y, entry by entry, in scratch memory.
func timesRow(job *work.Job, x matrix.Dense, y []float64) matrix.Dense {
	z := job.BufferMatrix(x.Dims())
	for v := range x.Rows {
		kernel.Multiply(z.Row(v), x.Row(v), y)
	}
	return z
}

// hadamard returns X∘Y in scratch memory.
func hadamard(job *work.Job, x, y matrix.Dense) matrix.Dense {
	z := job.BufferMatrix(x.Dims())
	for v := range x.Rows {
		kernel.Multiply(z.Row(v), x.Row(v), y.Row(v))
	}
	return z
}
