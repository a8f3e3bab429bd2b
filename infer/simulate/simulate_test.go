package simulate_test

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
	"github.com/eigenci/eigenci/matrix"
)

func study(t *testing.T, s simulate.Setting, trials int, fits ...infer.Options) []simulate.Result {
	results, err := simulate.Study(context.Background(), s, fits, simulate.Options{Trials: trials})
	require.NoError(t, err)
	return results
}

func scenario(t *testing.T, name string, most int) simulate.Scenario {
	s, err := simulate.Find(name)
	require.NoError(t, err)
	s.N = min(s.N, most)
	return s
}

// checkCoverage allows for 3.5 standard errors of the simulation, and 0.01 for the small order.
func checkCoverage(t *testing.T, r simulate.Result, level float64) {
	slack := 0.01 + 3.5*math.Sqrt(level*(1-level)/float64(len(r.Trials)))
	for _, target := range []simulate.Target{simulate.Eigenvalue, simulate.Form, simulate.Interferer} {
		assert.InDelta(t, level, r.Coverage(target), slack, target.String())
	}
	if !testing.Short() {
		assert.InDelta(t, level, r.EntryCoverage(), 0.02, "entries")
	}
	// A trial's entries may miss together, as in Figure 1, so their error comes from the spread of the trials.
	entries, squares := r.EntryCoverage(), 0.0
	for _, trial := range r.Trials {
		if trial.Reason == infer.None {
			squares += (trial.Entries - entries) * (trial.Entries - entries)
		}
	}
	assert.InDelta(t, level, entries, 0.01+3.5*math.Sqrt(squares)/float64(len(r.Trials)), "entries")
	assert.Greater(t, min(r.Coverage(simulate.Leaning), r.Coverage(simulate.Parallel)), level-slack)
}

func TestCalibratedHoldsItsLevel(t *testing.T) {
	for _, s := range simulate.Scenarios() {
		t.Run(s.Name, func(t *testing.T) {
			if s.Name != "figure1" { // whose gap is too small for its noise at smaller orders
				s.SamplingRate *= float64(s.N) / 200 // as many observations in a row as at full size
				s.N = min(s.N, 200)
			}
			r := study(t, s.Setting, testmat.Trials(300), infer.Options{Rank: s.Rank})[0]
			checkCoverage(t, r, 0.95)
			assert.Greater(t, r.Reported(), 0.85)
			assert.LessOrEqual(t, r.Share(func(t simulate.Trial) bool { return t.AsymmetricMean }), 0.01)
		})
	}
}

func TestOtherLevels(t *testing.T) {
	for _, r := range study(t, scenario(t, "reciprocal", 120).Setting, testmat.Trials(600), infer.Options{Rank: 2, Level: 0.8}, infer.Options{Rank: 2, Level: 0.99}) {
		checkCoverage(t, r, r.Fit.Level)
	}
}

func TestWherePaperFailsInjectionHolds(t *testing.T) {
	s := simulate.Setting{N: 100, Values: []float64{1}, NoiseShare: 0.03, Reciprocity: 1}
	injected := infer.Options{Rank: 1, Method: infer.Injected, Injection: infer.Injection{Draws: 3}}
	results := study(t, s, testmat.Trials(300), infer.Options{Rank: 1, Method: infer.Paper}, injected)
	assert.Less(t, results[0].Coverage(simulate.Eigenvalue), 0.8)
	assert.InDelta(t, 0.95, results[1].Coverage(simulate.Eigenvalue), 0.06)
	assert.InDelta(t, 0.95, results[1].EntryCoverage(), 0.02)
}

func TestWidthIsNearTheCramerRaoBound(t *testing.T) {
	r := study(t, scenario(t, "equal", 400).Setting, 40, infer.Options{Rank: 2})[0]
	eigenvalue, form := infer.CramerRao(r.Sigma, 0.7)
	assert.InEpsilon(t, eigenvalue, r.StdErr(simulate.Eigenvalue), 0.05)
	assert.InEpsilon(t, form, r.StdErr(simulate.Form), 0.05)
}

func TestAutomaticRank(t *testing.T) {
	for _, tau := range []float64{0, 1} {
		for _, values := range [][]float64{nil, {1, 0.7}} {
			s := simulate.Setting{N: 150, Values: values, NoiseShare: 0.25, Reciprocity: tau}
			r := study(t, s, testmat.Trials(100), infer.Options{})[0]
			assert.GreaterOrEqual(t, r.Share(func(t simulate.Trial) bool { return t.Rank == len(values) }), 0.97, "%+v", s)
		}
	}
}

func TestNoiseHasTheStatedMoments(t *testing.T) {
	for law, slack := range map[simulate.Law]float64{simulate.Gaussian: 0.02, simulate.Bernoulli: 0.02, simulate.StudentT: 0.2} {
		p, err := simulate.NewPopulation(context.Background(), simulate.Setting{N: 400, NoiseShare: 400, Law: law, Reciprocity: -0.5}, 1)
		require.NoError(t, err)
		h := p.Draw(0)
		var mean, variance, covariance float64
		for i := range 400 {
			for j, x := range h.Row(i) {
				mean, variance, covariance = mean+x/160000, variance+x*x/160000, covariance+x*h.At(j, i)/160000
			}
		}
		assert.InDeltaSlice(t, []float64{0, 1, -0.5}, []float64{mean, variance, covariance}, slack, "law %d", law)
	}
}

func TestResultsDependOnTheSeedAlone(t *testing.T) {
	run := func(seed uint64, workers int) string {
		results, err := simulate.Study(context.Background(), scenario(t, "hubs", 80).Setting, []infer.Options{{}}, simulate.Options{Trials: 40, Seed: seed, Workers: workers})
		require.NoError(t, err)
		return fmt.Sprint(results)
	}
	assert.Equal(t, run(1, 1), run(1, 3))
	assert.NotEqual(t, run(1, 1), run(2, 1))
}

func TestFigure1FavoursTheAsymmetricEstimator(t *testing.T) {
	points, err := simulate.Figure1(context.Background(), 300, simulate.Options{Trials: 20})
	require.NoError(t, err)
	assert.Less(t, points[0].Error, min(points[1].Error, points[2].Error))
}

func TestBadSettings(t *testing.T) {
	for _, s := range []simulate.Setting{
		{}, {N: 1 << 30}, {N: 10, Reciprocity: 2}, {N: 10, Gap: 5}, {N: 10, Values: []float64{math.NaN()}}, {N: 10, Shape: 99}, {N: 10, SamplingRate: -1},
	} {
		_, err := simulate.Study(context.Background(), s, nil, simulate.Options{})
		assert.ErrorIs(t, err, matrix.ErrRange, "%+v", s)
	}
	_, err := simulate.Find("nonsense")
	assert.ErrorContains(t, err, "figure2")
}
