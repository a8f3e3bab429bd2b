package infer

import (
	"cmp"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

type denseStorage struct{ *krylov.Dense }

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

func (denseStorage) changed() {}

func (m denseStorage) clone() storage { return denseStorage{&krylov.Dense{Dense: m.Clone()}} }

// multiplyNoise forms the residual a tile at a time, each beside its mirror
// image, so that M is read once. Three tiles fit in the second-level cache.
func (m denseStorage) multiplyNoise(job *work.Job, z *noise, products []noiseProduct) {
	const mostParts, mostSums = 8, 256
	defer job.Release(job.Mark())
	var pairs [][2]span
	tiles := (m.Rows-1)/(4*job.Panel) + 1
	side := ((m.Rows-1)/tiles + 8) &^ 7
	for i := 0; i < m.Rows; i += side {
		for j := i; j < m.Rows; j += side {
			pairs = append(pairs, [2]span{{i, min(m.Rows, i+side)}, {j, min(m.Rows, j+side)}})
		}
	}

	// Each part has sums of its own, so their number depends on the sizes alone.
	vectors := 1
	for _, p := range products {
		vectors += p.direct.In.Rows + p.transposed.In.Rows
	}
	parts := make([][]noiseProduct, min(max(mostSums/vectors&^1, 2), mostParts, len(pairs)))
	for k := range parts {
		parts[k] = slices.Clone(products)
		for i := 0; i < len(products) && k > 0; i++ {
			parts[k][i].direct, parts[k][i].transposed = request(job, products[i].direct.In), request(job, products[i].transposed.In)
		}
	}
	job.Parallel(len(parts), func(job *work.Job, k int) {
		services := bothWays(parts[k])
		for _, pair := range pairs[k*len(pairs)/len(parts) : (k+1)*len(pairs)/len(parts)] {
			if job.Err() == nil {
				m.multiplyTile(job, z, services, pair[0], pair[1])
			}
		}
	})
	job.Ranges(m.Rows, 512, func(_ *work.Job, lo, hi int) {
		for _, part := range parts[1:] {
			for i, p := range part {
				dense.Add(dense.Cols(products[i].direct.Out, lo, hi), 1, dense.Cols(p.direct.Out, lo, hi))
				dense.Add(dense.Cols(products[i].transposed.Out, lo, hi), 1, dense.Cols(p.transposed.Out, lo, hi))
			}
		}
	})
}

// bothWays clears the outputs, and lists each product twice, with equal mixes
// together. A tile of a mix serves its rows for the direct request. Turned
// over, it is a tile of the transposed mix, and serves its columns for the other.
func bothWays(products []noiseProduct) (services []noiseProduct) {
	for _, p := range products {
		p.direct.Out.SetZero()
		p.transposed.Out.SetZero()
		if services = append(services, p); !p.folded {
			services = append(services, noiseProduct{mix: p.mix.transposed(), direct: p.transposed, transposed: p.direct})
		}
	}
	slices.SortStableFunc(services, func(p, q noiseProduct) int {
		return cmp.Or(cmp.Compare(p.s, q.s), cmp.Compare(p.st, q.st), cmp.Compare(p.c, q.c))
	})
	return services
}

// A span is the indices lo to hi−1.
type span struct{ lo, hi int }

func (s span) len() int                       { return s.hi - s.lo }
func (s span) of(x matrix.Dense) matrix.Dense { return dense.Cols(x, s.lo, s.hi) }

func (m denseStorage) multiplyTile(job *work.Job, z *noise, services []noiseProduct, rows, cols span) {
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

	var held mix
	for _, p := range services {
		direct := krylov.Request{In: cols.of(p.direct.In), Out: job.BufferMatrix(p.direct.In.Rows, rows.len())}
		turned := krylov.Request{In: rows.of(p.transposed.In), Out: cols.of(p.transposed.Out)}
		if rows == cols { // the tile is its own mirror image
			turned = krylov.Request{}
		}
		if p.mix != held && direct.In.Rows+turned.In.Rows > 0 {
			kernel.Quadratic(mixed.Data, h.Data, mirror.Data, p.s, p.st, p.c)
			held = p.mix
		}
		krylov.MultiplyStrip(job, mixed, direct, turned)
		weight := 1.0
		if p.folded && rows != cols {
			weight = 2
		}
		dense.Add(rows.of(p.direct.Out), weight, direct.Out)
	}
}
