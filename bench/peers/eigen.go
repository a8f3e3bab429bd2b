package main

import (
	"cmp"
	"context"
	"errors"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

var (
	ctx        = context.Background()
	gonumPack  gonum.Implementation
	usualSizes = []int{8, 32, 128, 500, 1000, 2000}
)

func eigenEntries() []entry {
	usual := gaussians(usualSizes...)
	padded := input{"padded 512", 512, func() matrix.Dense { return gaussian(512, 1024).make().View(0, 0, 512, 512) }}
	unusual := slices.Concat(gaussians(257, 1023, 1024), []input{padded},
		families(500, "symmetric", "graded", "graded rows", "badly balanced", "nearly triangular", "shuffled triangular", "clustered"),
		applications("arc130", "gre__343", "west0479", "olm500", "pde900"))
	return slices.Concat(
		entries("Hessenberg with Q", usual, hessenbergRace),
		entries("Schur with Z", usual, schurRace),
		entries("eigenvalues", usual, valuesRace),
		entries("all eigenvectors", usual, vectorsRace),
		entries("10 eigenvectors", usual[2:], chosenRace),
		entries("off path: Schur", unusual, schurRace),
		entries("off path: eigenvalues", unusual, valuesRace),
		entries("off path: eigenvectors", unusual, vectorsRace),
	)
}

func hessenbergPart(a matrix.Dense) matrix.Dense {
	return testmat.Scaled(a, func(i, j int) float64 { return float64(min(1, max(0, j+2-i))) })
}

func hessenbergRace(a matrix.Dense) race {
	n, in := a.Rows, toColumnMajor(a)
	q, tau, space := matrix.NewDense(n, n), make([]float64, n), ample(n, n)
	reduce := in.then(bind("dgehrd", n, 1, n, in.a, n, tau, space, len(space), info{}))
	form := bind("dorghr", n, 1, n, q, n, tau, space, len(space), info{})
	return race{
		ours: ours(func() ([2]matrix.Dense, error) {
			r, err := hessenberg.Reduce(ctx, a, hessenberg.Options{Workers: *threads})
			return [2]matrix.Dense{r.H(), r.Q()}, err
		}, func(f [2]matrix.Dense) error { return checkFactored(a, f[1], f[0], f[1], 1) }),
		lapack: []contender{{"dgehrd, dorghr", func() { reduce(); copy(q.Data, in.a.Data); form.call() }, func() error {
			return checkFactored(a, q.Transposed(), hessenbergPart(in.a.Transposed()), q.Transposed(), 1)
		}}},
		gonum: &contender{"gonum", func() {
			in.a.Copy(a)
			gonumPack.Dgehrd(n, 0, n-1, in.a.Data, n, tau[:n-1], space, len(space))
			q.Copy(in.a)
			gonumPack.Dorghr(n, 0, n-1, q.Data, n, tau[:n-1], space, len(space))
		}, func() error { return checkFactored(a, q, hessenbergPart(in.a), q, 1) }},
	}
}

func schurRace(a matrix.Dense) race {
	n, in := a.Rows, toColumnMajor(a)
	z, re, im, space := matrix.NewDense(n, n), make([]float64, n), make([]float64, n), ample(n, n)
	return race{
		ours: ours(func() (qr.Form, error) { return qr.Schur(ctx, a, qr.Options{Workers: *threads}) },
			func(f qr.Form) error { return checkFactored(a, f.Z, f.T, f.Z, 1) }),
		lapack: []contender{{"dgees", in.then(bind("dgees", "V", "N", nil, n, in.a, n, 0, re, im, z, n, space, len(space), nil, info{})),
			func() error { return checkFactored(a, z.Transposed(), in.a.Transposed(), z.Transposed(), 1) }}},
		gonum: &contender{"gonum", func() {
			in.a.Copy(a)
			gonumPack.Dgehrd(n, 0, n-1, in.a.Data, n, re[:n-1], space, len(space))
			z.Copy(in.a)
			gonumPack.Dorghr(n, 0, n-1, z.Data, n, re[:n-1], space, len(space))
			gonumPack.Dhseqr(lapack.EigenvaluesAndSchur, lapack.SchurOrig, n, 0, n-1, in.a.Data, n, re, im, z.Data, n, space, len(space))
		}, func() error { return checkFactored(a, z, in.a, z, 1) }},
	}
}

// geev returns dgeev by OpenBLAS and by gonum, with job "N" or "V" for both sides.
// Only their values are checked, since balancing spoils some of their vectors.
func geev(a matrix.Dense, job string) ([]contender, *contender) {
	n, in := a.Rows, toColumnMajor(a)
	left, right := matrix.NewDense(n, n), matrix.NewDense(n, n)
	re, im, space := make([]float64, n), make([]float64, n), ample(n, n)
	check := func() error { return checkValues(a, complexes(re, im)) }
	return []contender{{"dgeev", in.then(bind("dgeev", job, job, n, in.a, n, re, im, left, n, right, n, space, len(space), info{})), check}},
		&contender{"gonum", func() {
			in.a.Copy(a)
			gonumPack.Dgeev(lapack.LeftEVJob(job[0]), lapack.RightEVJob(job[0]), n, in.a.Data, n, re, im, left.Data, n, right.Data, n, space, len(space))
		}, check}
}

func valuesRace(a matrix.Dense) (r race) {
	r.ours = ours(func() ([]complex128, error) { return eig.Values(ctx, a, eig.Options{Workers: *threads}) },
		func(values []complex128) error { return checkValues(a, values) })
	r.lapack, r.gonum = geev(a, "N")
	return r
}

func bothSides() eig.Options { return eig.Options{Left: true, Right: true, Workers: *threads} }

func checkBothSides(a matrix.Dense, d eig.Decomposition) error {
	return errors.Join(checkEigenpairs(a, d.Values, d.RightVectors(), false), checkEigenpairs(a, d.Values, d.LeftVectors(), true))
}

func vectorsRace(a matrix.Dense) (r race) {
	r.ours = ours(func() (eig.Decomposition, error) { return eig.Decompose(ctx, a, bothSides()) },
		func(d eig.Decomposition) error { return errors.Join(checkValues(a, d.Values), checkBothSides(a, d)) })
	r.lapack, r.gonum = geev(a, "V")
	return r
}

// chosenRace starts from the Hessenberg form and the eigenvalues, and ends with vectors of A.
func chosenRace(a matrix.Dense) race {
	spectrum, err := eig.NewSpectrum(ctx, a, eig.Options{})
	must(err)
	chosen := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	values := spectrum.Values()
	if values = values[:10]; imag(values[9]) > 0 {
		values = append(values, cmplx.Conj(values[9]))
	}

	n, k, in := a.Rows, len(values), toColumnMajor(a)
	tau, space := make([]float64, n), ample(n, n)
	in.then(bind("dgehrd", n, 1, n, in.a, n, tau, space, len(space), info{}))()
	h := hessenbergPart(in.a.Transposed()).Transposed()
	re, im, selected, failed := make([]float64, n), make([]float64, n), make([]int32, n), make([]int32, n)
	for j, value := range values {
		re[j], im[j], selected[j] = real(value), imag(value), 1
	}
	vectors := matrix.NewDense(2*k, n) // the left, then the right
	left, right := vectors.View(0, 0, k, n), vectors.View(k, 0, k, n)
	iterate := bind("dhsein", "B", "N", "N", selected, n, h, n, re, im, left, n, right, n, k, 0, space, failed, failed, info{})
	back := bind("dormhr", "L", "N", n, 2*k, 1, n, in.a, n, tau, vectors, n, space, len(space), info{})
	return race{
		ours: ours(func() (eig.Decomposition, error) { return spectrum.Vectors(ctx, chosen, bothSides()) },
			func(d eig.Decomposition) error { return checkBothSides(a, d) }),
		lapack: []contender{{"dhsein, dormhr", func() { iterate.call(); back.call() }, func() error {
			return cmp.Or(checkEigenpairs(a, values, right.Transposed(), false), checkEigenpairs(a, values, left.Transposed(), true))
		}}},
	}
}
