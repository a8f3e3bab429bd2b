package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math"

	"github.com/eigenci/eigenci/infer"
)

// questions are the flags that ask more of a fit than its eigenvalues.
type questions struct {
	entries, gaps, covariance bool
	simultaneous, test, fdr   bool
	null, leastSigma          float64
	baseline                  *choice[infer.Baseline]
}

func (q *questions) define(flags *flag.FlagSet) {
	flags.BoolVar(&q.entries, "entries", false, "add an interval for every entry of each eigenvector")
	flags.BoolVar(&q.gaps, "gaps", false, "add an interval for the gap between each eigenvalue and the next")
	flags.BoolVar(&q.covariance, "covariance", false, "add the joint covariance of the forms")
	flags.BoolVar(&q.simultaneous, "simultaneous", false, "widen the intervals of each family, such as one component's entries, to hold together")
	flags.Float64Var(&q.null, "null", 0, "add z statistics and p-values against this `value`")
	flags.BoolVar(&q.fdr, "fdr", false, "add q-values, which control each family's false discovery rate, against -null or 0")
	flags.Float64Var(&q.leastSigma, "cramer-rao", 0, "add the least standard errors possible under Gaussian noise of this standard `deviation`")
	q.baseline = choiceFlag(flags, "baseline", "", "add a usual estimator, without intervals, for comparison", baselines)
}

// A block is a family of estimates: those of one kind for one component, or one for each component.
type block struct {
	component int // from 0, or eachComponent
	kind      string
	terms     labels
	estimates []infer.Estimate
}

const eachComponent = -1

// answer makes the blocks, in the order of the output.
func (f *fit) answer(ctx context.Context) error {
	rank, hasForms := f.model.Rank(), len(f.formNames) > 0
	if err := f.addAcross("eigenvalue", numbered("lambda", rank), f.model.Eigenvalue); err != nil {
		return err
	}
	for _, kind := range []struct {
		wanted bool
		block  func(context.Context, int) (block, error)
	}{{hasForms, f.formsBlock}, {f.asked.entries, f.entriesBlock}, {f.asked.covariance, f.covarianceBlock}, {f.asked.leastSigma > 0, f.boundsBlock}} {
		for l := 0; kind.wanted && l < rank; l++ {
			b, err := kind.block(ctx, l)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			f.blocks = append(f.blocks, b)
		}
	}
	return cmp.Or(f.addGaps(), f.addBaseline(ctx))
}

// family returns a block, with its intervals widened if they are to hold together.
func (f *fit) family(b block, err error) (block, error) {
	if err == nil && f.asked.simultaneous {
		b.estimates, err = infer.Simultaneous(b.estimates, f.options.Level)
	}
	return b, err
}

// addAcross adds a block with a term for each component.
func (f *fit) addAcross(kind string, terms labels, estimate func(l int) (infer.Estimate, error)) (err error) {
	b := block{eachComponent, kind, terms, make([]infer.Estimate, len(terms))}
	for l := 0; l < len(terms) && err == nil; l++ {
		b.estimates[l], err = estimate(l)
	}
	b, err = f.family(b, err)
	f.blocks = append(f.blocks, b)
	return err
}

func (f *fit) formsBlock(ctx context.Context, l int) (block, error) {
	estimates, err := f.model.LinearForms(ctx, l, f.formRows)
	return f.family(block{l, "form", f.formNames, estimates}, err)
}

func (f *fit) entriesBlock(_ context.Context, l int) (block, error) {
	estimates, err := f.model.Entries(l)
	return f.family(block{l, "entry", f.a.rows, estimates}, err)
}

// bare returns a value that has no interval.
func bare(value float64) infer.Estimate {
	return infer.Estimate{Value: value, StdErr: math.NaN(), Low: math.NaN(), High: math.NaN()}
}

func (f *fit) covarianceBlock(ctx context.Context, l int) (block, error) {
	covariance, err := f.model.Covariance(ctx, l, f.formRows)
	b := block{component: l, kind: "covariance"}
	for i := range covariance.Rows {
		for j, value := range covariance.Row(i) {
			b.terms, b.estimates = append(b.terms, f.formNames[i]+":"+f.formNames[j]), append(b.estimates, bare(value))
		}
	}
	return b, err
}

func (f *fit) boundsBlock(_ context.Context, l int) (block, error) {
	lambda, err := f.model.Eigenvalue(l)
	eigenvalue, form := infer.CramerRao(f.asked.leastSigma, lambda.Value)
	return block{l, "cramer.rao", labels{"eigenvalue", "unit form"}, []infer.Estimate{bare(eigenvalue), bare(form)}}, err
}

func (f *fit) addGaps() error {
	var terms labels
	for l := 1; f.asked.gaps && l < f.model.Rank(); l++ {
		terms = append(terms, fmt.Sprintf("lambda%d - lambda%d", l, l+1))
	}
	return f.addAcross("gap", terms, func(l int) (infer.Estimate, error) { return f.model.Gap(l, l+1) })
}

func (f *fit) addBaseline(ctx context.Context) error {
	baseline, options := f.asked.baseline, f.options
	if options.Rank = f.model.Rank(); baseline.name == "" || options.Rank == 0 {
		return nil
	}
	values, vectors, err := baseline.value().Estimate(ctx, f.a.Operator, options)
	if err != nil {
		return err
	}
	f.blocks = append(f.blocks, block{eachComponent, baseline.name + ".eigenvalue", numbered("lambda", len(values)), convert(values, bare)})
	for l := 0; f.asked.entries && l < len(values); l++ {
		f.blocks = append(f.blocks, block{l, baseline.name + ".entry", f.a.rows, convert(vectors.Col(l), bare)})
	}
	return nil
}

// table lays out blocks under the column names of R's broom.
func (q *questions) table(blocks []block) table {
	columns := []string{"component", "kind", "term", "estimate", "std.error", "conf.low", "conf.high"}
	if q.test {
		columns = append(columns, "statistic", "p.value")
	}
	if q.fdr {
		columns = append(columns, "q.value")
	}
	return table{columns: columns, rows: func(r *row) {
		for _, b := range blocks {
			q.putBlock(r, b)
		}
	}}
}

func (q *questions) putBlock(r *row, b block) {
	var qValues []float64
	if q.fdr {
		qValues = infer.QValues(b.estimates, q.null)
	}
	for i, e := range b.estimates {
		component := b.component
		if component == eachComponent {
			component = i
		}
		r.integer(component+1).text(b.kind, b.terms.at(i)).number(e.Value, e.StdErr, e.Low, e.High)
		if q.test {
			r.number(e.Test(q.null))
		}
		if q.fdr {
			r.number(qValues[i])
		}
		r.end()
	}
}
