package simulate

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Population is one true matrix, from which noisy copies can be drawn. It is safe for concurrent use.
type Population struct {
	// Values are the true eigenvalues, falling, and Vectors has their eigenvectors in columns.
	Values  []float64
	Vectors matrix.Dense
	// Sigma is the root of the mean variance of the noise, or 0 for a graph.
	Sigma float64

	setting     Setting
	seed        uint64
	mean, sigma matrix.Dense // by entry
	basis       matrix.Dense // the eigenvectors, in rows
}

// stream returns the generator for one purpose: 0 for the truth, and from 1 on for the draws.
func stream(seed uint64, purpose int) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(purpose)*0x9e3779b97f4a7c15+0x7472757468))
}

// NewPopulation draws the truth for a setting.
func NewPopulation(ctx context.Context, s Setting, seed uint64) (*Population, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	job, err := work.Begin(ctx, work.Settings{})
	if err != nil {
		return nil, err
	}
	defer job.End()
	p := &Population{setting: s, seed: seed, mean: matrix.NewDense(s.N, s.N)}
	if s.Shape.isGraph() {
		err = p.plantGraph(ctx, stream(seed, 0))
	} else {
		p.plantSignal(job, stream(seed, 0))
	}
	if err = cmp.Or(err, job.Err()); err != nil {
		return nil, err
	}
	p.Vectors = p.basis.Transposed()
	return p, nil
}

func fill(a matrix.Dense, entry func(i, j int) float64) matrix.Dense {
	for i := range a.Rows {
		for j := range a.Cols {
			a.Set(i, j, entry(i, j))
		}
	}
	return a
}

func (p *Population) plantSignal(job *work.Job, rng *rand.Rand) {
	s, n := p.setting, p.setting.N
	p.Values = slices.Clone(s.Values)
	slices.SortFunc(p.Values, func(x, y float64) int { return cmp.Compare(y, x) })
	p.sigma = fill(matrix.NewDense(n, n), s.deviation)
	p.Sigma = kernel.Norm(p.sigma.Data) / float64(n)
	if weakest := 1.0; s.NoiseShare > 0 {
		if len(p.Values) > 0 {
			weakest = math.Abs(slices.MinFunc(p.Values, func(x, y float64) int { return cmp.Compare(math.Abs(x), math.Abs(y)) }))
		}
		wanted := weakest * math.Sqrt(s.NoiseShare/float64(n))
		kernel.Scale(p.sigma.Data, wanted/p.Sigma, p.sigma.Data)
		p.Sigma = wanted
	}
	if last := len(p.Values) - 1; s.Gap > 0 {
		p.Values[last] = p.Values[last-1] - s.Gap*p.Sigma
	}

	p.basis = fill(matrix.NewDense(len(p.Values), n), func(k, i int) float64 {
		if s.Shape != LoudBlock {
			return rng.NormFloat64()
		} else if k == 1 && i >= n/2 {
			return -1
		}
		return 1
	})
	if p.basis.Rows > 0 {
		p.basis.Copy(krylov.Orthonormal(job, p.basis))
	}
	weighted := fill(job.Matrix(p.basis.Dims()), func(k, i int) float64 { return p.Values[k] * p.basis.At(k, i) })
	gemm.Mul(job, p.mean, gemm.T(weighted), gemm.N(p.basis))
	fill(p.mean, func(i, j int) float64 { return p.mean.At(min(i, j), max(i, j)) }) // symmetric to the last bit
}

// deviation returns σᵢⱼ, before any scaling to a noise share.
func (s Setting) deviation(i, j int) float64 {
	n := float64(s.N)
	unit := 1 / math.Sqrt(n*math.Log(n))
	switch s.Shape {
	case RisingRows:
		return unit * (0.1 + 0.4*float64(i)/(n-1))
	case RisingNodes:
		return unit * 0.3 * math.Sqrt((0.3+float64(i+1)/n)*(0.3+float64(j+1)/n))
	case LoudColumns:
		if j < s.N/20 {
			return unit * 1.8
		}
	case LoudBlock:
		variance := 0.01
		if max(i, j) < s.N/2 {
			variance++
		}
		if i == j {
			variance /= 2
		}
		return unit * math.Sqrt(variance)
	}
	return unit * 0.3
}

// plantGraph sets the edge probabilities, and finds their two eigenpairs.
func (p *Population) plantGraph(ctx context.Context, rng *rand.Rand) error {
	n, within, between := p.setting.N, 0.16, 0.04
	theta := make([]float64, n)
	for i := range theta {
		if theta[i] = 0.5 + rng.Float64(); p.setting.Shape == HubGraph {
			theta[i] = math.Exp(rng.ExpFloat64() / 2.5)
		}
	}
	split := n * 2 / 5
	if p.setting.Shape == HubGraph {
		within = capHubs(theta, split)
		between = within / 10
	}
	fill(p.mean, func(i, j int) float64 {
		if (i < split) == (j < split) {
			return theta[i] * theta[j] * within
		}
		return theta[i] * theta[j] * between
	})
	d, err := eig.Leading(ctx, p.mean, 2, eig.Options{Right: true})
	if err == nil {
		p.Values, p.basis = []float64{real(d.Values[0]), real(d.Values[1])}, d.RightVectors().Transposed()
	}
	return err
}

// capHubs returns the factor that gives a mean degree of 10, and lowers the
// largest θ until no probability is above 0.95.
func capHubs(theta []float64, split int) (within float64) {
	degree := min(10, float64(len(theta))/4)
	for range 50 {
		var sums [2]float64
		for i, t := range theta {
			sums[min(1, i/split)] += t
		}
		within = degree * float64(len(theta)) / (sums[0]*sums[0] + sums[1]*sums[1] + sums[0]*sums[1]/5)
		for i, t := range theta {
			theta[i] = min(t, math.Sqrt(0.95/within))
		}
	}
	return within
}

// Draw returns noisy copy number trial, with NaN where entries are missing.
func (p *Population) Draw(trial int) matrix.Dense {
	a := matrix.NewDense(p.mean.Dims())
	p.draw(a, stream(p.seed, 1+trial))
	return a
}

func (p *Population) draw(a matrix.Dense, rng *rand.Rand) {
	s := p.setting
	switch {
	case s.Shape.isGraph():
		p.drawEdges(a, rng)
	case s.SamplingRate > 0 && s.Reciprocity == 0:
		p.drawSample(a, rng)
	default:
		s.Law.fill(a, rng)
		correlate(a, s.Reciprocity)
		for i := range a.Rows {
			kernel.Multiply(a.Row(i), a.Row(i), p.sigma.Row(i))
			kernel.Axpy(a.Row(i), 1, p.mean.Row(i))
		}
	}
	if s.SamplingRate > 0 && (s.Reciprocity != 0 || s.Shape.isGraph()) {
		fill(a, func(i, j int) float64 { return keepIf(rng.Float64() < s.SamplingRate, a.At(i, j), math.NaN()) })
	}
	for i := 0; i < a.Rows && s.MissingDiagonal; i++ {
		a.Set(i, i, math.NaN())
	}
}

func keepIf(keep bool, x, otherwise float64) float64 {
	if keep {
		return x
	}
	return otherwise
}

// drawSample spends random numbers only on the entries that are observed, by jumping from one to the next.
func (p *Population) drawSample(a matrix.Dense, rng *rand.Rand) {
	kernel.Scale(a.Data, math.NaN(), a.Data)
	scale := -1 / math.Log1p(-p.setting.SamplingRate)
	jump := func() int { return int(min(rng.ExpFloat64()*scale, float64(len(a.Data)))) }
	for k := jump(); k < len(a.Data); k += 1 + jump() {
		a.Data[k] = p.mean.Data[k] + p.sigma.Data[k]*p.setting.Law.draw(rng)
	}
}

func (p *Population) drawEdges(a matrix.Dense, rng *rand.Rand) {
	for i := range a.Rows {
		for j, chance := range p.mean.Row(i)[:i+1] {
			edge := keepIf(rng.Float64() < chance, 1, 0)
			if a.Set(i, j, edge); rng.Float64() >= p.setting.Reciprocity {
				edge = keepIf(rng.Float64() < chance, 1, 0)
			}
			a.Set(j, i, edge)
		}
	}
}

// correlate mixes each entry with its mirror image, to correlation τ and variance 1.
func correlate(z matrix.Dense, tau float64) {
	even, odd := math.Sqrt(1+tau)/2, math.Sqrt(1-tau)/2
	for i := 0; i < z.Rows && tau != 0; i++ {
		for j, x := range z.Row(i)[:i] {
			y := z.At(j, i)
			z.Set(i, j, even*(x+y)+odd*(x-y))
			z.Set(j, i, even*(x+y)-odd*(x-y))
		}
	}
}
