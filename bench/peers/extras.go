package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// extraEntries are the functions and options that the other jobs do not reach.
func extraEntries() []entry {
	twenty := simulate.Setting{N: 1000, Shape: simulate.RisingRows}
	for k := range 20 {
		twenty.Values = append(twenty.Values, 2-float64(k)/20)
	}
	symmetric := simulate.Setting{N: 1000, Values: []float64{1, 0.7}, Reciprocity: 1}
	fit := func(name string, a func() matrix.Dense, opts infer.Options, job string, rank int) entry {
		return entry{name: name + ", n=1000", make: func() race {
			r := fitRace(a(), opts, job)
			r.scipy.k, r.scipy.slack = rank, 0.03
			return r
		}}
	}
	return slices.Concat(
		entries("reordering half", gaussians(8, 128, 1000), reorderRace),
		entries("condition numbers", gaussians(8, 128, 1000), conditionRace),
		entries("with a workspace: eigenvectors", gaussians(4), workspaceRace),
		[]entry{
			fit("automatic rank", func() matrix.Dense { return figure2(1000) }, infer.Options{}, "fit", 2),
			fit("rank 20", func() matrix.Dense { return draw(twenty) }, infer.Options{Rank: 20}, "fit", 20),
			fit("90% missing", func() matrix.Dense { return draw(scenario("figure4", 1000)) }, infer.Options{Rank: 2}, "missing", 2),
			fit("noise injection, 10 draws", func() matrix.Dense { return draw(symmetric) }, infer.Options{Rank: 2, Method: infer.Injected}, "injection", 2),
			{name: "fit and 10,000 forms, n=1000", make: func() race { return formsRace(figure2(1000), 10_000) }},
			{name: "all entries against our own fit, n=1000", make: func() race { return entriesRace(figure2(1000)) }},
		})
}

func reorderRace(a matrix.Dense) race {
	f, err := qr.Schur(ctx, a, qr.Options{})
	must(err)
	n, t, z := a.Rows, toColumnMajor(f.T), toColumnMajor(f.Z)
	selected, flags := make([]bool, n), make([]int32, n)
	for k, value := range f.Values {
		if selected[k] = imag(value)*imag(value) < real(value)*real(value) != (real(value) > 0); selected[k] {
			flags[k] = 1
		}
	}
	space := ample(n, n)
	reorder := t.then(bind("dtrsen", "N", "V", flags, n, t.a, n, z.a, n, make([]float64, n), make([]float64, n), 0, 0.0, 0.0, space, len(space), 0, 1, info{}))
	return race{
		ours: ours(func() (qr.Form, error) { return qr.Reorder(ctx, f, selected, qr.Options{Workers: *threads}) },
			func(g qr.Form) error { return checkFactored(a, g.Z, g.T, g.Z, 1) }),
		lapack: []contender{{"dtrsen", func() { z.then()(); reorder() },
			func() error { return checkFactored(a, z.a.Transposed(), t.a.Transposed(), z.a.Transposed(), 1) }}},
	}
}

func conditionRace(a matrix.Dense) race {
	n, in, space := a.Rows, toColumnMajor(a), ample(a.Rows, a.Rows)
	vector := func() []float64 { return make([]float64, n) }
	re, im, reciprocals, worst := vector(), vector(), vector(), 0.0
	geevx := bind("dgeevx", "B", "V", "V", "E", n, in.a, n, re, im, matrix.NewDense(n, n), n, matrix.NewDense(n, n), n,
		0, 0, vector(), 0.0, reciprocals, vector(), space, len(space), make([]int32, 2*n), info{})
	return race{
		ours: ours(func() (eig.Decomposition, error) {
			return eig.Decompose(ctx, a, eig.Options{Condition: true, Workers: *threads})
		}, func(d eig.Decomposition) error { worst = slices.Max(d.Conditions); return checkBothSides(a, d) }),
		lapack: []contender{{"dgeevx", in.then(geevx), func() error {
			if ratio := worst * slices.Min(reciprocals); ratio < 0.5 || ratio > 2 { // LAPACK's are for the balanced matrix
				return errors.New("the condition numbers differ")
			}
			return checkValues(a, complexes(re, im))
		}}},
	}
}

func workspaceRace(a matrix.Dense) race {
	r, opts := vectorsRace(a), bothSides()
	opts.Workspace = new(eig.Workspace)
	r.ours = ours(func() (eig.Decomposition, error) { return eig.Decompose(ctx, a, opts) },
		func(d eig.Decomposition) error { return checkBothSides(a, d) })
	return r
}

func allHaveIntervals(estimates []infer.Estimate) error {
	if slices.ContainsFunc(estimates, func(e infer.Estimate) bool { return !(e.StdErr > 0) }) {
		return errors.New("an estimate has no interval")
	}
	return nil
}

func formsRace(a matrix.Dense, count int) race {
	r, forms := fitRace(a, infer.Options{Rank: 2}, "forms"), testmat.Gaussian(testmat.Rand(1), count, a.Rows)
	fit := r.ours
	r.ours = ours(func() ([]infer.Estimate, error) {
		m, err := infer.Fit(ctx, a, infer.Options{Rank: 2, Workers: *threads})
		must(err)
		return m.LinearForms(ctx, 1, forms)
	}, func(estimates []infer.Estimate) error {
		fit.run()
		return cmp.Or(fit.check(), allHaveIntervals(estimates))
	})
	return r
}

func entriesRace(a matrix.Dense) race {
	m, err := infer.Fit(ctx, a, infer.Options{Rank: 2})
	must(err)
	fit := fitContender(a, infer.Options{Rank: 2}, new([]float64))
	fit.name = "infer.Fit"
	return race{ours: ours(func() ([]infer.Estimate, error) { return m.Entries(1) }, allHaveIntervals), lapack: []contender{fit}}
}
