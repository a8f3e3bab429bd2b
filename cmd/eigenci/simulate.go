package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strconv"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/matrix"
)

var simulateCommand = command{
	name: "simulate", operand: "[SCENARIO|all]",
	summary: "how often the intervals hold a known truth, and the paper's experiments",
	about:   "With no arguments it lists the scenarios. Flags such as -n change a scenario.\n",
	examples: []string{
		"eigenci simulate reciprocal -trials 200",
		"eigenci simulate all -trials 4000 -format csv",
		"eigenci simulate equal -n 200 -values 1,-0.5 -law student -rank 0",
		"eigenci simulate -table1",
		"eigenci simulate -figures -format csv -output figures.csv -report figures.html",
		"eigenci simulate directed -matrix graph.csv -truth vectors.csv",
	},
	newJob: newSimulateJob,
}

type simulateJob struct {
	*console
	flags           *flag.FlagSet
	changes         *overrides
	options         simulate.Options
	level           float64
	methods         []string
	table1, figures bool
	figure          int
	orders          []int
	scenarios       []simulate.Scenario

	report, matrixFile, truthFile *outputFile
}

func newSimulateJob(flags *flag.FlagSet, std *console) job {
	j := &simulateJob{console: std, flags: flags, changes: newOverrides(flags), orders: []int{200, 400, 600, 800, 1000}}
	flags.IntVar(&j.options.Trials, "trials", 1000, "the `number` of draws")
	flags.Uint64Var(&j.options.Seed, "seed", 0, "the `number` that selects the truth and the draws")
	flags.Float64Var(&j.level, "level", 0.95, "the confidence `level`")
	listFlag(flags, &j.methods, "method", "a `list` of calibrated, paper, injected (default paper,calibrated; paper for its table and figures)",
		func(name string) (string, error) { return name, (&choice[infer.Method]{options: methods}).Set(name) })
	flags.BoolVar(&j.table1, "table1", false, "reproduce the paper's Table 1, beside its published figures")
	flags.BoolVar(&j.figures, "figures", false, "give the data of the paper's Figures 1 to 4")
	flags.IntVar(&j.figure, "figure", 0, "give the data of the figure of this `number` alone")
	listFlag(flags, &j.orders, "orders", "the `list` of n for Figure 1 (default 200,400,600,800,1000)", strconv.Atoi)
	j.report = std.outputFlag(flags, "report", "draw the figures in this HTML `file`")
	j.matrixFile = std.matrixFlag(flags, "matrix", "one draw of the scenario")
	j.truthFile = std.matrixFlag(flags, "truth", "the scenario's true eigenvectors")
	return j
}

func (j *simulateJob) prepare(name string) error {
	j.options.Workers, j.options.Progress = j.workers, j.progress.report
	j.figures = j.figures || given(j.flags, "figure") || name == "" && !j.table1 && j.report.wanted()
	switch {
	case j.options.Trials < 1:
		return errors.New("-trials must be 1 or more")
	case given(j.flags, "figure") && (j.figure < 1 || j.figure > 4):
		return errors.New("-figure must be 1, 2, 3 or 4")
	case j.table1 && j.figures || (j.table1 || j.figures) && name != "":
		return errors.New("give only one of SCENARIO, -table1 and -figures")
	}
	if j.methods == nil {
		if j.methods = []string{"paper"}; name != "" {
			j.methods = append(j.methods, "calibrated")
		}
	}
	return cmp.Or(checkLevel(j.level), j.chooseScenarios(name),
		onlyWith(j.flags, name != "" && name != "all", "one SCENARIO", "matrix", "truth"),
		onlyWith(j.flags, !j.drawsOne(), "a study, not -matrix or -truth", "report", "trials", "method", "level", "rank"),
		onlyWith(j.flags, j.hasFigure(1), "Figure 1", "orders"),
		onlyWith(j.flags, len(j.scenarios) > 0, "a SCENARIO, -table1 or one of Figures 2 to 4", overrideFlags...),
		onlyWith(j.flags, len(j.scenarios) > 0 || j.figures, "a SCENARIO, -table1 or -figures", "trials", "seed", "method", "level"))
}

func (j *simulateJob) drawsOne() bool { return j.matrixFile.wanted() || j.truthFile.wanted() }

func (j *simulateJob) hasFigure(number int) bool {
	return j.figures && (j.figure == 0 || j.figure == number)
}

// firstStudyFigure is the number of the figure that goes with the first row of Table 1.
const firstStudyFigure = 2

func (j *simulateJob) chooseScenarios(name string) error {
	var names []string
	for k, published := range simulate.Table1() {
		if j.table1 || j.hasFigure(firstStudyFigure+k) {
			names = append(names, published.Scenario)
		}
	}
	if name == "all" {
		names = convert(simulate.Scenarios(), func(s simulate.Scenario) string { return s.Name })
	} else if name != "" {
		names = []string{name}
	}
	for _, name := range names {
		s, err := simulate.Find(name)
		if err != nil {
			return err
		}
		j.scenarios = append(j.scenarios, j.changes.apply(s))
	}
	return nil
}

func (j *simulateJob) run(ctx context.Context) (r result, err error) {
	switch {
	case j.drawsOne():
		r, err = j.drawOne(ctx, j.scenarios[0])
	case j.figures || len(j.scenarios) > 0:
		r, err = j.experiment(ctx)
	default:
		r = listScenarios()
	}
	if errors.Is(err, matrix.ErrRange) { // there are no data to blame
		err = usageError{err}
	}
	return r, err
}

func listScenarios() result {
	t := table{columns: []string{"scenario", "n", "rank", "about"}, rows: func(r *row) {
		for _, s := range simulate.Scenarios() {
			r.text(s.Name).integer(s.N).integer(s.Rank).text(s.About).end()
		}
	}}
	return result{table: t, json: object{{"scenarios", t}}}
}

// drawOne writes a matrix and its true eigenvectors, and prints the true eigenvalues.
func (j *simulateJob) drawOne(ctx context.Context, s simulate.Scenario) (result, error) {
	p, err := simulate.NewPopulation(ctx, s.Setting, j.options.Seed)
	if err != nil {
		return result{}, err
	}
	if len(p.Values) == 0 && j.truthFile.wanted() {
		return result{}, usageError{errors.New("pure noise has no eigenvectors for -truth")}
	}
	j.matrixFile.setMatrix(p.Draw(0), nil, nil)
	j.truthFile.setMatrix(p.Vectors, nil, numbered("u", len(p.Values)))
	t := table{columns: []string{"component", "eigenvalue"}, rows: func(r *row) {
		for l, value := range p.Values {
			r.integer(l + 1).number(value).end()
		}
	}}
	return result{table: t, json: object{{"scenario", s.Name}, {"n", s.N}, {"seed", j.options.Seed}, {"sigma", p.Sigma}, {"values", p.Values}}}, nil
}

// A study is the trials of one scenario by one method.
type study struct {
	simulate.Result
	scenario simulate.Scenario
	method   string
}

// experiment runs what was asked for, and lays it out as coverage, Table 1 or the figures' data.
func (j *simulateJob) experiment(ctx context.Context) (result, error) {
	accuracies, err := j.figure1(ctx)
	if err != nil {
		return result{}, err
	}
	studies, err := j.runStudies(ctx)
	if err != nil {
		return result{}, err
	}
	t := coverageTable(studies)
	if j.table1 {
		t = table1(studies)
	} else if j.figures {
		t = figuresTable(accuracies, studies)
	}
	j.report.write = j.page(accuracies, studies).Write
	return result{table: t, json: object{{"trials", j.options.Trials}, {"seed", j.options.Seed}, {"level", j.level}, {"results", t}}}, nil
}

func (j *simulateJob) figure1(ctx context.Context) (accuracies []simulate.Accuracy, err error) {
	for k := 0; j.hasFigure(1) && k < len(j.orders); k++ {
		j.progress.task = fmt.Sprintf("n = %d, ", j.orders[k])
		points, err := simulate.Figure1(ctx, j.orders[k], j.options)
		if err != nil {
			return nil, err
		}
		accuracies = append(accuracies, points...)
	}
	return accuracies, nil
}

func (j *simulateJob) runStudies(ctx context.Context) (studies []study, err error) {
	for k, s := range j.scenarios {
		j.progress.task = fmt.Sprintf("%s (%d of %d), ", s.Name, k+1, len(j.scenarios))
		fits := convert(j.methods, func(name string) infer.Options {
			return infer.Options{Rank: s.Rank, Level: j.level, Method: methods[name]}
		})
		results, err := simulate.Study(ctx, s.Setting, fits, j.options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		for m, r := range results {
			studies = append(studies, study{r, s, j.methods[m]})
		}
	}
	return studies, nil
}
