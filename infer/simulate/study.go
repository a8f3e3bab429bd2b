package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Options are what all simulations share.
type Options struct {
	// Trials is the number of draws. 0 means 1,000.
	Trials int
	Seed   uint64
	// Workers is the number of trials that run at once; 0 means GOMAXPROCS.
	Workers int
	// Progress, if set, is called now and then on the caller's goroutine.
	Progress func(matrix.Progress)
}

// MaxTrials is the most trials that a simulation may have.
const MaxTrials = 1_000_000

func (o Options) trials() int { return cmp.Or(o.Trials, 1000) }

// repeat runs task on a draw for each trial, with the generator that made the draw.
func (o Options) repeat(ctx context.Context, p *Population, stage string, task func(trial int, a matrix.Dense, rng *rand.Rand) error) error {
	job, err := work.Begin(ctx, work.Settings{Workers: o.Workers, Progress: o.Progress})
	if err != nil {
		return err
	}
	defer job.End()
	n := p.setting.N
	errs := make([]error, 32*job.Workers())
	for first := 0; first < o.trials(); first += len(errs) {
		job.Report(stage, first, o.trials())
		job.Parallel(min(len(errs), o.trials()-first), func(job *work.Job, i int) {
			a, rng := matrix.Dense{Rows: n, Cols: n, Data: job.Buffer(n * n), Stride: n}, stream(p.seed, 1+first+i)
			p.draw(a, rng)
			errs[i] = task(first+i, a, rng)
		})
		if err := cmp.Or(job.Err(), cmp.Or(errs...)); err != nil {
			return err
		}
	}
	job.Report(stage, o.trials(), o.trials())
	return nil
}

func (o Options) population(ctx context.Context, s Setting) (*Population, error) {
	if o.Trials < 0 || o.Trials > MaxTrials {
		return nil, fmt.Errorf("%w: %d trials; ask for 1 to %d", matrix.ErrRange, o.Trials, MaxTrials)
	}
	return NewPopulation(ctx, s, o.Seed)
}

// A Target is something that is estimated for the last component u of the truth.
type Target int

const (
	// Eigenvalue is its eigenvalue.
	Eigenvalue Target = iota
	// Form is a random form of length 1 with aᵀu = 0.1, orthogonal to the other eigenvectors.
	Form
	// Interferer is the same, but has 0.2 of the neighbouring eigenvector.
	Interferer
	// Leaning has aᵀu = 0.8.
	Leaning
	// Parallel is u itself.
	Parallel
	targets
)

func (t Target) known() bool { return t >= 0 && t < targets }

// String returns the target's name, in lower case.
func (t Target) String() string {
	if !t.known() {
		return "unknown"
	}
	return [...]string{"eigenvalue", "form", "interferer", "leaning", "parallel"}[t]
}

// A Trial is what one fit of one draw gave.
type Trial struct {
	Rank int
	// AsymmetricMean says that the fit flagged the draw as not fitting the model.
	AsymmetricMean bool
	// Reason is why the last component got no interval, if it did not. Then the rest is zero.
	Reason infer.Reason
	// Estimates are by Target, with the eigenvector's sign made to match the truth.
	Estimates [targets]infer.Estimate
	// Entries is the share of the eigenvector's entries that their intervals hold.
	Entries float64
}

// A Result is all the trials of one way of fitting.
type Result struct {
	Fit infer.Options
	// Truth is by Target.
	Truth [targets]float64
	// Sigma is that of the [Population].
	Sigma  float64
	Trials []Trial
}

// Study draws from a setting, and fits each draw in each of the given ways.
func Study(ctx context.Context, s Setting, fits []infer.Options, opts Options) ([]Result, error) {
	p, err := opts.population(ctx, s)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(fits))
	for k, fit := range fits {
		results[k] = Result{Fit: fit, Truth: [...]float64{0, 0.1, 0.1, 0.8, 1}, Sigma: p.Sigma, Trials: make([]Trial, opts.trials())}
		if len(p.Values) > 0 {
			results[k].Truth[Eigenvalue] = p.Values[len(p.Values)-1]
		}
	}
	err = opts.repeat(ctx, p, "trials", func(trial int, a matrix.Dense, rng *rand.Rand) (err error) {
		forms := p.forms(rng)
		for k := 0; k < len(fits) && err == nil; k++ {
			fit := fits[k]
			fit.Workers, fit.Progress, fit.Observe, fit.Injection.Seed = 1, nil, nil, fit.Injection.Seed+uint64(trial)
			results[k].Trials[trial], err = p.try(ctx, a, fit, forms)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// forms returns a row for each target from Form on.
func (p *Population) forms(rng *rand.Rand) matrix.Dense {
	n, last := p.setting.N, len(p.Values)-1
	forms := matrix.NewDense(int(targets-Form), n)
	if last < 0 {
		return forms
	}
	free := matrix.NewDense(1, n)
	Gaussian.fill(free, rng)
	for k := range p.Values {
		kernel.Axpy(free.Data, -kernel.Dot(free.Data, p.basis.Row(k)), p.basis.Row(k))
	}
	for row, weights := range [...][2]float64{{0.1, 0}, {0.1, keepIf(last > 0, 0.2, 0)}, {0.8, 0}, {1, 0}} {
		own, neighbour := weights[0], weights[1]
		kernel.Scale(forms.Row(row), math.Sqrt(1-own*own-neighbour*neighbour)/kernel.Norm(free.Data), free.Data)
		kernel.Axpy(forms.Row(row), own, p.basis.Row(last))
		kernel.Axpy(forms.Row(row), neighbour, p.basis.Row(max(0, last-1)))
	}
	return forms
}

func (p *Population) try(ctx context.Context, a matrix.Dense, fit infer.Options, forms matrix.Dense) (Trial, error) {
	m, err := infer.Fit(ctx, a, fit)
	if errors.Is(err, matrix.ErrNoConvergence) {
		return Trial{Reason: infer.Lost}, nil
	} else if err != nil {
		return Trial{}, err
	}
	diagnostics := m.Diagnostics()
	t, l := Trial{Rank: m.Rank(), AsymmetricMean: diagnostics.AsymmetricMean, Reason: infer.Lost}, p.match(diagnostics.Components)
	if l < 0 {
		return t, nil
	} else if t.Reason = diagnostics.Components[l].Reason; t.Reason != infer.None {
		return t, nil
	}
	value, valueErr := m.Eigenvalue(l)
	entries, entriesErr := m.Entries(l)
	estimates, formsErr := m.LinearForms(ctx, l, forms)
	if err := cmp.Or(valueErr, entriesErr, formsErr); err != nil {
		return Trial{}, err
	}

	truth, overlap := p.basis.Row(len(p.Values)-1), 0.0
	for i, e := range entries {
		overlap += e.Value * truth[i]
	}
	for i, e := range entries {
		if holds(withSign(e, overlap), truth[i]) {
			t.Entries++
		}
	}
	t.Estimates[Eigenvalue], t.Entries = value, t.Entries/float64(len(entries))
	for k, e := range estimates {
		t.Estimates[Form+Target(k)] = withSign(e, overlap)
	}
	return t, nil
}

// match returns the component that stands for the last true one, or −1. If the
// fit has as many as the truth it is the last, as a user would take it; if it
// has more, it is the one with the nearest eigenvalue.
func (p *Population) match(components []infer.ComponentDiagnostics) int {
	found, rank := 0, len(p.Values)
	for found < len(components) && !math.IsNaN(real(components[found].Value)) {
		found++
	}
	if found < rank || rank == 0 {
		return -1
	}
	best := rank - 1
	for l := best + 1; l < found; l++ {
		if math.Abs(real(components[l].Value)-p.Values[rank-1]) < math.Abs(real(components[best].Value)-p.Values[rank-1]) {
			best = l
		}
	}
	return best
}

func withSign(e infer.Estimate, sign float64) infer.Estimate {
	if sign < 0 {
		e.Value, e.Low, e.High = -e.Value, -e.High, -e.Low
	}
	return e
}

func holds(e infer.Estimate, truth float64) bool { return e.Low <= truth && truth <= e.High }
