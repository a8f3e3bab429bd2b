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

func (m denseStorage) survey(job *work.Job) (largest, nonzeros float64) {
	size := max(64, int(job.ParallelWork)/4/m.Cols)
	parts := make([][2]float64, (m.Rows+size-1)/size)
	job.Ranges(m.Rows, size, func(_ *work.Job, lo, hi int) {
		var part [2]float64
		for i := lo; i < hi; i++ {
			part = [2]float64{max(part[0], kernel.MaxAbs(m.Row(i))), part[1] + kernel.Nonzeros(m.Row(i))}
		}
		parts[lo/size] = part
	})
	for _, part := range parts {
		largest, nonzeros = max(largest, part[0]), nonzeros+part[1]
	}
	return largest, nonzeros
}

func (m denseStorage) row(i int) row { return row{index: i, values: m.Row(i)} }

func (m denseStorage) mapped(f func(row)) storage {
	c := denseStorage{krylov.Dense{Dense: m.Clone()}}
	for i := range c.Rows {
		f(c.row(i))
	}
	return c
}

// noiseTile is the side of a tile of the residual. Three of them fit in the second-level cache.
var noiseTile = 128

// multiplyNoise forms the residual a tile at a time, each beside its mirror
// image, so that M is read once.
func (m denseStorage) multiplyNoise(job *work.Job, z *noise, products []noiseProduct) {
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
					m.multiplyTile(job, z, parts[k], span{i, min(n, i+side)}, span{j, min(n, j+side)})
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

func (m denseStorage) multiplyTile(job *work.Job, z *noise, products []noiseProduct, rows, cols span) {
	defer job.Release(job.Mark())
	tile := func() matrix.Dense {
		return matrix.Dense{Rows: rows.len(), Cols: cols.len(), Data: job.Buffer(rows.len() * cols.len()), Stride: cols.len()}
	}
	h, mirror, mixed := tile(), tile(), tile() // of Ĥ, of Ĥᵀ, and of a mix
	h.Copy(m.View(rows.lo, cols.lo, rows.len(), cols.len()))
	mirror.CopyTransposed(m.View(cols.lo, rows.lo, cols.len(), rows.len()))
	for i := 0; i < h.Rows && z.gains != nil; i++ {
		kernel.Inflate(h.Row(i), mirror.Row(i), z.gains[cols.lo:], z.gains[rows.lo+i])
	}
	gemm.MulAdd(job, h, -1, gemm.T(rows.of(z.fit.l)), gemm.N(cols.of(z.fit.r)))
	gemm.MulAdd(job, mirror, -1, gemm.T(rows.of(z.fit.r)), gemm.N(cols.of(z.fit.l)))
	for i := 0; i < h.Rows && rows == cols; i++ {
		h.Set(i, i, 0)
		mirror.Set(i, i, 0)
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
