package main

import (
	"cmp"
	"context"
	"flag"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

var svdCommand = command{
	name: "svd", operand: "FILE", about: aboutFiles,
	summary: "the singular values, largest first, and singular vectors",
	examples: []string{
		"eigenci svd table.csv -k 3 -vectors -format csv",
		"eigenci svd edges.txt.gz -k 10 -u-file u.npy -v-file v.npy",
	},
	newJob: newSVDJob,
}

type svdJob struct {
	*leading
	vectors      bool
	uFile, vFile *outputFile
}

func newSVDJob(flags *flag.FlagSet, std *console) job {
	j := &svdJob{leading: newLeading(flags, std)}
	flags.BoolVar(&j.vectors, "vectors", false, "add the left (u) and right (v) singular vectors")
	j.uFile = std.matrixFlag(flags, "u-file", "the left singular vectors")
	j.vFile = std.matrixFlag(flags, "v-file", "the right singular vectors")
	return j
}

func (j *svdJob) run(ctx context.Context) (result, error) {
	a, err := j.loadMatrix(ctx, false)
	if err != nil {
		return result{}, err
	}
	d, err := j.decompose(ctx, a.Operator)
	if err := cmp.Or(reword(err, krylovFlags), checkFound(len(d.S), j.uFile, j.vFile)); err != nil {
		return result{}, err
	}
	j.uFile.setMatrix(d.U, a.rows, numbered("u", len(d.S)))
	j.vFile.setMatrix(d.V, a.columns, numbered("v", len(d.S)))
	return j.result(d, a), nil
}

func (j *svdJob) decompose(ctx context.Context, a matrix.Operator) (svd.Decomposition, error) {
	options := svd.Options{
		ValuesOnly: !j.vectors && !j.uFile.wanted() && !j.vFile.wanted(),
		Krylov:     j.krylov, Workers: j.workers, Progress: j.progress.report,
	}
	if j.k > 0 {
		return svd.Truncated(ctx, a, j.k, options)
	}
	return svd.Decompose(ctx, a.(matrix.Dense), options)
}

func (j *svdJob) result(d svd.Decomposition, a labelled) result {
	u, v := vectors(j.vectors, len(d.S), d.U.Col), vectors(j.vectors, len(d.S), d.V.Col)
	rows := func(r *row) {
		f := longForm[float64]{r, func(r *row, x float64) { r.number(x) }}
		f.values("singular.value", "sigma", d.S)
		f.entries("u", a.rows, u)
		f.entries("v", a.columns, v)
	}
	fields := object{{"values", d.S}}.with(j.vectors, "u", u).with(j.vectors, "v", v).
		with(a.rows != nil, "row.labels", []string(a.rows)).with(a.columns != nil, "column.labels", []string(a.columns))
	return result{
		table: table{columns: []string{"component", "kind", "term", "value"}, rows: rows},
		json:  j.withEffort(fields, d.Residuals, d.Products),
	}
}
