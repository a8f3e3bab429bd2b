package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack"

	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

func svdEntries() (all []entry) {
	usual := append(gaussians(usualSizes...), gaussian(10000, 200), gaussian(200, 10000))
	noisy := input{"low rank and noise 500", 500, func() matrix.Dense {
		rng := testmat.Rand(1)
		signal := testmat.Mul(testmat.Gaussian(rng, 500, 10), testmat.Gaussian(rng, 10, 500))
		return testmat.Build(500, 500, func(i, j int) float64 { return signal.At(i, j) + 0.01*rng.NormFloat64() })
	}}
	unusual := slices.Concat(families(500, "graded", "graded rows", "graded columns", "geometric", "clustered", "low rank"),
		[]input{noisy}, applications("illc1033"))
	against := func(vectors bool, peers func(matrix.Dense, bool) ([]contender, *contender)) func(matrix.Dense) race {
		return func(a matrix.Dense) (r race) {
			r.ours = ours(func() (svd.Decomposition, error) {
				return svd.Decompose(ctx, a, svd.Options{ValuesOnly: !vectors, Workers: *threads})
			}, func(d svd.Decomposition) error { return checkSVD(a, d, vectors, 1) })
			r.lapack, r.gonum = peers(a, vectors)
			return r
		}
	}
	return slices.Concat(
		entries("SVD by Jacobi", usual, against(true, jacobiPeers)),
		entries("SVD by any means", usual, against(true, bidiagonalPeers)),
		entries("singular values by Jacobi", usual, against(false, jacobiPeers)),
		entries("singular values by any means", usual, against(false, bidiagonalPeers)),
		entries("off path: SVD", unusual, against(true, jacobiPeers)),
	)
}

func checkSVD(a matrix.Dense, d svd.Decomposition, vectors bool, slack float64) error {
	if vectors {
		return checkFactored(a, d.U, diagonal(d.S), d.V, slack)
	}
	return checkSingularValues(a, d.S)
}

func either(vectors bool, with, without string) string {
	if vectors {
		return with
	}
	return without
}

// jacobiPeers take only tall matrices, so they get a wide one transposed, at no charge.
func jacobiPeers(a matrix.Dense, vectors bool) ([]contender, *contender) {
	if a.Rows < a.Cols {
		a = a.Transposed()
	}
	m, n, in := a.Rows, a.Cols, toColumnMajor(a)
	u, v, s, space := matrix.NewDense(n, m), matrix.NewDense(n, n), make([]float64, n), ample(m, n)
	check := func(u matrix.Dense) func() error {
		return func() error {
			return checkSVD(a, svd.Decomposition{S: s, U: u.Transposed(), V: v.Transposed()}, vectors, math.Sqrt(float64(m)))
		}
	}
	jobU, jobV := either(vectors, "U", "N"), either(vectors, "V", "N")
	return []contender{
		{"dgejsv", in.then(bind("dgejsv", "C", jobU, jobV, "R", "N", "N", m, n, in.a, m, s, u, m, v, n, space, len(space), make([]int32, m+3*n), info{})), check(u)},
		{"dgesvj", in.then(bind("dgesvj", "G", jobU, jobV, m, n, in.a, m, s, n, v, n, space, len(space), info{})), check(in.a)},
	}, nil
}

func bidiagonalPeers(a matrix.Dense, vectors bool) ([]contender, *contender) {
	m, n, k, in := a.Rows, a.Cols, min(a.Rows, a.Cols), toColumnMajor(a)
	u, vt, s, space := make([]float64, m*k), make([]float64, k*n), make([]float64, k), ample(m, n)
	view := func(data []float64, rows, cols int) matrix.Dense {
		return matrix.Dense{Rows: rows, Cols: cols, Data: data, Stride: cols}
	}
	job := either(vectors, "S", "N")
	return []contender{{"dgesdd", in.then(bind("dgesdd", job, m, n, in.a, m, s, u, m, vt, k, space, len(space), make([]int32, 8*k), info{})), func() error {
			return checkSVD(a, svd.Decomposition{S: s, U: view(u, k, m).Transposed(), V: view(vt, n, k)}, vectors, 1)
		}}}, &contender{"gonum", func() {
			view(in.a.Data, m, n).Copy(a)
			gonumPack.Dgesvd(lapack.SVDJob(job[0]), lapack.SVDJob(job[0]), m, n, in.a.Data, n, s, u, k, vt, n, space, len(space))
		}, func() error {
			return checkSVD(a, svd.Decomposition{S: s, U: view(u, m, k), V: view(vt, k, n).Transposed()}, vectors, 1)
		}}
}
