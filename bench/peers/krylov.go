package main

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

var methods = []struct {
	name   string
	method infer.Method
}{{"calibrated", infer.Calibrated}, {"paper", infer.Paper}}

func krylovEntries() (all []entry) {
	add := func(make func() race, format string, args ...any) {
		all = append(all, entry{name: fmt.Sprintf(format, args...), make: make})
	}
	for _, m := range methods {
		opts := infer.Options{Rank: 2, Method: m.method, Workers: *threads}
		for _, n := range []int{128, 1000, 4000} {
			add(func() race { return fitRace(figure2(n), opts, "fit") }, "%s fit, n=%d", m.name, n)
		}
		add(func() race { return denseRecipeRace(figure2(1000), opts) }, "%s fit against LAPACK, n=1000", m.name)
		add(func() race { return fitRace(testmat.Communities(1e6, 2, 20, 0.7), opts, "three calls") }, "%s fit, graph of 10⁶", m.name)
	}
	for _, k := range []int{2, 20} {
		spikes := make([]float64, k)
		for i := range spikes {
			spikes[i] = 4 - 2*float64(i)/float64(k)
		}
		for _, in := range []struct {
			name string
			make func() matrix.Operator
		}{
			{"dense 2000", func() matrix.Operator { return testmat.Spiked(2000, spikes...) }},
			{"dense 1000, small gap", func() matrix.Operator { return testmat.Spiked(1000) }},
			{"sparse 10⁵", func() matrix.Operator { return testmat.Communities(1e5, k, 20, 0.7) }},
			{"sparse 10⁴, small gap", func() matrix.Operator { return testmat.Communities(1e4, 1, 10, 0) }},
		} {
			add(func() race { return leadingRace(in.make(), k) }, "Leading, k=%d, %s", k, in.name)
			add(func() race { return truncatedRace(in.make(), k) }, "Truncated, k=%d, %s", k, in.name)
		}
	}
	return all
}

func scenario(name string, n int) simulate.Setting {
	s, err := simulate.Find(name)
	must(err)
	s.N = n
	return s.Setting
}

func draw(s simulate.Setting) matrix.Dense {
	p, err := simulate.NewPopulation(ctx, s, 1)
	must(err)
	return p.Draw(0)
}

func figure2(n int) matrix.Dense { return draw(scenario("figure2", n)) }

// fitContender makes a fit and the interval for its last eigenvalue.
func fitContender(a matrix.Operator, opts infer.Options, moduli *[]float64) contender {
	return ours(func() (*infer.Model, error) {
		m, err := infer.Fit(ctx, a, opts)
		if err == nil {
			_, err = m.Eigenvalue(m.Rank() - 1)
		}
		return m, err
	}, func(m *infer.Model) error {
		for l := range m.Rank() {
			e, err := m.Eigenvalue(l)
			if *moduli = append(*moduli, math.Abs(e.Value)); err != nil || !(e.StdErr > 0) {
				return cmp.Or(err, fmt.Errorf("component %d has no interval", l))
			}
		}
		return nil
	})
}

// fitRace allows for the calibrated eigenvalues, which differ from M's own by less than a standard error.
func fitRace(a matrix.Operator, opts infer.Options, job string) race {
	var moduli []float64
	return race{
		ours:  fitContender(a, opts, &moduli),
		scipy: &scipyJob{name: job, k: opts.Rank, a: a, want: func() []float64 { return moduli }, slack: 5e-3},
	}
}

func denseRecipeRace(a matrix.Dense, opts infer.Options) race {
	eigen, _ := geev(a, "V")
	singular, _ := bidiagonalPeers(a, true)
	return race{
		ours: fitContender(a, opts, new([]float64)),
		lapack: []contender{{"dgeev, dgesdd", func() { eigen[0].run(); singular[0].run() },
			func() error { return cmp.Or(eigen[0].check(), singular[0].check()) }}},
	}
}

// checkResiduals holds the measured residuals to what SciPy is asked for.
func checkResiduals(residuals, moduli []float64) error {
	if worst := slices.Max(residuals); !(worst <= 1.1e-12*moduli[0]) {
		return fmt.Errorf("the residual is %.2g of the largest value", worst/moduli[0])
	}
	return nil
}

func leadingRace(a matrix.Operator, k int) race {
	var moduli []float64
	return race{
		ours: ours(func() (eig.Decomposition, error) {
			return eig.Leading(ctx, a, k, eig.Options{Right: true, Workers: *threads})
		}, func(d eig.Decomposition) error {
			for _, value := range d.Values {
				moduli = append(moduli, cmplx.Abs(value))
			}
			return checkResiduals(d.Residuals, moduli)
		}),
		scipy: &scipyJob{name: "eigs", k: k, a: a, want: func() []float64 { return moduli }, slack: 1e-8},
	}
}

func truncatedRace(a matrix.Operator, k int) race {
	var values []float64
	return race{
		ours: ours(func() (svd.Decomposition, error) { return svd.Truncated(ctx, a, k, svd.Options{Workers: *threads}) },
			func(d svd.Decomposition) error { values = d.S; return checkResiduals(d.Residuals, d.S) }),
		scipy: &scipyJob{name: "svds", k: k, a: a, want: func() []float64 { return values }, slack: 1e-8},
	}
}
