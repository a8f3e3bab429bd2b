package bench

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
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
		return errorOf(eig.Decompose(ctx, a, eig.Options{Left: true, Right: true}))
	})
}

func BenchmarkInverseIteration(b *testing.B) {
	solve(b, "eig", 10, func(a matrix.Dense) error {
		s, err := eig.NewSpectrum(ctx, a, eig.Options{})
		if err != nil {
			return err
		}
		return errorOf(s.Vectors(ctx, []int{0, a.Rows / 2}, eig.Options{Left: true, Right: true}))
	})
}

func BenchmarkSVD(b *testing.B) {
	solve(b, "svd", 21, func(a matrix.Dense) error { return errorOf(svd.Decompose(ctx, a, svd.Options{})) })
}

// BenchmarkKrylov shows how time and memory grow at ten times the order.
func BenchmarkKrylov(b *testing.B) {
	on := func(name string, make func(b *testing.B) matrix.Operator) {
		b.Run(name, func(b *testing.B) {
			a := make(b)
			for _, job := range []struct {
				name string
				run  func() error
			}{
				{"Leading", func() error { return errorOf(eig.Leading(ctx, a, 2, eig.Options{Left: true, Right: true})) }},
				{"Truncated", func() error { return errorOf(svd.Truncated(ctx, a, 2, svd.Options{})) }},
				{"Fit", func() error { return errorOf(infer.Fit(ctx, a, infer.Options{Rank: 2})) }},
			} {
				b.Run(job.name, func(b *testing.B) { measure(b, 0, mustRun(b, job.run)) })
			}
		})
	}
	for _, n := range []int{400, 4000} {
		on(fmt.Sprint("dense=", n), func(b *testing.B) matrix.Operator {
			p, err := simulate.NewPopulation(ctx, simulate.Setting{N: n, Values: []float64{1, 0.95}, Shape: simulate.RisingRows}, 1)
			require.NoError(b, err)
			return p.Draw(0)
		})
	}
	for _, n := range []int{1e4, 1e5, 1e6} {
		on(fmt.Sprint("graph=", n), func(*testing.B) matrix.Operator { return testmat.Communities(n, 2, 20, 0.7) })
	}
}
