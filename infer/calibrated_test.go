package infer_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

func population(t testing.TB, name string, n int) *simulate.Population {
	scenario, err := simulate.Find(name)
	require.NoError(t, err)
	scenario.N = n
	p, err := simulate.NewPopulation(context.Background(), scenario.Setting, 1)
	require.NoError(t, err)
	return p
}

// everything returns each component's eigenvalue, one form and all entries.
func everything(t testing.TB, m *infer.Model) (all []infer.Estimate) {
	form := testmat.Gaussian(testmat.Rand(1), 1, m.N()).Data
	for l := range m.Rank() {
		value, err := m.Eigenvalue(l)
		require.NoError(t, err)
		linear, err := m.LinearForm(l, form)
		require.NoError(t, err)
		entries, err := m.Entries(l)
		require.NoError(t, err)
		all = append(append(all, value, linear), entries...)
	}
	return all
}

func requireSameIntervals(t *testing.T, want, got []infer.Estimate, inStdErrs float64) {
	t.Helper()
	require.Len(t, got, len(want))
	for i, w := range want {
		require.Equal(t, w.Reason, got[i].Reason, "estimate %d", i)
		if w.HasInterval() {
			require.InDeltaSlice(t, numbers(w), numbers(got[i]), inStdErrs*w.StdErr, "estimate %d", i)
		}
	}
}

func TestSolversAndStoragesGiveTheSameIntervals(t *testing.T) {
	for name, n := range map[string]int{"figure2": 200, "weak": 120, "symmetric": 90, "rank5": 150, "hubs": 140, "undirected": 200, "diagonal": 60, "figure4": 250} {
		for _, method := range []infer.Method{infer.Calibrated, infer.Paper} {
			t.Run(fmt.Sprint(name, method), func(t *testing.T) {
				p := population(t, name, n)
				a, opts := p.Draw(0), infer.Options{Rank: len(p.Values), Method: method, Solver: infer.DenseSolver}
				want := everything(t, fit(t, a, opts))
				require.True(t, want[0].HasInterval())
				opts.Solver = infer.KrylovSolver
				requireSameIntervals(t, want, everything(t, fit(t, a, opts)), 1e-6)
				lowered, err := infer.Fit(work.Lowered(context.Background()), testmat.Sparse(a), opts)
				require.NoError(t, err)
				requireSameIntervals(t, want, everything(t, lowered), 1e-6)
			})
		}
	}
}

func TestRelabellingAndTransposingChangeNothing(t *testing.T) {
	a := population(t, "reciprocal", 80).Draw(0)
	reversed := testmat.Build(80, 80, func(i, j int) float64 { return a.At(79-j, 79-i) })
	m, other := fit(t, a, infer.Options{}), fit(t, reversed, infer.Options{})
	require.Equal(t, 2, other.Rank())
	for l := range 2 {
		want, _ := m.Entries(l)
		got, _ := other.Entries(l)
		for i, w := range want {
			assert.InDelta(t, math.Abs(w.Value), math.Abs(got[79-i].Value), 1e-5*w.StdErr)
			assert.InEpsilon(t, w.StdErr, got[79-i].StdErr, 1e-5)
		}
	}
}

func TestEntriesAreFormsOfUnitVectors(t *testing.T) {
	for _, opts := range []infer.Options{{Rank: 5}, {Rank: 5, Method: infer.Paper}} {
		m := fit(t, population(t, "rank5", 70).Draw(0), opts)
		entries, err := m.Entries(3)
		require.NoError(t, err)
		forms, err := m.LinearForms(context.Background(), 3, matrix.Identity(70))
		require.NoError(t, err)
		requireSameIntervals(t, entries, forms, 1e-10)
	}
}

func TestScalingTheDataScalesOnlyTheEigenvalues(t *testing.T) {
	a := population(t, "diagonal", 100).Draw(0)
	want := everything(t, fit(t, a, infer.Options{}))
	for _, scale := range []float64{1e-300, 1e-150, 1e-11, 1e11, 1e150, 1e300} {
		got := everything(t, fit(t, testmat.Scaled(a, func(_, _ int) float64 { return scale }), infer.Options{}))
		for i := 0; i < len(got); i += 102 {
			got[i] = infer.Estimate{Value: got[i].Value / scale, StdErr: got[i].StdErr / scale, Low: got[i].Low / scale, High: got[i].High / scale}
		}
		requireSameIntervals(t, want, got, 1e-6)
	}
}

func TestNoiseFreeInputIsExact(t *testing.T) {
	truth := []float64{3, 1e-3, -2}
	for _, n := range []int{12, 60, 300} {
		vectors := testmat.Scramble(testmat.Rand(n), matrix.Identity(n), false)
		if n > 12 { // spread them over all the nodes
			vectors = population(t, "rank5", n).Vectors
		}
		vectors = vectors.View(0, 0, n, 3)
		a := testmat.Mul(testmat.Scaled(vectors, func(_, k int) float64 { return truth[k] }), vectors.Transposed())
		cases := []infer.Options{{}, {Rank: 3}, {Rank: 4}, {Rank: 3, Method: infer.Paper}, {Rank: 3, Diagonal: infer.DiagonalMissing}}
		for _, opts := range cases[min(1, 12/n):min(len(cases), n/3)] {
			for _, op := range []matrix.Operator{a, testmat.Sparse(a)} {
				m := fit(t, op, opts)
				require.Equal(t, max(3, opts.Rank), m.Rank(), "n = %d, %+v, %T", n, opts, op)
				for l, want := range truth {
					value, _ := m.Eigenvalue(l)
					entries, _ := m.Entries(l)
					require.True(t, value.HasInterval(), "n = %d, %+v, %T: %v", n, opts, op, m.Warnings())
					assert.InDelta(t, want, value.Value, max(1e-11, 2*value.StdErr), "n = %d, %+v, %T", n, opts, op)
					assert.InDelta(t, math.Abs(vectors.At(5, l)), math.Abs(entries[5].Value), max(1e-9, 2*entries[5].StdErr))
					_, sparse := op.(*matrix.CSR)
					assert.Less(t, value.StdErr, map[bool]float64{false: 1e-11, true: 1e-6}[sparse], "n = %d, %+v, %T", n, opts, op)
				}
			}
		}
	}
}

func TestWhatTheRankLeavesOutOrAddsIsReported(t *testing.T) {
	a := population(t, "rank5", 200).Draw(0)
	for _, method := range []infer.Method{infer.Calibrated, infer.Paper} {
		short := fit(t, a, infer.Options{Rank: 4, Method: method})
		assert.InDelta(t, 0.7, short.Diagnostics().Omitted, 0.1)
		assert.Contains(t, fmt.Sprint(short.Warnings()), "leaves out a clear component")
		assert.Empty(t, fit(t, a, infer.Options{Method: method}).Warnings())
		assert.Equal(t, 5, fit(t, a, infer.Options{Method: method}).Rank())
	}
	long := fit(t, a, infer.Options{Rank: 6})
	extra, err := long.Eigenvalue(5)
	require.NoError(t, err)
	assert.Equal(t, infer.Lost, extra.Reason)
	assert.InDeltaSlice(t, eigenvalues(t, fit(t, a, infer.Options{Rank: 5})), eigenvalues(t, long)[:5], 1e-3)
}

func TestAVeryStrongComponentAddsNoFalseOnes(t *testing.T) {
	p, err := simulate.NewPopulation(context.Background(), simulate.Setting{N: 120, Values: []float64{100, 1}, NoiseShare: 0.04}, 1)
	require.NoError(t, err)
	for trial := range 20 {
		a := p.Draw(trial)
		complete := fit(t, a, infer.Options{})
		require.Equal(t, 2, complete.Rank())

		a.Set(trial, 50, math.NaN())
		before, _ := complete.Eigenvalue(0)
		after, _ := fit(t, a, infer.Options{Rank: 2}).Eigenvalue(0)
		assert.Greater(t, after.StdErr, 0.99*before.StdErr, "a missing entry cannot narrow the interval")
	}
}

func TestASparseMatrixWithoutNoiseIsNearlyCertain(t *testing.T) {
	a, _ := matrix.FromRows([][]float64{{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}})
	for _, e := range everything(t, fit(t, testmat.Sparse(a), infer.Options{Rank: 3})) {
		assert.Less(t, e.StdErr, 1e-5)
	}
}

func TestPureNoiseHasNoComponent(t *testing.T) {
	for _, a := range []matrix.Dense{testmat.Gaussian(testmat.Rand(1), 150, 150), matrix.NewDense(100, 100), matrix.NewDense(1, 1)} {
		for _, method := range []infer.Method{infer.Calibrated, infer.Paper} {
			m := fit(t, a, infer.Options{Method: method})
			assert.Zero(t, m.Rank())
			assert.Equal(t, []string{"no component stands above the noise"}, m.Warnings())
			_, err := m.Eigenvalue(0)
			assert.ErrorContains(t, err, "no component stands above the noise")
		}
	}
}

func TestTiedComponentsGetNoIntervalsAndTheRestDo(t *testing.T) {
	vectors := population(t, "rank5", 100).Vectors.View(0, 0, 100, 3)
	for reason, core := range map[infer.Reason][][]float64{
		infer.Unresolved: {{3, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		infer.Complex:    {{3, 0, 0}, {0, 1, 0.01}, {0, -0.01, 1}},
	} {
		k, err := matrix.FromRows(core)
		require.NoError(t, err)
		d := fit(t, testmat.Mul(testmat.Mul(vectors, k), vectors.Transposed()), infer.Options{Rank: 3}).Diagnostics()
		assert.Equal(t, []infer.Reason{infer.None, reason, reason}, []infer.Reason{d.Components[0].Reason, d.Components[1].Reason, d.Components[2].Reason})
		assert.InDelta(t, 2, d.Components[0].Gap, 1e-3)
	}
}

func TestDiagnosticsMeasureTheNoise(t *testing.T) {
	p := population(t, "reciprocal", 400)
	d := fit(t, p.Draw(0), infer.Options{}).Diagnostics()
	assert.InDelta(t, 0.3, d.Reciprocity, 0.02)
	// S is the outer product of 0.3 + i/n with itself, so its spectral radius is the mean square over the squared mean.
	assert.InEpsilon(t, math.Sqrt(0.15*(0.64+1.0/12)/0.64)*0.7, d.NoiseRadius, 0.02)
	assert.InEpsilon(t, 0.7/d.NoiseRadius, d.Components[1].Radii, 0.05)
	assert.False(t, d.AsymmetricMean)
}

func TestRealData(t *testing.T) {
	m := fit(t, migration(t, "2019"), infer.Options{})
	assert.InDeltaSlice(t, []float64{336.8, 44.7, 25.4}, eigenvalues(t, m), 0.4)
	assert.Equal(t, 3, m.Rank())
	assert.Empty(t, m.Warnings())
	tooHigh := eigenvalues(t, fit(t, migration(t, "2019"), infer.Options{Rank: 4}))
	assert.InDeltaSlice(t, eigenvalues(t, m), tooHigh[:3], 0.2)
	assert.True(t, math.IsNaN(tooHigh[3]))

	for _, opts := range []infer.Options{{}, {Rank: 2}, {Rank: 2, Method: infer.Paper}} {
		votes := fit(t, realData(t, "Wiki-Vote.txt"), opts)
		assert.True(t, votes.Diagnostics().AsymmetricMean)
		assert.Contains(t, fmt.Sprint(votes.Warnings()), "do not fit the model")
	}
	assert.False(t, fit(t, realData(t, "email-Eu-core.txt"), infer.Options{Rank: 2}).Diagnostics().AsymmetricMean)
}

// Two surveys of the same flows should differ by about one standard error of their difference.
func TestIntervalsPredictTheNextSurvey(t *testing.T) {
	before, after := fit(t, migration(t, "2018"), infer.Options{Rank: 3}), fit(t, migration(t, "2019"), infer.Options{Rank: 3})
	for l := 1; l < 3; l++ {
		x, _ := before.Entries(l)
		y, _ := after.Entries(l)
		var squares [2]float64 // for each relative sign
		for i := range x {
			for k, sign := range []float64{1, -1} {
				squares[k] += math.Pow((x[i].Value-sign*y[i].Value)/math.Hypot(x[i].StdErr, y[i].StdErr), 2) / float64(len(x))
			}
		}
		assert.InDelta(t, 1, math.Sqrt(min(squares[0], squares[1])), 0.2, "component %d", l)
	}
}
