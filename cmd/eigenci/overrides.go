package main

import (
	"flag"
	"strconv"

	"github.com/eigenci/eigenci/infer/simulate"
)

// The choices of -shape and -law.
var (
	shapes = map[string]simulate.Shape{
		"equal": simulate.Equal, "rising-rows": simulate.RisingRows, "rising-nodes": simulate.RisingNodes,
		"loud-columns": simulate.LoudColumns, "loud-block": simulate.LoudBlock,
		"block-graph": simulate.BlockGraph, "hub-graph": simulate.HubGraph,
	}
	laws = map[string]simulate.Law{"gaussian": simulate.Gaussian, "bernoulli": simulate.Bernoulli, "student": simulate.StudentT}
)

// overrides are the flags that change a scenario.
type overrides struct {
	flags *flag.FlagSet
	to    simulate.Scenario
	shape *choice[simulate.Shape]
	law   *choice[simulate.Law]
}

var overrideFlags = []string{"n", "values", "shape", "law", "noise-share", "gap", "reciprocity", "sampling-rate", "missing-diagonal", "rank"}

func newOverrides(flags *flag.FlagSet) *overrides {
	o := &overrides{flags: flags}
	flags.IntVar(&o.to.N, "n", 0, "the `order` of the matrix")
	listFlag(flags, &o.to.Values, "values", "the `list` of true eigenvalues, which also sets the rank; a graph has its own",
		func(word string) (float64, error) { return strconv.ParseFloat(word, 64) })
	o.shape = choiceFlag(flags, "shape", "", "the pattern of the variances", shapes)
	o.law = choiceFlag(flags, "law", "", "the distribution of the noise", laws)
	flags.Float64Var(&o.to.NoiseShare, "noise-share", 0, "scale the noise so that nσ²/λ² has this `value`, for the smallest λ")
	flags.Float64Var(&o.to.Gap, "gap", 0, "put the last eigenvalue this `number` of σ below the one before")
	flags.Float64Var(&o.to.Reciprocity, "reciprocity", 0, "the `correlation` of the noise in entries (i, j) and (j, i)")
	flags.Float64Var(&o.to.SamplingRate, "sampling-rate", 0, "the `chance` that an entry is observed")
	flags.BoolVar(&o.to.MissingDiagonal, "missing-diagonal", false, "hide the diagonal")
	flags.IntVar(&o.to.Rank, "rank", 0, "the `number` of components to fit, or 0 to choose it (default the scenario's)")
	return o
}

func (o *overrides) apply(s simulate.Scenario) simulate.Scenario {
	if given(o.flags, "values") {
		s.Values, s.Rank = o.to.Values, len(o.to.Values)
	}
	override(o, "n", &s.N, o.to.N)
	override(o, "shape", &s.Shape, o.shape.value())
	override(o, "law", &s.Law, o.law.value())
	override(o, "noise-share", &s.NoiseShare, o.to.NoiseShare)
	override(o, "gap", &s.Gap, o.to.Gap)
	override(o, "reciprocity", &s.Reciprocity, o.to.Reciprocity)
	override(o, "sampling-rate", &s.SamplingRate, o.to.SamplingRate)
	override(o, "missing-diagonal", &s.MissingDiagonal, o.to.MissingDiagonal)
	override(o, "rank", &s.Rank, o.to.Rank)
	return s
}

func override[T any](o *overrides, name string, field *T, value T) {
	if given(o.flags, name) {
		*field = value
	}
}
