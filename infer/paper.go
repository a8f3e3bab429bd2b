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

// svdTolerance is looser than that of the eigenvectors, since the SVD enters
// only through sums over many entries of the residual.
const svdTolerance = 1e-9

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
	m, rank := f.model, f.opts.Rank
	pairs = pairs.ordered(rank, f.n)
	m.noise, m.pairing, m.h = newNoise(f.observed, fit, nil), mix{s: 0.5, st: 0.5}, midway(pairs)

	squares := request(f.job, hadamard(f.job, m.h, m.h))
	m.noise.multiply(f.job, noiseProduct{mix: mix{s: 1, st: 1}, direct: squares})
	spread := squares.Out.Clone()
	threshold := cmp.Or(f.opts.Threshold, 1) * math.Sqrt(math.Log(float64(f.n)))
	for l, value := range pairs.values {
		u, w := pairs.u.Row(l), pairs.w.Row(l)
		c := component{value: value, y: m.h.Row(l), spread: spread.Row(l)}
		c.variance = kernel.Dot(squares.In.Row(l), c.spread) / 2 // (27)
		c.estimator = twoBranches{u, w, kernel.Dot(u, w), threshold}
		switch {
		case imag(value) != 0:
			c.reason = Complex
		case modulus(value) <= f.rounding(pairs.values):
			c.reason = Lost
		case kernel.Dot(u, w) <= dense.Eps:
			c.reason = Unresolved
		}
		m.components = append(m.components, c)
	}
	return nil
}

// rounding returns the size below which an eigenvalue cannot be told from zero.
func (f *fitter) rounding(values []complex128) (size float64) {
	for _, value := range values {
		size = max(size, modulus(value))
	}
	return 100 * math.Sqrt(float64(f.n)) * dense.Eps * size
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
	plan := f.plan(op, rank, matrix.KrylovOptions{Tolerance: tolerance})
	err = f.solve(plan, func() error {
		eigen := eig.NewSearch(f.job, plan, bothSides)
		singular := svd.NewSearch(f.job, f.plan(op, rank, matrix.KrylovOptions{Tolerance: svdTolerance, Start: guess}))
		if err := krylov.Run(f.job, op, append(eigen.Solvers(), singular)...); err != nil {
			return tooManyComponents(err)
		}
		d, err := eigen.Result(f.job)
		if err == nil {
			pairs = newEigenpairs(d)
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
