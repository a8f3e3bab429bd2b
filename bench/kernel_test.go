package bench

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// measure times run, and reports its allocations and its rate.
func measure(b *testing.B, flops float64, run func()) {
	b.ReportAllocs()
	run()
	b.ResetTimer()
	for range b.N {
		run()
	}
	if flops > 0 {
		b.ReportMetric(flops*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
	}
}

func begin(b *testing.B, workers int) *work.Job {
	job, err := work.Begin(context.Background(), work.Settings{Workers: workers})
	require.NoError(b, err)
	b.Cleanup(job.End)
	return job
}

func BenchmarkGEMM(b *testing.B) {
	for _, n := range []int{32, 128, 500, 2000} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("n=%d/workers=%d", n, workers), func(b *testing.B) {
				job, a, c := begin(b, workers), testmat.Gaussian(testmat.Rand(1), n, n), matrix.NewDense(n, n)
				measure(b, 2*math.Pow(float64(n), 3), func() { gemm.Mul(job, c, gemm.N(a), gemm.N(a)) })
			})
		}
	}
}

// BenchmarkPool times a batch of empty tasks, which is the cost of sharing out a job.
func BenchmarkPool(b *testing.B) {
	job := begin(b, 0)
	measure(b, 0, func() { job.Parallel(job.Workers(), func(*work.Job, int) {}) })
}

// BenchmarkKernels runs each kernel over an n×n matrix. The transforms are
// orthogonal, so repeating them keeps the entries in range.
func BenchmarkKernels(b *testing.B) {
	for _, n := range []int{32, 128, 1000} {
		job := begin(b, 1)
		a, out := job.Clone(testmat.Gaussian(testmat.Rand(1), n, n)), job.Matrix(n, n)
		x, y, all, sink := a.Row(0), out.Row(0), a.Data[:n*n], out.Data[:n*n]
		v, turn := testmat.Gaussian(testmat.Rand(2), 1, n).Data, kernel.Small{{0.6, 0.8}, {-0.8, 0.6}}
		tau := 2 / kernel.Dot(v, v)
		reflectors, rotations := make([]kernel.Reflector, n-2), make([]kernel.Rotation, n-1)
		for k := range rotations {
			reflectors[min(k, n-3)], rotations[k] = kernel.Reflector{1, 1, 2.0 / 3, 2.0 / 3, 2.0 / 3}, kernel.Rotation{0.6, 0.8}
		}
		dots := kernel.Dots{Rows: n, Count: 4, Length: n, A: a.Data, X: a.Data, C: out.Data, AStride: a.Stride, XStride: a.Stride, CStride: out.Stride}
		both := kernel.TwoWays{Rows: n, Cols: n, A: a.Data, X: a.Data, W: a.Data, Y: out.Data, Z: out.Data[2*out.Stride:],
			AStride: a.Stride, XStride: a.Stride, WStride: a.Stride, YStride: out.Stride, ZStride: out.Stride}
		start, columns, values := testmat.Sparse(a).Raw()
		sparse := kernel.Sparse{Start: start, Columns: columns, Values: values}
		for _, k := range []struct {
			name  string
			flops int // for each entry
			run   func()
		}{
			{"Dot", 2, func() { kernel.Dot(all, all) }},
			{"Axpy", 2, func() { kernel.Axpy(sink, 0.5, all) }},
			{"Scale", 1, func() { kernel.Scale(sink, 0.5, all) }},
			{"MaxAbs", 1, func() { kernel.MaxAbs(all) }},
			{"Quadratic", 7, func() { kernel.Quadratic(sink, all, all, 1, 2, 3) }},
			{"MatVec", 2, func() { kernel.MatVec(y, a.Data, a.Stride, x) }},
			{"AddVecMat", 2, func() { kernel.AddVecMat(y, x, a.Data, a.Stride) }},
			{"Dots", 8, dots.Run},
			{"TwoWays", 8, both.Run},
			{"Sparse", 2, func() { sparse.Multiply(y, x, 1) }},
			{"ReflectLeft", 4, func() { kernel.ReflectLeft(a.Data, a.Stride, n, v, tau) }},
			{"ReflectRight", 4, func() { kernel.ReflectRight(a.Data, a.Stride, n, v, tau) }},
			{"ReflectChain", 10, func() { kernel.ReflectChain(a.Data, a.Stride, n, reflectors) }},
			{"RotateChain", 6, func() { kernel.RotateChain(a.Data, a.Stride, n, rotations) }},
			{"MixRows", 3, func() { kernel.MixRows(a.Data, n*n/2, n*n/2, 2, &turn) }},
			{"BulgeStep", 20, func() {
				for k := range reflectors {
					kernel.BulgeStep(a.Data[k*a.Stride:], n, a.Data[k:], n, a.Stride, &reflectors[k])
				}
			}},
			{"Transpose", 0, func() { out.CopyTransposed(a) }},
		} {
			b.Run(fmt.Sprintf("%s/n=%d", k.name, n), func(b *testing.B) { measure(b, float64(k.flops*n*n), k.run) })
		}
	}
}
