package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/matrix"
)

var ciCommand = command{
	name: "ci", operand: "FILE", about: aboutFiles,
	summary: "confidence intervals for the leading eigenvalues and eigenvectors",
	examples: []string{
		"eigenci ci flows.csv -transform log1p -report flows.html",
		"eigenci ci citations.csv -transform sqrt -diagonal missing -entries -format csv",
		"eigenci ci flows.csv -rank 3 -difference Texas,Ohio -null 0",
		"eigenci ci emails.txt -rank 4 -groups departments.txt -simultaneous",
		"eigenci ci flows.csv -forms contrasts.csv -level 0.99 -format json",
	},
	newJob: newCIJob,
}

// The choices of -method, -diagonal, -solver and -baseline.
var (
	methods   = map[string]infer.Method{"calibrated": infer.Calibrated, "paper": infer.Paper, "injected": infer.Injected}
	diagonals = map[string]infer.Diagonal{"auto": infer.DiagonalIfGiven, "missing": infer.DiagonalMissing, "observed": infer.DiagonalObserved}
	solvers   = map[string]infer.Solver{"auto": infer.BySize, "dense": infer.DenseSolver, "krylov": infer.KrylovSolver}
	baselines = map[string]infer.Baseline{"symmetrized": infer.Symmetrized, "svd": infer.SVD}
)

// fitFlags adds the flag to each piece of advice in infer's messages.
var fitFlags = strings.NewReplacer(
	"raise the rank", "raise -rank",
	"treat it as missing", "use -diagonal missing",
	"lower the rank", "lower -rank",
	"the rank is probably too high", "try a lower -rank",
	"the calibrated method", "-method calibrated",
	"the singular vectors describe such data better", "the singular vectors describe such data better (eigenci svd -k 5 -vectors)",
	"a few nodes dominate a component", "a few nodes dominate a component, so try -transform log1p or a lower -rank",
	"raise MaxBasis, MaxProducts or Tolerance, set Floor, or choose a k that ends at a gap", "try another -rank, or -solver dense",
)

type ciJob struct {
	*input
	flags    *flag.FlagSet
	options  infer.Options
	method   *choice[infer.Method]
	diagonal *choice[infer.Diagonal]
	solver   *choice[infer.Solver]
	second   string
	forms    *formsFile
	byLabel  *labelForms
	asked    questions
	top      int
	report   *outputFile
}

func newCIJob(flags *flag.FlagSet, std *console) job {
	j := &ciJob{input: newInput(flags, std), flags: flags, forms: newFormsFile(flags), byLabel: newLabelForms(flags)}
	o := &j.options
	j.method = choiceFlag(flags, "method", "calibrated", "how the intervals are made", methods)
	j.diagonal = choiceFlag(flags, "diagonal", "auto", "whether the diagonal is data; auto takes NA, or nothing but zeros, as missing", diagonals)
	j.solver = choiceFlag(flags, "solver", "auto", "how the eigenpairs are found", solvers)
	flags.IntVar(&o.Rank, "rank", 0, "the `number` of components (default as many as stand above the noise)")
	flags.Float64Var(&o.Level, "level", 0.95, "the confidence `level`")
	flags.BoolVar(&o.UnstoredMissing, "unstored-missing", false, "take what a sparse file does not list as missing at random, not as zero")
	flags.Float64Var(&o.SamplingRate, "sampling-rate", 0, "the `chance` that an entry is observed (default the share that was)")
	flags.Float64Var(&o.Threshold, "threshold", 1, "with -method paper or injected, the `constant` c_b that chooses an estimator's branch")
	flags.IntVar(&o.Injection.Draws, "draws", 10, "with -method injected, the `number` of noisy copies to average")
	flags.Float64Var(&o.Injection.Sigma, "sigma", 0, "with -method injected, the standard `deviation` of the noise (default estimated)")
	flags.Uint64Var(&o.Injection.Seed, "seed", 0, "with -method injected, the `number` that selects the noise")
	flags.StringVar(&j.second, "second", "", "a `file` with a second, independent sample of the same symmetric matrix")
	flags.IntVar(&j.top, "top", 10, "the `number` of components that the summary shows")
	j.asked.define(flags)
	j.report = std.outputFlag(flags, "report", "write a page of plots and diagnostics to this HTML `file`")
	return j
}

func (j *ciJob) prepare(path string) error {
	o := &j.options
	o.Method, o.Diagonal, o.Solver = j.method.value(), j.diagonal.value(), j.solver.value()
	o.Workers, o.Progress = j.workers, j.progress.report
	j.asked.test = given(j.flags, "null") || j.asked.fdr
	j.sources = append(j.sources, j.second, j.forms.path, j.byLabel.groupsPath)
	if o.SamplingRate > 1 {
		return errors.New("-sampling-rate cannot be above 1")
	}
	return cmp.Or(j.input.prepare(path), checkLevel(o.Level), j.forms.check(),
		onlyWith(j.flags, o.Method == infer.Injected, "-method injected", "draws", "sigma", "seed"),
		onlyWith(j.flags, o.Method != infer.Calibrated, "-method paper or injected", "threshold"),
		onlyWith(j.flags, given(j.flags, "groups"), "-groups", "group"),
		onlyWith(j.flags, firstGiven(j.flags, "forms", "difference", "groups") != "", "-forms, -difference or -groups", "covariance"))
}

func (j *ciJob) run(ctx context.Context) (result, error) {
	f := &fit{ciJob: j}
	for _, step := range []func(context.Context) error{f.loadMatrix, f.loadForms, f.fitModel, f.answer, f.drawReport} {
		if err := step(ctx); err != nil {
			return result{}, reword(err, fitFlags)
		}
	}
	estimates := j.asked.table(f.blocks)
	return result{table: estimates, text: f.writeSummary, json: object{
		{"n", f.model.N()}, {"rank", f.model.Rank()}, {"level", j.options.Level}, {"method", j.method.name},
		{"warnings", j.warnings}, {"diagnostics", diagnosticsJSON(f.model.Diagnostics())}, {"estimates", estimates},
	}}, nil
}

// A fit is a run of ci. Each step fills in the next fields.
type fit struct {
	*ciJob
	a         labelled
	formNames labels
	formRows  matrix.Dense
	model     *infer.Model
	blocks    []block
}

func (f *fit) loadMatrix(ctx context.Context) (err error) {
	need := needs{square: true, missing: anyMissing}
	if f.options.Diagonal == infer.DiagonalMissing {
		need.missing = diagonalIgnored
	}
	if f.second != "" || f.options.Method == infer.Injected || f.options.Solver == infer.DenseSolver {
		need.dense = "leave out -solver dense, -method injected and -second"
	}
	if f.a, err = f.load(ctx, f.path, need); err != nil {
		return err
	}
	if n := f.a.order(); f.options.Rank > n {
		return usageError{fmt.Errorf("-rank is %d, but the matrix has only %d rows", f.options.Rank, n)}
	}
	if f.second == "" {
		return nil
	}
	second, err := f.load(ctx, f.second, need)
	if err == nil {
		f.a.Operator, err = joinSamples(f.a, second)
	}
	return err
}

// joinSamples matches the nodes of two symmetric samples, and makes one matrix of them.
func joinSamples(first, second labelled) (matrix.Dense, error) {
	a, firstErr := first.dense()
	b, secondErr := second.dense()
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return a, err
	}
	if a.Rows == b.Rows {
		order, err := matchNodes(first.rows, second.rows, a.Rows)
		if err != nil {
			return a, fmt.Errorf("-second: %w", err)
		}
		unmatched := b.Clone()
		for i, row := range order {
			for j, column := range order {
				b.Set(i, j, unmatched.At(row, column))
			}
		}
	}
	return infer.FromTwoSamples(a, b)
}

func (f *fit) loadForms(ctx context.Context) error {
	fromFile, err := f.forms.load(ctx, f.input, f.a)
	if err != nil {
		return err
	}
	byLabel, err := f.byLabel.load(ctx, f.input, f.a)
	if err != nil {
		return err
	}
	f.formNames, f.formRows, err = stack(slices.Concat(fromFile, byLabel), f.a.order())
	return err
}

func (f *fit) fitModel(ctx context.Context) (err error) {
	if f.model, err = infer.Fit(ctx, f.a.Operator, f.options); err != nil {
		return err
	}
	for _, warning := range f.model.Warnings() {
		f.warn(fitFlags.Replace(warning))
	}
	return nil
}

func diagnosticsJSON(d infer.Diagnostics) object {
	return object{
		{"noise.radius", d.NoiseRadius}, {"threshold", d.Threshold}, {"reciprocity", d.Reciprocity},
		{"asymmetry", d.Asymmetry}, {"asymmetric.mean", d.AsymmetricMean}, {"omitted", d.Omitted},
		{"sampling.rate", d.SamplingRate}, {"filled.diagonal", d.FilledDiagonal}, {"components", componentTable(d)},
	}
}

// statuses are the stable names of infer's reasons.
var statuses = map[infer.Reason]string{infer.None: "ok", infer.Complex: "complex", infer.Unresolved: "unresolved", infer.Lost: "lost"}

func componentTable(d infer.Diagnostics) table {
	return table{columns: []string{"component", "real", "imaginary", "radii", "gap", "rotation", "status"}, digits: 4, rows: func(r *row) {
		for l, c := range d.Components {
			r.integer(l+1).number(real(c.Value), imag(c.Value), c.Radii, c.Gap, c.Rotation).text(statuses[c.Reason]).end()
		}
	}}
}
