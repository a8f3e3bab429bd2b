package infer

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/matrix"
)

// Injection adjusts the method [Injected]. The zero value is the usual choice.
type Injection struct {
	// Draws is the number of noisy copies that are averaged. 0 means 10.
	Draws int
	// Sigma is the standard deviation of the noise in an entry. 0 means to estimate it.
	Sigma float64
	// Seed selects the noise.
	Seed uint64
}

const maxDraws = 10_000

// injected is Appendix A. If H is symmetric and Gaussian and H̃ is skew with the
// same variance, then Hᵢⱼ + H̃ᵢⱼ and Hᵢⱼ − H̃ᵢⱼ are independent, as the paper
// needs. The estimates are averaged as in (79), and the variances are those of
// the first draw, as in (80).
func (f *fitter) injected() error {
	if _, err := f.fillBySVD(); err != nil {
		return err
	}
	symmetric, err := f.symmetricEntries()
	if err != nil {
		return err
	}
	sigma := math.Ldexp(f.opts.Injection.Sigma, -f.exp)
	if sigma == 0 {
		if sigma, err = f.estimateSigma(symmetric); err != nil {
			return err
		}
	}
	rng := rand.New(rand.NewPCG(f.opts.Injection.Seed, 0x696e6a656374))
	draw := func(into matrix.Dense) *fitter {
		addSkewNoise(into, symmetric, sigma, rng)
		data := &observed{storage: denseStorage{&krylov.Dense{Dense: into}}, n: f.n, largest: f.largest}
		return &fitter{observed: data, job: f.job, opts: f.opts, model: f.model}
	}
	if err := draw(matrix.NewDense(f.n, f.n)).paper(); err != nil {
		return err
	}
	return f.averageDraws(draw)
}

func (f *fitter) averageDraws(draw func(into matrix.Dense) *fitter) error {
	components, spare := f.model.components, f.job.BufferMatrix(f.n, f.n)
	means := make([]mean, len(components))
	for l, c := range components {
		means[l] = mean{c.estimator.(twoBranches)}
	}
	draws := cmp.Or(f.opts.Injection.Draws, 10)
	for done := 1; done < draws; done++ {
		f.job.Report("noise injection", done, draws)
		g := draw(spare)
		pairs, err := g.eigenpairs(g.plan(g.operator(), f.opts.Rank, matrix.KrylovOptions{Tolerance: eigenTolerance, Start: f.model.h}))
		if err != nil {
			return tooManyComponents(err)
		}
		pairs = pairs.ordered(f.opts.Rank, f.n)
		for l := range components {
			if components[l].reason == None && g.paperReason(pairs, l) == None {
				means[l] = means[l].with(g.twoBranches(pairs, l))
				components[l].value += (pairs.values[l] - components[l].value) / complex(float64(len(means[l])), 0)
			}
		}
	}
	for l := range components {
		components[l].estimator = means[l]
	}
	return nil
}

func (f *fitter) symmetricEntries() (matrix.Dense, error) {
	if f.n > matrix.MaxDenseEntries/f.n {
		return matrix.Dense{}, fmt.Errorf("%w: noise injection makes the matrix dense, and %d×%d is past the limit of %d entries; use the calibrated method",
			matrix.ErrTooLarge, f.n, f.n, matrix.MaxDenseEntries)
	}
	a := f.job.Matrix(f.n, f.n)
	for i := range f.n {
		r := f.row(i)
		for k, x := range r.values {
			a.Set(i, r.column(k), x)
		}
	}
	for k, i := range f.gaps {
		a.Set(i, i, f.fill[k])
	}
	return a, checkSymmetric(a, "noise injection")
}

// estimateSigma divides the squares of the residual by its degrees of freedom.
func (f *fitter) estimateSigma(a matrix.Dense) (float64, error) {
	fit, err := f.bestFitFrom(f.opts.Rank, matrix.Dense{})
	if err != nil {
		return 0, tooManyComponents(err)
	}
	squares := 0.0
	for _, sum := range f.summarize(newNoise(f.observed, fit, nil)).rowSums {
		squares += sum
	}
	free := float64(a.Rows - f.opts.Rank)
	return math.Sqrt(max(0, squares) / max(1, free*free-float64(len(f.gaps)))), nil
}

func addSkewNoise(dst, a matrix.Dense, sigma float64, rng *rand.Rand) {
	for i := range a.Rows {
		dst.Set(i, i, a.At(i, i))
		for j, x := range a.Row(i)[:i] {
			skew := sigma * rng.NormFloat64()
			dst.Set(i, j, x+skew)
			dst.Set(j, i, x-skew)
		}
	}
}

// A mean is the average of the estimators of several draws.
type mean []twoBranches

// with adds a draw, with the sign that agrees with the first.
func (m mean) with(t twoBranches) mean {
	if kernel.Dot(t.u, m[0].u) < 0 {
		kernel.Scale(t.u, -1, t.u)
		kernel.Scale(t.w, -1, t.w)
	}
	return append(m, t)
}

func (m mean) form(a []float64, stdErr float64) (sum float64) {
	for _, t := range m {
		sum += t.form(a, stdErr)
	}
	return sum / float64(len(m))
}

func (m mean) entry(i int, stdErr float64) (sum float64) {
	for _, t := range m {
		sum += t.entry(i, stdErr)
	}
	return sum / float64(len(m))
}
