package infer

import (
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

type denseStorage struct{ krylov.Dense }

func (m denseStorage) maxAbs(job *work.Job) float64 {
	size := max(64, int(job.ParallelWork)/m.Cols)
	largest := make([]float64, (m.Rows+size-1)/size)
	job.Ranges(m.Rows, size, func(_ *work.Job, lo, hi int) { largest[lo/size] = dense.MaxAbs(dense.Rows(m.Dense.Dense, lo, hi)) })
	return slices.Max(largest)
}

func (m denseStorage) mapped(f func(i, j int, x float64) float64) storage {
	c := matrix.NewDense(m.Dims())
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			c.Set(i, j, f(i, j, x))
		}
	}
	return denseStorage{krylov.Dense{Dense: c}}
}

// noiseTile is the side of a tile of the residual. Three of them fit in the second-level cache.
var noiseTile = 128

// multiplyNoise forms the residual a tile at a time, each beside its mirror
// image, so that M is read once.
func (m denseStorage) multiplyNoise(job *work.Job, fit lowRank, products []noiseProduct) {
	defer job.Release(job.Mark())
	n, side := m.Rows, min(noiseTile, 4*job.Panel)
	tiles := (n + side - 1) / side
	side = ((n+tiles-1)/tiles + 7) &^ 7
	tiles = (n + side - 1) / side

	// Each part has sums of its own, so their number depends on the size alone.
	parts := make([][]noiseProduct, min(8, tiles*(tiles+1)/2))
	for k := range parts {
		parts[k] = slices.Clone(products)
		for i := range parts[k] {
			if p := &parts[k][i]; k > 0 {
				p.direct, p.transposed = request(job, p.direct.In), request(job, p.transposed.In)
			}
		}
	}
	job.Parallel(len(parts), func(job *work.Job, k int) {
		for _, p := range parts[k] {
			p.direct.Out.SetZero()
			p.transposed.Out.SetZero()
		}
		pairs, pair := tiles*(tiles+1)/2, 0
		for i := 0; i < n; i += side {
			for j := i; j < n; j, pair = j+side, pair+1 {
				if pair*len(parts)/pairs == k && job.Err() == nil {
					m.multiplyTile(job, fit, parts[k], span{i, min(n, i+side)}, span{j, min(n, j+side)})
				}
			}
		}
	})
	for _, part := range parts[1:] {
		for i, p := range part {
			dense.Add(products[i].direct.Out, 1, p.direct.Out)
			dense.Add(products[i].transposed.Out, 1, p.transposed.Out)
		}
	}
}

// A span is the indices lo to hi−1.
type span struct{ lo, hi int }

func (s span) len() int                       { return s.hi - s.lo }
func (s span) of(x matrix.Dense) matrix.Dense { return dense.Cols(x, s.lo, s.hi) }

func (m denseStorage) multiplyTile(job *work.Job, fit lowRank, products []noiseProduct, rows, cols span) {
	defer job.Release(job.Mark())
	tile := func() matrix.Dense {
		return matrix.Dense{Rows: rows.len(), Cols: cols.len(), Data: job.Buffer(rows.len() * cols.len()), Stride: cols.len()}
	}
	h, mirror, mixed := tile(), tile(), tile() // of Ĥ, of Ĥᵀ, and of a mix
	h.Copy(m.View(rows.lo, cols.lo, rows.len(), cols.len()))
	gemm.MulAdd(job, h, -1, gemm.T(rows.of(fit.l)), gemm.N(cols.of(fit.r)))
	if rows == cols {
		for i := range h.Rows {
			h.Set(i, i, 0)
		}
		mirror.CopyTransposed(h)
	} else {
		mirror.CopyTransposed(m.View(cols.lo, rows.lo, cols.len(), rows.len()))
		gemm.MulAdd(job, mirror, -1, gemm.T(rows.of(fit.r)), gemm.N(cols.of(fit.l)))
	}

	// A tile of a mix serves the rows for one request. Turned over, it is a
	// tile of the transposed mix, and serves the columns for the other.
	var held mix
	serve := func(x mix, forRows, forCols krylov.Request) {
		if forRows.In.Rows == 0 && (rows == cols || forCols.In.Rows == 0) {
			return
		}
		if x != held {
			kernel.Quadratic(mixed.Data, h.Data, mirror.Data, x.s, x.st, x.c)
			held = x
		}
		sums := job.BufferMatrix(forRows.In.Rows, rows.len())
		dense.Dots(sums, cols.of(forRows.In), mixed)
		dense.Add(rows.of(forRows.Out), 1, sums)
		if rows != cols {
			gemm.MulAdd(job, cols.of(forCols.Out), 1, gemm.N(rows.of(forCols.In)), gemm.N(mixed))
		}
	}
	for _, p := range products {
		serve(p.mix, p.direct, p.transposed)
		serve(p.mix.transposed(), p.transposed, p.direct)
	}
}
