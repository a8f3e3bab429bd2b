package simulate

import (
	"math"

	"github.com/eigenci/eigenci/infer"
)

// mean averages a figure over the trials that gave intervals. It is NaN if none did.
func (r Result) mean(figure func(Trial) float64) float64 {
	var sum, count float64
	for _, t := range r.Trials {
		if t.Reason == infer.None {
			sum, count = sum+figure(t), count+1
		}
	}
	return sum / count
}

// Coverage returns the share of the intervals for a target that hold the truth.
func (r Result) Coverage(target Target) float64 {
	if !target.known() {
		return math.NaN()
	}
	return r.mean(func(t Trial) float64 { return keepIf(holds(t.Estimates[target], r.Truth[target]), 1, 0) })
}

// EntryCoverage returns the share of the intervals for single entries that hold the truth.
func (r Result) EntryCoverage() float64 { return r.mean(func(t Trial) float64 { return t.Entries }) }

// StdErr returns the mean standard error for a target.
func (r Result) StdErr(target Target) float64 {
	if !target.known() {
		return math.NaN()
	}
	return r.mean(func(t Trial) float64 { return t.Estimates[target].StdErr })
}

// Share returns the share of all the trials that meet a condition.
func (r Result) Share(condition func(Trial) bool) float64 {
	count := 0.0
	for _, t := range r.Trials {
		count += keepIf(condition(t), 1, 0)
	}
	return count / float64(len(r.Trials))
}

// Reported returns the share of the trials that gave intervals.
func (r Result) Reported() float64 {
	return r.Share(func(t Trial) bool { return t.Reason == infer.None })
}
