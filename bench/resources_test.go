package bench

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

// measureWithMemory also reports all that a first call allocates, which bounds its peak.
func measureWithMemory(b *testing.B, run func()) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.GC() // twice, to empty the pool of scratch memory
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	measure(b, 0, run)
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1e6, "MB")
}

var bothSides = eig.Options{Left: true, Right: true}

func BenchmarkDenseMemory(b *testing.B) {
	a := testmat.Gaussian(testmat.Rand(1), 2000, 2000)
	for name, opts := range map[string]eig.Options{"values": {}, "vectors": bothSides} {
		b.Run(name, func(b *testing.B) {
			measureWithMemory(b, mustRun(b, func() error { return errorOf(eig.Decompose(ctx, a, opts)) }))
		})
	}
}

// BenchmarkCancellation reports the longest wait, over 20 moments spread through a call at n = 2000.
func BenchmarkCancellation(b *testing.B) {
	const moments = 20
	a := testmat.Gaussian(testmat.Rand(1), 2000, 2000)
	for name, run := range map[string]func(context.Context) error{
		"eig": func(ctx context.Context) error { return errorOf(eig.Decompose(ctx, a, bothSides)) },
		"svd": func(ctx context.Context) error { return errorOf(svd.Decompose(ctx, a, svd.Options{})) },
	} {
		b.Run(name, func(b *testing.B) {
			begin := time.Now()
			require.NoError(b, run(ctx))
			whole, longest := time.Since(begin), time.Duration(0)
			for k := range moments * b.N {
				deadline := time.Now().Add(whole * time.Duration(2*(k%moments)+1) / (2 * moments))
				limited, cancel := context.WithDeadline(ctx, deadline)
				_ = run(limited) // the last may finish in time
				longest = max(longest, time.Since(deadline))
				cancel()
			}
			b.ReportMetric(longest.Seconds()*1e3, "ms-to-stop")
		})
	}
}

// BenchmarkGrowth shows how time and memory grow at ten times the order.
func BenchmarkGrowth(b *testing.B) {
	on := func(name string, make func(b *testing.B) matrix.Operator) {
		b.Run(name, func(b *testing.B) {
			a := make(b)
			for _, job := range []struct {
				name string
				run  func() error
			}{
				{"Leading", func() error { return errorOf(eig.Leading(ctx, a, 2, bothSides)) }},
				{"Truncated", func() error { return errorOf(svd.Truncated(ctx, a, 2, svd.Options{})) }},
				{"Fit", func() error { return errorOf(infer.Fit(ctx, a, infer.Options{Rank: 2})) }},
			} {
				b.Run(job.name, func(b *testing.B) { measureWithMemory(b, mustRun(b, job.run)) })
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
