package main

import (
	"context"
	"flag"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

var svdCommand = command{
	name:    "svd",
	summary: "the singular values, largest first, and singular vectors",
	examples: []string{
		"eigenci svd table.csv -k 3 -vectors -format csv",
		"gzip -dc edges.txt.gz | eigenci svd - -k 10",
	},
	newJob: newSVDJob,
}

type svdJob struct {
	leadingCount
	vectors bool
}

func newSVDJob(flags *flag.FlagSet) job {
	j := new(svdJob)
	flags.IntVar(&j.k, "k", 0, "print only this `number` of singular values")
	flags.BoolVar(&j.vectors, "vectors", false, "add the left (u) and right (v) singular vectors")
	return j
}

func (j *svdJob) run(ctx context.Context, in *input) (result, error) {
	a, err := in.load(ctx, needs{dense: true})
	if err != nil {
		return nil, err
	}
	rows, cols := a.Dims()
	k, err := j.outOf(min(rows, cols))
	if err != nil {
		return nil, err
	}
	d, err := leadingTriplets(ctx, a.Operator, k, svd.Options{ValuesOnly: !j.vectors, Workers: in.options.Workers})
	if err != nil {
		return nil, err
	}
	r := &svdResult{Values: toNumbers(d.S), RowLabels: a.rows, ColumnLabels: a.columns}
	if j.vectors {
		for l := range k {
			r.U, r.V = append(r.U, toNumbers(d.U.Col(l))), append(r.V, toNumbers(d.V.Col(l)))
		}
	}
	return r, nil
}

// leadingTriplets returns a decomposition with the k largest values, and at least their vectors.
func leadingTriplets(ctx context.Context, a matrix.Operator, k int, options svd.Options) (svd.Decomposition, error) {
	d, err := svd.Decompose(ctx, a.(matrix.Dense), options)
	if err != nil {
		return d, err
	}
	d.S = d.S[:k]
	return d, nil
}

func toNumbers(values []float64) []number {
	return convert(values, func(v float64) number { return number(v) })
}

type svdResult struct {
	Values       []number   `json:"values"`
	U            [][]number `json:"u,omitempty"`
	V            [][]number `json:"v,omitempty"`
	RowLabels    labels     `json:"row.labels,omitempty"`
	ColumnLabels labels     `json:"column.labels,omitempty"`
}

func (r *svdResult) columns() []string { return []string{"component", "kind", "term", "value"} }

func (r *svdResult) eachRow(emit func(cells ...any)) {
	row := func(component int, kind, term string, x number) { emit(component, kind, term, x) }
	eachValue(r.Values, "singular.value", "sigma", row)
	eachEntry(r.U, "u", r.RowLabels, row)
	eachEntry(r.V, "v", r.ColumnLabels, row)
}
