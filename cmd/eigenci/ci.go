package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/eigenci/eigenci/infer"
)

var ciCommand = command{
	name:    "ci",
	summary: "confidence intervals for the leading eigenvalues and eigenvectors",
	examples: []string{
		"eigenci ci flows.csv -rank 3 -transform log1p -entries",
		"eigenci ci citations.csv -rank 2 -transform sqrt -missing-diagonal",
		"eigenci ci flows.csv -rank 3 -forms contrasts.csv -level 0.99 -format json",
	},
	newJob: newCIJob,
}

// methods are the choices of -method.
var methods = map[string]infer.Method{"paper": infer.Paper, "calibrated": infer.Calibrated}

type ciJob struct {
	options         infer.Options
	missingDiagonal bool
	method          *choice[infer.Method]
	entries         bool
	forms           *formsFile
}

func newCIJob(flags *flag.FlagSet) job {
	j := &ciJob{forms: newFormsFile(flags)}
	j.method = choiceFlag(flags, "method", "paper", "how the intervals are made", methods)
	flags.IntVar(&j.options.Rank, "rank", 0, "the `number` of components (required)")
	flags.Float64Var(&j.options.Level, "level", 0.95, "the confidence `level`")
	flags.BoolVar(&j.missingDiagonal, "missing-diagonal", false, "treat the diagonal as missing, whatever it holds")
	flags.BoolVar(&j.entries, "entries", false, "add an interval for every entry of each eigenvector")
	return j
}

func (j *ciJob) check() error {
	if j.options.Rank < 1 {
		return errors.New("give the number of components, 1 or more, with -rank")
	}
	if level := j.options.Level; !(level > 0 && level < 1) {
		return fmt.Errorf("-level is %v, but must lie between 0 and 1, such as 0.95", level)
	}
	return j.forms.check()
}

func (j *ciJob) run(ctx context.Context, in *input) (result, error) {
	need := needs{square: true, diagonal: diagonalMayBeMissing}
	if j.missingDiagonal {
		need.diagonal = diagonalIgnored
	}
	a, err := in.load(ctx, need)
	if err != nil {
		return nil, err
	}
	forms, err := j.forms.load(ctx, in, a)
	if err != nil {
		return nil, err
	}
	j.options.Method, j.options.Workers = j.method.value(), in.options.Workers
	if j.missingDiagonal {
		j.options.Diagonal = infer.DiagonalMissing
	}
	model, err := infer.Fit(ctx, a.Operator, j.options)
	if err != nil {
		return nil, err
	}
	r := &ciResult{N: model.N(), Rank: model.Rank(), Level: j.options.Level, Method: j.method.name, model: model}
	steps := []func(l int) error{r.addEigenvalue, func(l int) error { return r.addForms(l, forms) }}
	if j.entries {
		steps = append(steps, func(l int) error { return r.addEntries(l, a.rows) })
	}
	if err := r.fill(ctx, steps); err != nil {
		return nil, err
	}
	for _, warning := range model.Warnings() {
		in.warn(warning)
	}
	r.Warnings = append([]string{}, in.warnings...) // [] in JSON, never null
	return r, nil
}

type ciResult struct {
	N         int        `json:"n"`
	Rank      int        `json:"rank"`
	Level     float64    `json:"level"`
	Method    string     `json:"method"`
	Warnings  []string   `json:"warnings"`
	Estimates []estimate `json:"estimates"`

	model *infer.Model
}

// An estimate is a row of the output. The names are those of R's broom.
type estimate struct {
	Component int    `json:"component"`
	Kind      string `json:"kind"`
	Term      string `json:"term"`
	Value     number `json:"estimate"`
	StdErr    number `json:"std.error"`
	Low       number `json:"conf.low"`
	High      number `json:"conf.high"`
}

// fill runs each step on every component, so that the rows of a kind stay together.
func (r *ciResult) fill(ctx context.Context, steps []func(l int) error) error {
	for _, step := range steps {
		for l := range r.Rank {
			if err := errors.Join(ctx.Err(), step(l)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *ciResult) add(l int, kind, term string, e infer.Estimate) {
	r.Estimates = append(r.Estimates, estimate{l + 1, kind, term, number(e.Value), number(e.StdErr), number(e.Low), number(e.High)})
}

func (r *ciResult) addEigenvalue(l int) error {
	e, err := r.model.Eigenvalue(l)
	r.add(l, "eigenvalue", fmt.Sprint("lambda", l+1), e)
	return err
}

func (r *ciResult) addForms(l int, forms []form) error {
	for _, f := range forms {
		e, err := r.model.LinearForm(l, f.weights)
		if err != nil {
			return fmt.Errorf("form %s: %w", f.name, err)
		}
		r.add(l, "form", f.name, e)
	}
	return nil
}

func (r *ciResult) addEntries(l int, nodes labels) error {
	entries, err := r.model.Entries(l)
	for i, e := range entries {
		r.add(l, "entry", nodes.at(i), e)
	}
	return err
}

func (r *ciResult) columns() []string {
	return []string{"component", "kind", "term", "estimate", "std.error", "conf.low", "conf.high"}
}

func (r *ciResult) eachRow(emit func(cells ...any)) {
	for _, e := range r.Estimates {
		emit(e.Component, e.Kind, e.Term, e.Value, e.StdErr, e.Low, e.High)
	}
}
