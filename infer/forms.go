package infer

import (
	"context"
	"fmt"
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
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
	job.Ranges(forms.Rows, min(256, max(4, 1<<22/m.n)), func(job *work.Job, first, end int) {
		a, exps := normalized(job, dense.Rows(forms, first, end))
		b, image := m.covariances(job, c, a)
		along := c.alongErrors(a)
		for k, exp := range exps {
			stdErr := root(kernel.Dot(b.Row(k), image.Row(k)) + along[k]*along[k] + c.formFloor(a.Row(k)))
			estimates[first+k] = interval(math.Ldexp(c.form(a.Row(k), stdErr), exp), math.Ldexp(stdErr, exp), z)
		}
	})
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

// covariances returns rows b and F·b for the forms a, where (F + Fᵀ)/2 = Σ. The
// first-order covariance of two estimates is b₁ᵀ·Σ·b₂.
//
// The error in aᵀu is bᵀ(H + Hᵀ)y/2, with y ≈ u. Its variance is the double sum
// (21), and that is the quadratic form of
//
//	Σ = diag(spread)/4 + diag(y)·T·diag(y)/2,    spread ≈ 2·T·(y∘y).
//
// The paper has T = (S + Sᵀ)/2 and b = a/λ. The calibrated method adds C to T,
// and adds Σₖ κₖ(aᵀhₖ)hₖ to b, which brings in the neighbouring eigenvectors.
func (m *Model) covariances(job *work.Job, c *component, a matrix.Dense) (b, image matrix.Dense) {
	b = job.Matrix(a.Dims())
	dense.Add(b, 1/real(c.value), a)
	if c.kappa != nil {
		overlaps := job.BufferMatrix(a.Rows, m.h.Rows)
		dense.Dots(overlaps, a, m.h)
		gemm.MulAdd(job, b, 1, gemm.N(timesRow(job, overlaps, c.kappa)), gemm.N(m.h))
	}
	paired := request(job, timesRow(job, b, c.y))
	m.noise.multiply(job, noiseProduct{mix: m.pairing, direct: paired, folded: true})
	return b, c.covariance(job, b, paired.Out)
}

// alongErrors returns, for each form, its share of the second-order error, which lies along u.
func (c *component) alongErrors(a matrix.Dense) []float64 {
	shares := make([]float64, a.Rows)
	for k := 0; k < a.Rows && c.along > 0; k++ {
		shares[k] = math.Sqrt(c.along) * c.form(a.Row(k), 0)
	}
	return shares
}

// formFloor is the variance of one more observation at the form's heaviest node.
func (c *component) formFloor(a []float64) float64 {
	heaviest := kernel.MaxAbs(a)
	return c.edge * heaviest * heaviest
}

// plainEntryVariances returns the diagonal of Σ/λ².
func (c *component) plainEntryVariances(z *noise) []float64 {
	variances, scale := make([]float64, len(c.y)), 1/(real(c.value)*real(c.value))
	for i, y := range c.y {
		variances[i] = (c.spread[i]/4 + y*y*z.diagonal[i]/2) * scale
	}
	return variances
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
	estimates, z := make([]Estimate, m.n), quantile(m.level)
	terms, perEdge := m.effectiveTerms(c), 4*real(c.value)*real(c.value)*c.edge
	for i, variance := range c.entryVariances {
		stdErr := root(variance)
		estimates[i] = interval(c.entry(i, stdErr), stdErr, z)
		if estimates[i].Freedom = terms; c.spread[i] < (terms-1)*perEdge {
			estimates[i].Freedom = 1 + c.spread[i]/perEdge // the node has fewer edges than that
		}
	}
	return estimates, nil
}

// effectiveTerms is Satterthwaite's count for the variance of an entry, which
// weights the squares of its row and its column by those of the eigenvector.
func (m *Model) effectiveTerms(c *component) float64 {
	fourth := 0.0
	for _, h := range m.h.Row(c.row) {
		fourth += h * h * h * h
	}
	return 2 / (1 + m.diagnostics.Reciprocity*m.diagnostics.Reciprocity) / fourth
}

func (c *component) noIntervals(count int) []Estimate {
	estimates := make([]Estimate, count)
	for i := range estimates {
		estimates[i] = withoutInterval(c.reason)
	}
	return estimates
}
