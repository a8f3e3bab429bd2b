package infer

import (
	"context"
	"fmt"
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// LinearForm returns the estimate of aᵀuₗ. It takes one pass over the matrix;
// [Model.LinearForms] shares a pass among many.
func (m *Model) LinearForm(l int, a []float64) (Estimate, error) {
	estimates, err := m.LinearForms(context.Background(), l, dense.Vector(a))
	if err != nil {
		return Estimate{}, err
	}
	return estimates[0], nil
}

// LinearForms returns the estimate of aᵀuₗ for each row a of forms.
func (m *Model) LinearForms(ctx context.Context, l int, forms matrix.Dense) ([]Estimate, error) {
	c, job, err := m.beginForms(ctx, l, forms)
	if err != nil {
		return nil, err
	}
	defer job.End()
	if c.reason != None {
		return c.noIntervals(forms.Rows), nil
	}
	estimates, z := make([]Estimate, forms.Rows), quantile(m.level)
	batch := min(64, max(4, 1<<22/m.n))
	for first := 0; first < forms.Rows && job.Err() == nil; first += batch {
		mark := job.Mark()
		a, exps := normalized(job, dense.Rows(forms, first, min(forms.Rows, first+batch)))
		b, image := m.covariances(job, c, a)
		for k, exp := range exps {
			stdErr := root(kernel.Dot(b.Row(k), image.Row(k)))
			estimates[first+k] = interval(math.Ldexp(c.form(a.Row(k), stdErr), exp), math.Ldexp(stdErr, exp), z)
		}
		job.Release(mark)
	}
	if err := job.Err(); err != nil {
		return nil, err
	}
	return estimates, nil
}

func (m *Model) beginForms(ctx context.Context, l int, forms matrix.Dense) (*component, *work.Job, error) {
	c, err := m.component(l)
	if err != nil {
		return nil, nil, err
	}
	if forms.Cols != m.n {
		return nil, nil, fmt.Errorf("%w: a form has %d entries, but the matrix has %d rows", matrix.ErrShape, forms.Cols, m.n)
	}
	if err := forms.Check(); err != nil {
		return nil, nil, fmt.Errorf("forms: %w", err)
	}
	job, err := work.Begin(ctx, work.Settings{Workers: m.workers})
	return c, job, err
}

// normalized returns the rows of forms, each divided by a power of two to be of moderate size.
func normalized(job *work.Job, forms matrix.Dense) (a matrix.Dense, exps []int) {
	a, exps = job.BufferMatrix(forms.Dims()), make([]int, forms.Rows)
	for k := range exps {
		exps[k] = dense.Exponent(kernel.MaxAbs(forms.Row(k)))
		kernel.Ldexp(a.Row(k), -exps[k], forms.Row(k))
	}
	return a, exps
}

// covariances returns rows b and Σ·b for the forms a, such that the covariance
// of two estimates is b₁ᵀ·Σ·b₂.
//
// To first order the error in aᵀu is bᵀ(H + Hᵀ)y/2, with b = a/λ and y ≈ u. Its
// variance is the double sum (21), and that is the quadratic form of
//
//	Σ = diag(spread)/4 + diag(y)·T·diag(y)/2,    T = (S + Sᵀ)/2,    spread = 2·T·(y∘y).
func (m *Model) covariances(job *work.Job, c *component, a matrix.Dense) (b, image matrix.Dense) {
	b = job.Matrix(a.Dims())
	dense.Add(b, 1/real(c.value), a)
	paired := request(job, timesRow(job, b, c.y))
	m.noise.multiply(job, noiseProduct{mix: m.pairing, direct: paired})
	return b, c.covariance(job, b, paired.Out)
}

// covariance returns Σ·b for each row b, given T·(y∘b).
func (c *component) covariance(job *work.Job, b, paired matrix.Dense) matrix.Dense {
	image := job.Matrix(b.Dims())
	dense.Add(image, 0.25, timesRow(job, b, c.spread))
	dense.Add(image, 0.5, timesRow(job, paired, c.y))
	return image
}

// Entries returns the estimates of all n entries of uₗ. It does not read the matrix.
func (m *Model) Entries(l int) ([]Estimate, error) {
	c, err := m.component(l)
	if err != nil {
		return nil, err
	}
	if c.reason != None {
		return c.noIntervals(m.n), nil
	}
	estimates, z, lambda := make([]Estimate, m.n), quantile(m.level), real(c.value)
	for i := range estimates {
		stdErr := root((c.spread[i]/4 + c.y[i]*c.y[i]*m.noise.diagonal[i]/2) / (lambda * lambda))
		estimates[i] = interval(c.entry(i, stdErr), stdErr, z)
	}
	return estimates, nil
}

func (c *component) noIntervals(count int) []Estimate {
	estimates := make([]Estimate, count)
	for i := range estimates {
		estimates[i] = withoutInterval(c.reason)
	}
	return estimates
}
