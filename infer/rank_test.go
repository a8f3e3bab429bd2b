package infer_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/internal/testmat"
)

func unequalNoise(t *testing.T, n int, share float64, values ...float64) *simulate.Population {
	p, err := simulate.NewPopulation(context.Background(), simulate.Setting{N: n, Values: values, Shape: simulate.RisingNodes, NoiseShare: share}, 1)
	require.NoError(t, err)
	return p
}

// These have more components than the solver's block has vectors.
func TestAHighRankIsFoundByBothSolvers(t *testing.T) {
	a := unequalNoise(t, 200, 0.1, 30, 9, 5, 4, 3.3, 2.7, 2.2, 1.8, 1.4, 1, -1.2, -3).Draw(0)
	for _, opts := range []infer.Options{{}, {Rank: 12}, {Rank: 12, Method: infer.Paper}} {
		opts.Solver = infer.DenseSolver
		want := fit(t, a, opts)
		require.Equal(t, 12, want.Rank())
		opts.Solver = infer.KrylovSolver
		requireSameIntervals(t, everything(t, want), everything(t, fit(t, a, opts)), 1e-6)
	}
}

func TestEveryCopyOfARepeatedValueIsCounted(t *testing.T) {
	vectors := unequalNoise(t, 300, 0.1, 1, 1, 1, 1, 1, 1, 1, 1).Vectors
	weighted := testmat.Scaled(vectors, func(_, k int) float64 { return 2 - float64(k/7) })
	for _, opts := range []infer.Options{{}, {Rank: 8}, {Rank: 8, Method: infer.Paper}} {
		m := fit(t, testmat.Mul(weighted, vectors.Transposed()), opts)
		assert.InDeltaSlice(t, []float64{2, 2, 2, 2, 2, 2, 2, 1}, eigenvalues(t, m), 1e-9)
	}
}

func TestATieSeldomPassesInSilence(t *testing.T) {
	const draws = 200
	tied, apart, silent := unequalNoise(t, 100, 0.05, 1, 1), unequalNoise(t, 100, 0.05, 1, 0.7), 0
	for draw := range draws {
		if len(fit(t, tied.Draw(draw), infer.Options{Rank: 2}).Warnings()) == 0 {
			silent++
		}
		assert.Empty(t, fit(t, apart.Draw(draw), infer.Options{Rank: 2}).Warnings())
	}
	assert.Less(t, silent, draws/10)
}

func TestPaperPointsOutAComponentOfNoise(t *testing.T) {
	m := example(infer.Options{Rank: 5, Method: infer.Paper})
	for l := 3; l <= 5; l++ {
		assert.Contains(t, strings.Join(m.Warnings(), "\n"), fmt.Sprint("component ", l))
	}
}

// One voter's missing diagonal entry would make up most of the last component.
func TestAComponentThatTheFillMakesHasNoInterval(t *testing.T) {
	components := fit(t, realData(t, "Wiki-Vote.txt"), infer.Options{}).Diagnostics().Components
	assert.Equal(t, infer.None, components[0].Reason)
	assert.Equal(t, infer.Lost, components[len(components)-1].Reason)
}
