package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/matrix"
)

var eigCommand = command{
	name: "eig", operand: "FILE", about: aboutFiles,
	summary: "the eigenvalues, by falling modulus, and left and right eigenvectors",
	examples: []string{
		"eigenci eig matrix.mtx -k 5",
		"eigenci eig matrix.npy -left -right -condition -format json",
		"eigenci eig edges.txt -k 10 -largest-real -right-file vectors.npy",
	},
	newJob: newEigJob,
}

type eigJob struct {
	*leading
	asked               eig.Options // its Left and Right are the vectors to print
	leftFile, rightFile *outputFile
}

func newEigJob(flags *flag.FlagSet, std *console) job {
	j := &eigJob{leading: newLeading(flags, std)}
	flags.BoolVar(&j.asked.Left, "left", false, "add the left eigenvectors")
	flags.BoolVar(&j.asked.Right, "right", false, "add the right eigenvectors")
	flags.BoolVar(&j.asked.Condition, "condition", false, "add the eigenvalues' condition numbers")
	flags.BoolVar(&j.asked.LargestReal, "largest-real", false, "with -k, choose by real part, not by modulus")
	flags.BoolVar(&j.asked.NoBalance, "no-balance", false, "do not scale the rows and columns first")
	j.leftFile = std.matrixFlag(flags, "left-file", "the left eigenvectors")
	j.rightFile = std.matrixFlag(flags, "right-file", "the right eigenvectors")
	return j
}

func (j *eigJob) run(ctx context.Context) (result, error) {
	a, err := j.loadMatrix(ctx, true)
	if err != nil {
		return result{}, err
	}
	d, err := j.decompose(ctx, a.Operator)
	if err := cmp.Or(reword(err, krylovFlags), checkFound(len(d.Values), j.leftFile, j.rightFile)); err != nil {
		return result{}, err
	}
	if j.leftFile.wanted() {
		j.leftFile.setMatrix(d.LeftVectors(), a.rows, packedNames("left", d.Values))
	}
	if j.rightFile.wanted() {
		j.rightFile.setMatrix(d.RightVectors(), a.rows, packedNames("right", d.Values))
	}
	return j.result(d, a.rows), nil
}

func (j *eigJob) decompose(ctx context.Context, a matrix.Operator) (eig.Decomposition, error) {
	options := j.asked
	options.Left, options.Right = options.Left || j.leftFile.wanted(), options.Right || j.rightFile.wanted()
	options.Krylov, options.Workers, options.Progress = j.krylov, j.workers, j.progress.report
	if j.k > 0 {
		return eig.Leading(ctx, a, j.k, options)
	}
	return eig.Decompose(ctx, a.(matrix.Dense), options)
}

// packedNames names the columns of real storage, where a conjugate pair has
// the real and the imaginary part of its first vector.
func packedNames(side string, values []complex128) labels {
	names := numbered(side, len(values))
	for l, value := range values {
		if imag(value) < 0 {
			names[l-1], names[l] = fmt.Sprint(side, l, ".re"), fmt.Sprint(side, l, ".im")
		}
	}
	return names
}

func (j *eigJob) result(d eig.Decomposition, nodes labels) result {
	right, left := vectors(j.asked.Right, len(d.Values), d.Right), vectors(j.asked.Left, len(d.Values), d.Left)
	rows := func(r *row) {
		f := longForm[complex128]{r, func(r *row, z complex128) { r.number(real(z), imag(z)) }}
		f.values("eigenvalue", "lambda", d.Values)
		f.values("condition", "lambda", convert(d.Conditions, func(x float64) complex128 { return complex(x, 0) }))
		f.entries("right", nodes, right)
		f.entries("left", nodes, left)
	}
	fields := object{{"values", d.Values}}.with(j.asked.Right, "right", right).with(j.asked.Left, "left", left).
		with(j.asked.Condition, "conditions", d.Conditions).with(nodes != nil, "labels", []string(nodes))
	return result{
		table: table{columns: []string{"component", "kind", "term", "real", "imaginary"}, rows: rows},
		json:  j.withEffort(fields, d.Residuals, d.Products),
	}
}
