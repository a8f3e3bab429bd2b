package infer

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/matrix"
)

// A Model is a finished fit. Its components count from 0, in the paper's order:
// the eigenvalues of largest modulus, by falling real part. Any that the
// calibrated method finds to be lost in the noise come last. An eigenvector's
// sign cannot be known from the data; it is taken so that the largest entry of
// the right eigenvector of M is positive.
//
// A Model is safe for concurrent use.
type Model struct {
	n, exp      int // the fit is of M/2^exp
	level       float64
	workers     int
	sampling    sampling
	warnings    []string
	diagnostics Diagnostics

	components []component
	h          matrix.Dense // row l is (uₗ + wₗ)/‖uₗ + wₗ‖
	noise      *noise
	pairing    mix // the T of [Model.covariances]
}

// A component is an eigenvalue, and what the intervals for its vector need.
type component struct {
	value    complex128
	reason   Reason
	row      int     // of the model's h
	saving   float64 // what the variance has taken from [sampling]
	variance float64 // of the eigenvalue
	estimator
	entryVariances []float64

	// See [Model.covariances] for these. Only the calibrated method has those from kappa on.
	y, spread   []float64
	kappa       []float64
	along, edge float64
	rotation    float64 // the variance of the angle by which it is turned towards its neighbours
	mayTie      bool    // the gap to one of them is not significant
}

// An estimator makes the centre of an interval for a linear form or an entry.
type estimator interface {
	form(a []float64, stdErr float64) float64
	entry(i int, stdErr float64) float64
}

// A Reason says why a component has no intervals.
type Reason int

const (
	// None means that it has them.
	None Reason = iota
	// Complex means that its eigenvalue is one of a complex pair.
	Complex
	// Unresolved means that its eigenvector cannot be told from a neighbour's.
	Unresolved
	// Lost means that it does not stand above the noise.
	Lost
)

// String returns the reason in words.
func (r Reason) String() string {
	switch r {
	case Complex:
		return "complex"
	case Unresolved:
		return "unresolved"
	case Lost:
		return "lost in the noise"
	}
	return "resolved"
}

// An Estimate is a value with its standard error and confidence interval.
type Estimate struct {
	Value, StdErr, Low, High float64
	// Reason, unless it is None, says why StdErr, Low and High are NaN. Value is
	// then NaN too, except for an eigenvalue that was found, where it is the real part.
	Reason Reason
	// Freedom, for an entry, is about how many observations StdErr rests on. The
	// far tails that [Simultaneous] and [QValues] need depend on it. 0 stands for very many.
	Freedom float64
}

// HasInterval reports whether the estimate has a standard error and bounds.
func (e Estimate) HasInterval() bool { return e.Reason == None }

func newModel(o *observed, opts Options) *Model {
	m := &Model{n: o.n, exp: o.exp, level: cmp.Or(opts.Level, 0.95), workers: opts.Workers, sampling: o.sampling}
	m.diagnostics.FilledDiagonal = len(o.gaps)
	if o.sampling.rate < 1 && !opts.UnstoredMissing && opts.SamplingRate == 0 {
		m.warn("%.3g%% of the entries are missing; the intervals assume that chance alone decided which", 100*(1-o.sampling.rate))
	}
	if len(o.holes) > 0 {
		m.warn("entries off the diagonal that are missing (%d) were filled from the fit", len(o.holes))
	}
	return m
}

func (m *Model) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

// finish explains each component that has no interval.
func (m *Model) finish() error {
	advice := map[Reason]string{
		Complex:    "its eigenvalue is complex, which means that it is closer to another than the noise allows, or that it is itself noise",
		Unresolved: "it is too close to a neighbour for their eigenvectors to be told apart",
		Lost:       "it is lost in the noise; lower the rank",
	}
	if len(m.components) == 0 {
		m.warn(noComponent)
	}
	for l, c := range m.components {
		if math.IsInf(math.Ldexp(modulus(c.value), m.exp), 0) {
			return dense.Overflow("an eigenvalue")
		}
		if c.reason != None {
			m.warn("component %d has no interval: %s", l+1, advice[c.reason])
		} else if c.mayTie {
			m.warn("component %d may tie with a neighbour: noise alone could make the gap; its intervals hold only if the two eigenvalues truly differ", l+1)
		}
	}
	return nil
}

const noComponent = "no component stands above the noise"

func modulus(value complex128) float64 { return cmplx.Abs(value) }

// N returns the order of the matrix.
func (m *Model) N() int { return m.n }

// Rank returns the number of components.
func (m *Model) Rank() int { return len(m.components) }

// Level returns the level of the intervals.
func (m *Model) Level() float64 { return m.level }

// Warnings returns, in plain words, whatever should temper trust in the fit.
// They count components and rows from 1.
func (m *Model) Warnings() []string { return slices.Clone(m.warnings) }

func (m *Model) component(l int) (*component, error) {
	if len(m.components) == 0 {
		return nil, fmt.Errorf("%w: %s", matrix.ErrRange, noComponent)
	}
	if l < 0 || l >= len(m.components) {
		return nil, fmt.Errorf("%w: component %d was asked for, but there are %d, counted from 0", matrix.ErrRange, l, len(m.components))
	}
	return &m.components[l], nil
}

// quantile returns the z for which a standard normal lies within ±z with the given probability.
func quantile(level float64) float64 { return math.Sqrt2 * math.Erfinv(level) }

func interval(value, stdErr, z float64) Estimate {
	return Estimate{Value: value, StdErr: stdErr, Low: value - z*stdErr, High: value + z*stdErr}
}

func withoutInterval(reason Reason) Estimate {
	return Estimate{Value: math.NaN(), StdErr: math.NaN(), Low: math.NaN(), High: math.NaN(), Reason: reason}
}

// Eigenvalue returns the estimate of λₗ.
func (m *Model) Eigenvalue(l int) (Estimate, error) {
	c, err := m.component(l)
	if err != nil {
		return Estimate{}, err
	}
	value := math.Ldexp(real(c.value), m.exp)
	if c.reason != None {
		e := withoutInterval(c.reason)
		e.Value = value
		return e, nil
	}
	return interval(value, math.Ldexp(root(c.variance), m.exp), quantile(m.level)), nil
}

// root returns the square root of a variance that rounding may have taken below zero.
func root(variance float64) float64 { return math.Sqrt(max(variance, 0)) }
