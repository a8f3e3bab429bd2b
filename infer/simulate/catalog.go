package simulate

import (
	"fmt"
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// A Scenario is a named setting, and the rank to fit it with.
type Scenario struct {
	Name, About string
	Setting
	// Rank is the true one unless the scenario is about a wrong one.
	Rank int
}

// Scenarios returns the paper's settings, and those that test the calibrated method.
func Scenarios() []Scenario {
	figure := func(second float64, law Law, rate float64) Setting {
		return Setting{N: 1000, Values: []float64{1, second}, Shape: RisingRows, Law: law, SamplingRate: rate}
	}
	unequal := func(n int, tau float64, values ...float64) Setting {
		return Setting{N: n, Values: values, Shape: RisingNodes, NoiseShare: 0.15, Reciprocity: tau}
	}
	graph := func(n int, shape Shape, tau float64) Setting {
		return Setting{N: n, Shape: shape, Reciprocity: tau, MissingDiagonal: true}
	}
	hollow := unequal(400, 0.3, 1, 0.7)
	hollow.MissingDiagonal = true
	return []Scenario{
		{"figure1", "Figure 1: noise lined up with the eigenvectors", Setting{N: 400, Values: []float64{1, 0.95}, Shape: LoudBlock}, 2},
		{"figure2", "Figure 2: Gaussian noise", figure(0.95, Gaussian, 0), 2},
		{"figure3", "Figure 3: Bernoulli noise", figure(0.95, Bernoulli, 0), 2},
		{"figure4", "Figure 4: 90% missing", figure(0.85, Gaussian, 0.1), 2},
		{"gap", "a gap of 5σ", Setting{N: 400, Values: []float64{1, 1}, Shape: RisingRows, Gap: 5}, 2},
		{"weak", "a weak signal, ρ = 0.4", Setting{N: 400, Values: []float64{1, 0.7}, Shape: RisingRows, NoiseShare: 0.4}, 2},
		{"student", "Student t noise, 3 degrees of freedom", Setting{N: 400, Values: []float64{1, 0.95}, Shape: RisingRows, Law: StudentT}, 2},
		{"reciprocal", "reciprocal noise, τ = 0.3", unequal(400, 0.3, 1, 0.7), 2},
		{"symmetric", "symmetric noise, τ = 1", unequal(400, 1, 1, 0.7), 2},
		{"opposed", "opposed noise, τ = −0.5", unequal(400, -0.5, 1, 0.7), 2},
		{"directed", "a directed block-model graph", graph(400, BlockGraph, 0), 2},
		{"undirected", "an undirected block-model graph", graph(400, BlockGraph, 1), 2},
		{"columns", "5% of the columns at 6σ", Setting{N: 200, Values: []float64{1, 0.7}, Shape: LoudColumns, NoiseShare: 0.15}, 2},
		{"rank1", "rank 1", unequal(400, 0, 1), 1},
		{"rank5", "rank 5", unequal(400, 0, 1.8, 1.5, 1.2, 0.95, 0.7), 5},
		{"overrank", "a rank given one too large", unequal(400, 0, 1, 0.7), 3},
		{"negative", "a negative eigenvalue", unequal(400, 0, 1, -0.7), 2},
		{"diagonal", "a missing diagonal, τ = 0.3", hollow, 2},
		{"n50", "a small matrix", unequal(50, 0, 1, 0.7), 2},
		{"n100", "a small matrix", unequal(100, 0, 1, 0.7), 2},
		{"hubs", "a directed graph with hubs, mean degree 10", graph(300, HubGraph, 0), 2},
		{"hubs-undirected", "an undirected graph with hubs, mean degree 10", graph(300, HubGraph, 1), 2},
		{"equal", "equal Gaussian noise, ρ = 0.05", Setting{N: 400, Values: []float64{1, 0.7}, NoiseShare: 0.05}, 2},
	}
}

// Find returns the scenario of the given name.
func Find(name string) (Scenario, error) {
	var names []string
	for _, s := range Scenarios() {
		if names = append(names, s.Name); s.Name == name {
			return s, nil
		}
	}
	return Scenario{}, fmt.Errorf("%w: there is no setting %q; choose from %s", matrix.ErrRange, name, strings.Join(names, ", "))
}
