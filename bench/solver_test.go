package bench

import (
	"context"
	"fmt"
	"testing"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
	"github.com/eigenci/eigenci/svd"
)

var ctx = context.Background()

func errorOf[T any](_ T, err error) error { return err }

func mustRun(b *testing.B, run func() error) func() {
	return func() {
		if err := run(); err != nil {
			b.Fatal(err)
		}
	}
}

// solve times a dense solver that costs about cubes·n³ flops on a square matrix.
func solve(b *testing.B, kind string, cubes float64, solver func(matrix.Dense) error) {
	on := func(b *testing.B, name string, cases ...testmat.Case) {
		b.Run(name, func(b *testing.B) {
			flops := 0.0
			for _, c := range cases {
				flops += cubes * float64(c.A.Rows) * float64(c.A.Cols) * float64(min(c.A.Rows, c.A.Cols))
			}
			measure(b, flops, mustRun(b, func() (err error) {
				for i := 0; i < len(cases) && err == nil; i++ {
					err = solver(cases[i].A)
				}
				return err
			}))
		})
	}
	for _, n := range []int{8, 32, 128, 500, 1000} {
		on(b, fmt.Sprint("n=", n), testmat.Case{A: testmat.Gaussian(testmat.Rand(n), n, n)})
	}
	on(b, "hard", testmat.Hard(b, kind)...)
	on(b, "reference", testmat.Reference(b, kind)...)
	b.Run("applications", func(b *testing.B) {
		for _, c := range testmat.Applications(b) {
			if kind == "svd" || c.A.Rows == c.A.Cols {
				on(b, c.Name, c)
			}
		}
	})
}

func BenchmarkHessenberg(b *testing.B) {
	solve(b, "eig", 14.0/3, func(a matrix.Dense) error {
		r, err := hessenberg.Reduce(ctx, a, hessenberg.Options{})
		r.Q()
		return err
	})
}

func BenchmarkSchur(b *testing.B) {
	solve(b, "eig", 25, func(a matrix.Dense) error { return errorOf(qr.Schur(ctx, a, qr.Options{})) })
}

func BenchmarkEigenvalues(b *testing.B) {
	solve(b, "eig", 10, func(a matrix.Dense) error { return errorOf(eig.Values(ctx, a, eig.Options{})) })
}

func BenchmarkEigenvectors(b *testing.B) {
	solve(b, "eig", 25+8.0/3, func(a matrix.Dense) error {
		return errorOf(eig.Decompose(ctx, a, bothSides))
	})
}

func BenchmarkInverseIteration(b *testing.B) {
	solve(b, "eig", 10, func(a matrix.Dense) error {
		s, err := eig.NewSpectrum(ctx, a, eig.Options{})
		if err != nil {
			return err
		}
		return errorOf(s.Vectors(ctx, []int{0, a.Rows / 2}, bothSides))
	})
}

func BenchmarkSVD(b *testing.B) {
	solve(b, "svd", 21, func(a matrix.Dense) error { return errorOf(svd.Decompose(ctx, a, svd.Options{})) })
}
