package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/internal/report"
)

const shareDigits = 3

func coverageTable(studies []study) table {
	columns := []string{"scenario", "method", "n", "reported", "eigenvalue", "form", "interferer", "entries",
		"leaning", "parallel", "right.rank", "flagged", "std.error", "cramer.rao"}
	return table{columns: columns, digits: shareDigits, rows: func(r *row) {
		for _, s := range studies {
			r.text(s.scenario.Name, s.method).integer(s.scenario.N).number(s.Reported(),
				s.Coverage(simulate.Eigenvalue), s.Coverage(simulate.Form), s.Coverage(simulate.Interferer), s.EntryCoverage(),
				s.Coverage(simulate.Leaning), s.Coverage(simulate.Parallel),
				s.Share(func(t simulate.Trial) bool { return t.Rank == s.trueRank() }),
				s.Share(func(t simulate.Trial) bool { return t.AsymmetricMean }),
				s.StdErr(simulate.Form), s.leastFormError()).end()
		}
	}}
}

func (s study) trueRank() int {
	if s.scenario.Shape == simulate.BlockGraph || s.scenario.Shape == simulate.HubGraph {
		return 2
	}
	return len(s.scenario.Values)
}

// leastFormError is the Cramér-Rao bound for the form, where the noise is of the kind that it assumes.
func (s study) leastFormError() float64 {
	if c := s.scenario; c.Shape != simulate.Equal || c.Law != simulate.Gaussian || c.Reciprocity != 0 || c.SamplingRate > 0 {
		return math.NaN()
	}
	_, form := infer.CramerRao(s.Sigma, s.Truth[simulate.Eigenvalue])
	return form
}

// published returns the study's row of Table 1 and the number of its figure, or 0 if the paper has neither.
func (s study) published() (simulate.Published, int) {
	for k, row := range simulate.Table1() {
		if row.Scenario == s.scenario.Name {
			return row, firstStudyFigure + k
		}
	}
	return simulate.Published{}, 0
}

func table1(studies []study) table {
	return table{columns: []string{"setting", "method", "target", "coverage", "published"}, digits: shareDigits, rows: func(r *row) {
		for _, s := range studies {
			published, _ := s.published()
			r.text(s.scenario.About, s.method, "form").number(s.Coverage(simulate.Form), published.Form).end()
			r.text(s.scenario.About, s.method, "eigenvalue").number(s.Coverage(simulate.Eigenvalue), published.Eigenvalue).end()
		}
	}}
}

// targets are those that the study's figure shows. Figures 3 and 4 have no interferer.
func (s study) targets() []simulate.Target {
	targets := []simulate.Target{simulate.Form, simulate.Eigenvalue, simulate.Interferer}
	if _, figure := s.published(); figure > firstStudyFigure {
		return targets[:2]
	}
	return targets
}

// estimates returns each trial's estimate of a target, all NaN where it gave no interval.
func (s study) estimates(target simulate.Target) []infer.Estimate {
	return convert(s.Trials, func(t simulate.Trial) infer.Estimate {
		if t.Reason != infer.None {
			return bare(math.NaN())
		}
		return t.Estimates[target]
	})
}

func (s study) standardisedError(target simulate.Target, e infer.Estimate) float64 {
	z, _ := e.Test(s.Truth[target])
	return z
}

// figuresTable has a row for each point of Figure 1, and for each trial and target of the others.
func figuresTable(accuracies []simulate.Accuracy, studies []study) table {
	columns := []string{"figure", "method", "target", "n", "trial", "truth", "estimate", "std.error", "conf.low", "conf.high", "statistic"}
	return table{columns: columns, rows: func(r *row) {
		none := math.NaN()
		for _, a := range accuracies {
			r.integer(1).text(a.Estimator, "error").integer(a.N).number(none, none, a.Error, none, none, none, none).end()
			r.integer(1).text(a.Estimator, "relative.error").integer(a.N).number(none, none, a.Relative, none, none, none, none).end()
		}
		for _, s := range studies {
			_, figure := s.published()
			for _, target := range s.targets() {
				for trial, e := range s.estimates(target) {
					r.integer(figure).text(s.method, target.String()).integer(s.scenario.N).integer(trial+1).
						number(s.Truth[target], e.Value, e.StdErr, e.Low, e.High, s.standardisedError(target, e)).end()
				}
			}
		}
	}}
}

func (j *simulateJob) page(accuracies []simulate.Accuracy, studies []study) report.Page {
	page := report.Page{Title: "Simulated intervals", Lead: []string{
		fmt.Sprintf("%d trials a setting, seed %d, level %v.", j.options.Trials, j.options.Seed, j.level),
		"The numbered figures follow Cheng, Wei and Chen, “Inference for linear forms of eigenvectors under minimal eigenvalue separation”.",
	}}
	if len(accuracies) > 0 {
		page.Sections = append(page.Sections, accuracySection(accuracies))
	}
	page.Sections = append(page.Sections, convert(studies, study.section)...)
	if len(studies) > 0 {
		page.Sections = append(page.Sections, report.Section{Heading: "Coverage", Table: coverageTable(studies).texts()})
	}
	return page
}

func accuracySection(accuracies []simulate.Accuracy) report.Section {
	curves := func(y func(simulate.Accuracy) float64) (all []report.Curve) {
		for _, a := range accuracies {
			k := slices.IndexFunc(all, func(c report.Curve) bool { return c.Name == a.Estimator })
			if k < 0 {
				k, all = len(all), append(all, report.Curve{Name: a.Estimator})
			}
			all[k].X, all[k].Y = append(all[k].X, float64(a.N)), append(all[k].Y, y(a))
		}
		return all
	}
	return report.Section{Heading: "Figure 1: the eigenvectors of M beside the usual estimators", Charts: []report.Chart{
		report.Curves("The mean distance from the true second eigenvector.", "n", "error",
			curves(func(a simulate.Accuracy) float64 { return a.Error })),
		report.Curves("The same, over the distance from the true first eigenvector.", "n", "relative error",
			curves(func(a simulate.Accuracy) float64 { return a.Relative })),
	}}
}

func (s study) section() report.Section {
	var intervals, quantiles []report.Chart
	for _, target := range s.targets() {
		b := block{estimates: s.estimates(target)}
		caption := fmt.Sprintf("Intervals for the %s: %s%% hold the truth (dashed).", target, rounded(100*s.Coverage(target), shareDigits))
		intervals = append(intervals, report.Coverage(caption, b.intervals(), s.Truth[target]))
		errors := convert(b.estimates, func(e infer.Estimate) float64 { return s.standardisedError(target, e) })
		quantiles = append(quantiles, report.NormalQuantiles(fmt.Sprintf("Q-Q plot of the errors of the %s.", target), errors))
	}
	return report.Section{
		Heading: fmt.Sprintf("%s (n = %d, %s method)", s.scenario.About, s.scenario.N, s.method),
		Charts:  slices.Concat(intervals, quantiles),
	}
}
