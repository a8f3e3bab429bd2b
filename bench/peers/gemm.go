package main

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

func gemmEntries() (all []entry) {
	for _, workers := range []int{1, 2} {
		all = append(all, entries(fmt.Sprintf("GEMM on %d", workers), gaussians(32, 128, 500, 2000), func(a matrix.Dense) race {
			return gemmRace(a, workers)
		})...)
	}
	return all
}

// gemmRace keeps one job through all the runs, as a solver does through its products.
func gemmRace(a matrix.Dense, workers int) race {
	n := a.Rows
	b, c := testmat.Gaussian(testmat.Rand(0), n, n), matrix.NewDense(n, n)
	check := func() error {
		defer c.SetZero()
		return checkProduct("the error", c, testmat.Frobenius(c), a, b)
	}
	job, err := work.Begin(context.Background(), work.Settings{Workers: workers})
	must(err)
	return race{
		threads: workers,
		ours: contender{"eigenci", func() { gemm.Mul(job, c, gemm.N(a), gemm.N(b)) }, func() error {
			job.End()
			return check()
		}},
		lapack: []contender{{"dgemm", bind("dgemm", "N", "N", n, n, n, 1.0, b, n, a, n, 0.0, c, n).call, check}},
		gonum: &contender{"gonum", func() {
			blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, blas64.General(a), blas64.General(b), 0, blas64.General(c))
		}, check},
	}
}
