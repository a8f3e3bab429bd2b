package campaign

import (
	"context"
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
	"github.com/eigenci/eigenci/svd"
)

// A call runs one solver with the given settings, and returns all that it found.
type call func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error)

func eigOptions(s work.Settings, vectors bool) eig.Options {
	return eig.Options{Condition: vectors, Workers: s.Workers, Workspace: s.Workspace, Progress: s.Progress, Observe: s.Observe}
}

func svdOptions(s work.Settings) svd.Options {
	return svd.Options{Workers: s.Workers, Workspace: s.Workspace, Progress: s.Progress, Observe: s.Observe}
}

func asItIs(a matrix.Dense) matrix.Operator { return a }

func sparse(a matrix.Dense) matrix.Operator {
	if a.Check() != nil {
		return a
	}
	return testmat.Sparse(a)
}

func fitCall(method infer.Method, rank int, storage func(matrix.Dense) matrix.Operator) call {
	return func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		m, err := infer.Fit(ctx, storage(a), infer.Options{Method: method, Rank: rank, Diagonal: infer.DiagonalMissing, Workers: s.Workers, Progress: s.Progress, Observe: s.Observe})
		if err != nil {
			return nil, err
		}
		forms, err := m.LinearForms(ctx, 1, a.View(0, 0, 3, a.Cols))
		entries, _ := m.Entries(1)
		return []any{forms, entries, m.Diagnostics()}, err
	}
}

var calls = map[string]call{
	"hessenberg.Reduce": func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		r, err := hessenberg.Reduce(ctx, a, hessenberg.Options(s))
		return []matrix.Dense{r.H(), r.Q()}, err
	},
	"qr.Schur": func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		f, err := qr.Schur(ctx, a, qr.Options(s))
		if err != nil {
			return nil, err
		}
		selected := make([]bool, a.Rows)
		for k, value := range f.Values {
			selected[k] = real(value) < 0
		}
		return qr.Reorder(ctx, f, selected, qr.Options{Workers: s.Workers})
	},
	"eig.Values": func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		return eig.Values(ctx, a, eigOptions(s, false))
	},
	"eig.Decompose": func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		return eig.Decompose(ctx, a, eigOptions(s, true))
	},
	"eig.Spectrum": func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		spectrum, err := eig.NewSpectrum(ctx, a, eigOptions(s, false))
		if err != nil {
			return nil, err
		}
		return spectrum.Vectors(ctx, []int{0, 3, 7}, eigOptions(s, true))
	},
	"eig.Leading": func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		return eig.Leading(ctx, a, 3, eigOptions(s, true))
	},
	"svd.Decompose": func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		return svd.Decompose(ctx, a, svdOptions(s))
	},
	"svd.Truncated": func(ctx context.Context, a matrix.Dense, s work.Settings) (any, error) {
		return svd.Truncated(ctx, sparse(a), 3, svdOptions(s))
	},
	"infer.Fit":         fitCall(infer.Calibrated, 0, asItIs),
	"infer.Fit, sparse": fitCall(infer.Calibrated, 3, sparse),
	"infer.Fit, paper":  fitCall(infer.Paper, 2, sparse),
}

// subjects returns matrices with a few clear components, that take different paths through the solvers.
func subjects(n int) []matrix.Dense {
	rng := testmat.Rand(n)
	factors := testmat.Gaussian(rng, n, 3)
	signal := testmat.Build(n, n, func(i, j int) float64 {
		x, y := factors.Row(i), factors.Row(j)
		return 3*x[0]*y[0] + 2*x[1]*y[1] - x[2]*y[2] + rng.NormFloat64()
	})
	return []matrix.Dense{
		signal,
		testmat.Build(n, n, func(i, j int) float64 { return signal.At(i, j) + signal.At(j, i) }),
		testmat.Scaled(signal, func(i, j int) float64 { return float64(1+i*i) / float64(1+j*j) }),
	}
}

// eachCall leaves the fits out for the badly scaled subject, which is far from their model.
func eachCall(t *testing.T, n int, check func(t *testing.T, run call, a matrix.Dense)) {
	for name, run := range calls {
		for i, a := range subjects(n) {
			if i < 2 || name[:5] != "infer" {
				t.Run(fmt.Sprint(name, " ", i), func(t *testing.T) { check(t, run, a) })
			}
		}
	}
}

func TestEqualBitsAtAnyWorkerCount(t *testing.T) {
	for n, ctx := range map[int]context.Context{61: work.Lowered(context.Background()), testmat.Trials(420): context.Background()} {
		eachCall(t, n, func(t *testing.T, run call, a matrix.Dense) {
			before := a.Clone()
			want, err := run(ctx, a, work.Settings{Workers: 1})
			require.NoError(t, err)
			for _, workers := range []int{2, 3, 8, 64} {
				got, err := run(ctx, testmat.Padded(a), work.Settings{Workers: workers})
				require.NoError(t, err)
				require.True(t, assert.ObjectsAreEqual(want, got), "%d workers", workers)
			}
			require.True(t, slices.Equal(before.Data, a.Data), "the input was changed")
		})
	}
}

func TestConcurrentCallsAndObserversChangeNothing(t *testing.T) {
	eachCall(t, 90, func(t *testing.T, run call, a matrix.Dense) {
		want, err := run(context.Background(), a, work.Settings{})
		require.NoError(t, err)
		steps := 0
		settings := []work.Settings{{}, {Workers: 3}, {Workspace: new(work.Workspace)}, {Observe: func(matrix.Iteration) { steps++ }}}
		var running sync.WaitGroup
		for _, s := range settings {
			running.Add(1)
			go func() {
				defer running.Done()
				got, err := run(context.Background(), a, s)
				assert.True(t, err == nil && assert.ObjectsAreEqual(want, got), "%+v: %v", s, err)
			}()
		}
		running.Wait()
		assert.Positive(t, steps)
	})
}

// A fuse is a context that is cancelled once it has been asked so many times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func newFuse(checks int64) *fuse {
	f := &fuse{Context: work.Lowered(context.Background())}
	f.left.Store(checks)
	return f
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// spoilScratch leaves x in the memory that the next call is likely to get. A
// cancelled call skips tasks, and must survive whatever they should have overwritten.
func spoilScratch(t *testing.T, x float64) {
	job, err := work.Begin(context.Background(), work.Settings{})
	require.NoError(t, err)
	defer job.End()
	for range 64 {
		buffer := job.Buffer(1 << 10)
		for i := range buffer {
			buffer[i] = x
		}
	}
}

var cancellations = flag.Int("cancellations", 45, "the points at which to cancel each call")

func TestCancellationAtAnyPoint(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	eachCall(t, 70, func(t *testing.T, run call, a matrix.Dense) {
		never := newFuse(math.MaxInt64)
		want, err := run(never, a, work.Settings{Workers: 3})
		require.NoError(t, err)
		checks, points := float64(math.MaxInt64-never.left.Load()), testmat.Trials(*cancellations)
		for point := range points {
			spoilScratch(t, []float64{math.NaN(), 0, 1e300, -1}[point%4])
			// The points crowd at the start, where the stages are shortest.
			at := int64(point) + int64(checks*math.Pow(float64(point)/float64(points), 3))
			if got, err := run(newFuse(at), a, work.Settings{Workers: 1 + point%3}); err == nil {
				require.True(t, assert.ObjectsAreEqual(want, got), "a result that is returned must be whole")
			} else {
				require.ErrorIs(t, err, context.Canceled, "at check %d", at)
			}
		}
		ctx, cancel := context.WithCancel(work.Lowered(context.Background()))
		defer cancel()
		_, err = run(ctx, a, work.Settings{Workers: 3, Observe: func(matrix.Iteration) { cancel() }})
		require.ErrorIs(t, err, context.Canceled, "by the observer")
	})
	// Eventually runs the condition on a goroutine of its own.
	assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= goroutines+1 }, time.Minute, time.Millisecond)
}

func TestBadInputIsRefused(t *testing.T) {
	for name, run := range calls {
		for kind, inputs := range testmat.BadInputs() {
			for i, a := range inputs {
				if _, err := run(context.Background(), a, work.Settings{}); name[:5] != "infer" || kind != matrix.ErrNotFinite || i > 0 {
					assert.ErrorIs(t, err, kind, name) // but for a fit, NaN is a missing entry
				}
			}
		}
		_, err := run(context.Background(), matrix.Identity(9), work.Settings{Workers: -1})
		assert.ErrorIs(t, err, matrix.ErrRange, name)
		if _, err = run(context.Background(), matrix.NewDense(9, 8), work.Settings{}); name[:3] != "svd" {
			assert.ErrorIs(t, err, matrix.ErrShape, name)
		}
	}
}

func TestAWorkspaceAllocatesNothing(t *testing.T) {
	ctx, space := context.Background(), new(work.Workspace)
	for _, n := range []int{4, 8, 32} {
		for _, a := range subjects(n)[:2] {
			for name, run := range map[string]func() error{
				"hessenberg": func() (err error) { _, err = hessenberg.Reduce(ctx, a, hessenberg.Options{Workspace: space}); return },
				"qr":         func() (err error) { _, err = qr.Schur(ctx, a, qr.Options{Workspace: space}); return },
				"eig": func() (err error) {
					_, err = eig.Decompose(ctx, a, eig.Options{Condition: true, Workspace: space})
					return
				},
				"svd": func() (err error) { _, err = svd.Decompose(ctx, a, svd.Options{Workspace: space}); return },
			} {
				require.NoError(t, run())
				assert.Zero(t, testing.AllocsPerRun(5, func() { _ = run() }), "%s, n = %d", name, n)
			}
		}
	}
}

func TestLongCallsReportProgress(t *testing.T) {
	var stages []string
	_, err := eig.Decompose(context.Background(), subjects(300)[0], eig.Options{Left: true, Progress: func(p matrix.Progress) {
		assert.True(t, p.Total == 300 && p.Done >= 0 && p.Done <= p.Total, "%+v", p)
		stages = append(stages, p.Stage)
	}})
	require.NoError(t, err)
	assert.Equal(t, []string{"Hessenberg reduction", "QR iteration", "left eigenvectors"}, slices.Compact(stages))
}
