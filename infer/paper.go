package infer

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

// These relative residuals move an interval by less than a millionth of its
// standard error. The SVD enters only through sums over many entries of Ĥ.
const (
	eigenTolerance = 1e-10
	svdTolerance   = 1e-9
)

// paper is Algorithms 1 and 2.
func (f *fitter) paper() error {
	guess, err := f.fillBySVD()
	if err != nil {
		return err
	}
	pairs, fit, err := f.eigenpairsAndBestFit(guess)
	if err != nil {
		return err
	}
	m := f.model
	pairs = pairs.ordered(f.opts.Rank, f.n)
	m.noise, m.pairing, m.h = newNoise(f.observed, fit, nil), mix{s: 0.5, st: 0.5}, midway(pairs)

	squares := request(f.job, hadamard(f.job, m.h, m.h))
	summary := f.summarize(m.noise, noiseProduct{mix: mix{s: 1, st: 1}, direct: squares})
	spread := squares.Out.Clone()
	for l, value := range pairs.values {
		c := component{value: value, row: l, reason: f.paperReason(pairs, l), y: m.h.Row(l), spread: spread.Row(l)}
		c.variance = kernel.Dot(squares.In.Row(l), c.spread) / 2 // (27)
		c.estimator, c.entryVariances = f.twoBranches(pairs, l), c.plainEntryVariances(m.noise)
		m.components = append(m.components, c)
	}
	summary.skew = f.skewImages(m.h)
	m.diagnose(&residual{summary: summary, basis: m.h})
	f.checkPaperModel(pairs, summary)
	return nil
}

func (f *fitter) paperReason(pairs eigenpairs, l int) Reason {
	switch value := pairs.values[l]; {
	case imag(value) != 0:
		return Complex
	case modulus(value) <= f.rounding(pairs.largest()):
		return Lost
	case kernel.Dot(pairs.u.Row(l), pairs.w.Row(l)) <= dense.Eps:
		return Unresolved
	}
	return None
}

// checkPaperModel warns where the data plainly break the paper's assumptions.
func (f *fitter) checkPaperModel(pairs eigenpairs, s summary) {
	if math.Abs(s.reciprocity) > 0.1+3/float64(f.n) && s.radius > f.rounding(pairs.largest()) {
		f.model.warn("the noise in entries (i, j) and (j, i) has a correlation of %.2f, which the paper's method takes to be 0; "+
			"its intervals may miss, so prefer the calibrated method", s.reciprocity)
	}
	// A spare component takes about 4/n of the squares of the noise into the fit.
	edge := s.plainEdge(s.threshold()) / max(1-2*float64(pairs.rank())/float64(f.n), 0.5)
	for l, value := range pairs.values {
		if f.model.components[l].reason == None && modulus(value) <= edge {
			f.model.warn("component %d does not stand clear of the noise, so its intervals mean little; lower the rank", l+1)
		}
	}
	if pairs.runnerUp > max(s.plainEdge(clearRadii), f.rounding(pairs.largest())) {
		f.model.omit(pairs.runnerUp)
	}
}

// rounding returns the size below which an eigenvalue cannot be told from zero, beside the largest.
func (f *fitter) rounding(largest float64) float64 {
	return 100 * math.Sqrt(float64(f.n)) * dense.Eps * largest
}

// midway returns the vectors (u + w)/‖u + w‖ of (18).
func midway(e eigenpairs) matrix.Dense {
	h := e.u.Clone()
	dense.Add(h, 1, e.w)
	for l := range h.Rows {
		if norm := kernel.Norm(h.Row(l)); norm > 0 {
			kernel.Scale(h.Row(l), 1/norm, h.Row(l))
		}
	}
	return h
}

// twoBranches is the estimator (20).
type twoBranches struct {
	u, w               []float64
	overlap, threshold float64
}

func (f *fitter) twoBranches(pairs eigenpairs, l int) twoBranches {
	u, w := pairs.u.Row(l), pairs.w.Row(l)
	return twoBranches{u, w, kernel.Dot(u, w), cmp.Or(f.opts.Threshold, 1) * math.Sqrt(math.Log(float64(f.n)))}
}

func (t twoBranches) form(a []float64, stdErr float64) float64 {
	return t.choose(kernel.Dot(a, t.u), kernel.Dot(a, t.w), stdErr)
}

func (t twoBranches) entry(i int, stdErr float64) float64 { return t.choose(t.u[i], t.w[i], stdErr) }

// choose averages a small form, and undoes the shrinkage of a large one. The
// paper's square root is never negative; with the sign of the average, the
// forms of one eigenvector agree with each other.
func (t twoBranches) choose(au, aw, stdErr float64) float64 {
	if math.Abs(aw) <= t.threshold*stdErr {
		return (au + aw) / 2
	}
	return math.Copysign(math.Sqrt(math.Abs(au*aw/t.overlap)), au+aw)
}

// eigenpairsAndBestFit solves the right, left and singular value problems in the same passes over M.
func (f *fitter) eigenpairsAndBestFit(guess matrix.Dense) (pairs eigenpairs, fit lowRank, err error) {
	rank, op := f.opts.Rank, f.operator()
	plan := f.plan(op, rank, matrix.KrylovOptions{Tolerance: eigenTolerance})
	err = f.solve(plan, func() error {
		eigen := eig.NewSearch(plan, bothSides)
		singular := svd.NewSearch(f.plan(op, rank, matrix.KrylovOptions{Tolerance: svdTolerance, Start: guess}))
		if err := krylov.Run(f.job, op, append(eigen.Solvers(), singular)...); err != nil {
			return tooManyComponents(err)
		}
		if pairs, err = f.searchedEigenpairs(eigen); err == nil {
			fit, err = f.searchedBestFit(singular, rank)
		}
		return err
	}, func(a matrix.Dense) (err error) {
		if pairs, err = f.denseEigenpairs(a, rank, 0); err == nil {
			fit, err = f.denseBestFit(a, rank)
		}
		return err
	})
	return pairs, fit, err
}

func tooManyComponents(err error) error {
	if errors.Is(err, matrix.ErrNoConvergence) {
		return fmt.Errorf("%w: the last component lies among the eigenvalues of the noise; lower the rank", matrix.ErrNoConvergence)
	}
	return err
}
