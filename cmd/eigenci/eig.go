package main

import (
	"context"
	"flag"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/matrix"
)

var eigCommand = command{
	name:    "eig",
	summary: "the eigenvalues, by falling modulus, and left and right eigenvectors",
	examples: []string{
		"eigenci eig matrix.mtx -k 5",
		"eigenci eig matrix.npy -left -right -format json",
	},
	newJob: newEigJob,
}

type eigJob struct {
	leadingCount
	options eig.Options
}

func newEigJob(flags *flag.FlagSet) job {
	j := new(eigJob)
	flags.IntVar(&j.k, "k", 0, "print only this `number` of eigenvalues, or one more to keep a conjugate pair whole")
	flags.BoolVar(&j.options.Left, "left", false, "add the left eigenvectors")
	flags.BoolVar(&j.options.Right, "right", false, "add the right eigenvectors")
	return j
}

func (j *eigJob) run(ctx context.Context, in *input) (result, error) {
	a, err := in.load(ctx, needs{dense: true, square: true})
	if err != nil {
		return nil, err
	}
	n, _ := a.Dims()
	k, err := j.outOf(n)
	if err != nil {
		return nil, err
	}
	j.options.Workers = in.options.Workers
	d, k, err := leadingEigenpairs(ctx, a.Operator, k, j.options)
	if err != nil {
		return nil, err
	}
	r := &eigResult{Values: toPairs(d.Values[:k]), Labels: a.rows}
	for l := range k {
		if j.options.Right {
			r.Right = append(r.Right, toPairs(d.Right(l)))
		}
		if j.options.Left {
			r.Left = append(r.Left, toPairs(d.Left(l)))
		}
	}
	return r, nil
}

// leadingEigenpairs returns a decomposition and how many of its values to
// print: k, or k+1 to keep a conjugate pair whole.
func leadingEigenpairs(ctx context.Context, a matrix.Operator, k int, options eig.Options) (eig.Decomposition, int, error) {
	d, err := eig.Decompose(ctx, a.(matrix.Dense), options)
	if err != nil {
		return d, 0, err
	}
	if k < len(d.Values) && imag(d.Values[k-1]) > 0 {
		k++
	}
	return d, k, nil
}

// A pair is the real and imaginary parts of a complex number.
type pair [2]number

func toPairs(values []complex128) []pair {
	return convert(values, func(z complex128) pair { return pair{number(real(z)), number(imag(z))} })
}

type eigResult struct {
	Values []pair   `json:"values"`
	Right  [][]pair `json:"right,omitempty"`
	Left   [][]pair `json:"left,omitempty"`
	Labels labels   `json:"labels,omitempty"`
}

func (r *eigResult) columns() []string {
	return []string{"component", "kind", "term", "real", "imaginary"}
}

func (r *eigResult) eachRow(emit func(cells ...any)) {
	row := func(component int, kind, term string, z pair) { emit(component, kind, term, z[0], z[1]) }
	eachValue(r.Values, "eigenvalue", "lambda", row)
	eachEntry(r.Right, "right", r.Labels, row)
	eachEntry(r.Left, "left", r.Labels, row)
}
