package infer

import (
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

type sparseStorage struct{ *krylov.Sparse }

func (m sparseStorage) survey(*work.Job) (largest, nonzeros float64) {
	_, _, values := m.Raw()
	return kernel.MaxAbs(values), kernel.Nonzeros(values)
}

func (m sparseStorage) row(i int) row {
	columns, values := m.Row(i)
	return row{i, columns, values}
}

func (m sparseStorage) changed() { m.Turned = nil }

func (m sparseStorage) clone() storage {
	return sparseStorage{&krylov.Sparse{CSR: m.Map(func(_, _ int, x float64) float64 { return x })}}
}

// Where an entry is stored the two parts of S nearly cancel, and rounding is
// left. The cushion keeps S positive, so noise below about 1e-7 of the entries
// is taken to be that large.
const cushion = 64 * dense.Eps

// multiplyNoise splits each mix in two. Where neither Mᵢⱼ nor Mⱼᵢ is stored, Ĥ
// is minus the fit, and a mix of that has rank r². The rest is a correction at
// the places of M and of Mᵀ.
func (m sparseStorage) multiplyNoise(job *work.Job, z *noise, products []noiseProduct) {
	defer job.Release(job.Mark())
	c := correction{noise: z, r: krylov.Interleave(job, z.fit.r)}
	if !z.fit.symmetric {
		c.l = krylov.Interleave(job, z.fit.l)
	}
	for _, p := range products {
		for side, x := range [...]mix{p.mix, p.mix.transposed()} {
			if r := p.requests()[side]; r.In.Rows > 0 {
				z.fit.multiplySquares(job, mix{x.s * (1 + cushion), x.st * (1 + cushion), x.c}, r)
				c.requests = append(c.requests, mixedRequest{x, krylov.Interleave(job, r.In), r.Out})
			}
		}
	}
	turned := m.Transpose()
	krylov.EachChunk(job, m.CSR, func(job *work.Job, chunk krylov.Chunk) { c.add(job, chunk, turned, false) })
	krylov.EachChunk(job, turned, func(job *work.Job, chunk krylov.Chunk) { c.add(job, chunk, m.CSR, true) })
}

type mixedRequest struct {
	mix
	in  []krylov.Group
	out matrix.Dense
}

// A correction holds, in groups, the vectors that the stored entries must reach.
type correction struct {
	*noise
	l, r     []krylov.Group
	requests []mixedRequest
}

// add works out the corrections for a chunk of M, or of Mᵀ if turned, and uses them for all the requests.
func (c correction) add(job *work.Job, chunk krylov.Chunk, transpose *matrix.CSR, turned bool) {
	count := len(chunk.Values)
	h, mirror, shares := job.Buffer(count), work.Scratch[float64](job, count), job.Buffer(count)
	copy(h, chunk.Values)
	chunk.Mirror(transpose, mirror, shares)
	if turned {
		h, mirror = mirror, h
	}
	if c.gains != nil {
		gains := krylov.Group{Rows: len(c.gains), Cols: 1, Data: c.gains, Stride: 1}
		kernel.Inflate(h, mirror, chunk.Sample(job, dense.Vector(c.gains), []krylov.Group{gains}), 1)
	}
	fitted := chunk.Sample(job, c.fit.l, c.r)
	opposite := fitted
	if !c.fit.symmetric {
		opposite = chunk.Sample(job, c.fit.r, c.l)
	}
	kernel.Axpy(h, -1, fitted)
	kernel.Axpy(mirror, -1, opposite)

	chunk.Values = job.Buffer(count)
	counted := job.Buffer(count)
	for _, r := range c.requests {
		kernel.Quadratic(chunk.Values, h, mirror, r.s, r.st, r.c)
		kernel.Quadratic(counted, fitted, opposite, r.s, r.st, r.c)
		kernel.Axpy(chunk.Values, -1, counted)
		kernel.Multiply(chunk.Values, chunk.Values, shares)
		chunk.Multiply(job, r.in, r.out, true)
	}
}
