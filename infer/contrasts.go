package infer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Test returns the z statistic and the two-sided p-value for the hypothesis
// that the true value is null. Both are NaN if there is no interval.
func (e Estimate) Test(null float64) (z, p float64) {
	if e.HasInterval() && e.Value == null {
		return 0, 1
	}
	z = (e.Value - null) / e.StdErr
	return z, math.Erfc(math.Abs(z) / math.Sqrt2)
}

// Difference returns the estimate of entry i less entry j of uₗ.
func (m *Model) Difference(l, i, j int) (Estimate, error) {
	if min(i, j) < 0 || max(i, j) >= m.n {
		return Estimate{}, fmt.Errorf("%w: entries %d and %d were asked for, but there are %d, counted from 0", matrix.ErrRange, i, j, m.n)
	}
	a := make([]float64, m.n)
	a[i]++
	a[j]--
	return m.LinearForm(l, a)
}

// Gap returns the estimate of λₗ − λₖ.
func (m *Model) Gap(l, k int) (Estimate, error) {
	first, err := m.component(l)
	if err != nil {
		return Estimate{}, err
	}
	second, err := m.component(k)
	if err != nil {
		return Estimate{}, err
	}
	if reason := cmp.Or(first.reason, second.reason); reason != None {
		return withoutInterval(reason), nil
	}
	job, err := work.Begin(context.Background(), work.Settings{Workers: m.workers})
	if err != nil {
		return Estimate{}, err
	}
	defer job.End()
	product := request(job, hadamard(job, dense.Vector(m.h.Row(first.row)), dense.Vector(m.h.Row(second.row))))
	m.noise.multiply(job, noiseProduct{mix: m.pairing, direct: product})
	covariance := kernel.Dot(product.In.Row(0), product.Out.Row(0)) - first.saving*real(first.value)*real(second.value)
	limit := root(first.variance) * root(second.variance)
	if covariance = min(max(covariance, -limit), limit); l == k {
		covariance = first.variance
	}
	stdErr := root(first.variance + second.variance - 2*covariance)
	return interval(math.Ldexp(real(first.value-second.value), m.exp), math.Ldexp(stdErr, m.exp), quantile(m.level)), nil
}

// Covariance returns the joint covariance matrix of the estimates of aᵀuₗ, for
// the rows a of forms. It is all NaN if the component has no intervals.
func (m *Model) Covariance(ctx context.Context, l int, forms matrix.Dense) (matrix.Dense, error) {
	if forms.Rows > 0 && forms.Rows > matrix.MaxDenseEntries/forms.Rows {
		return matrix.Dense{}, fmt.Errorf("%w: the covariance of %d forms has more than %d entries", matrix.ErrTooLarge, forms.Rows, matrix.MaxDenseEntries)
	}
	c, job, err := m.beginForms(ctx, l, forms)
	if err != nil {
		return matrix.Dense{}, err
	}
	defer job.End()
	joint := matrix.NewDense(forms.Rows, forms.Rows)
	if c.reason != None {
		kernel.Scale(joint.Data, math.NaN(), joint.Data)
		return joint, nil
	}
	a, exps := normalized(job, forms)
	b, images := m.covariances(job, c, a)
	gemm.Mul(job, joint, gemm.N(b), gemm.T(images))
	along := c.alongErrors(a)
	for i := range a.Rows {
		joint.Set(i, i, joint.At(i, i)+c.formFloor(a.Row(i)))
		for j := range i + 1 {
			value := math.Ldexp((joint.At(i, j)+joint.At(j, i))/2+along[i]*along[j], exps[i]+exps[j])
			joint.Set(i, j, value)
			joint.Set(j, i, value)
		}
	}
	if err := job.Err(); err != nil {
		return matrix.Dense{}, err
	}
	return joint, nil
}

// Simultaneous returns the estimates with intervals so wide that all hold their
// targets together, with at least the given probability. It uses Šidák's
// bound, which holds however the errors are correlated, with Student's tails.
func Simultaneous(estimates []Estimate, level float64) ([]Estimate, error) {
	if !(level > 0 && level < 1) {
		return nil, fmt.Errorf("%w: the level is %v, but must lie between 0 and 1", matrix.ErrRange, level)
	}
	wider := slices.Clone(estimates)
	z := quantile(math.Pow(level, 1/float64(len(withIntervals(estimates)))))
	for _, i := range withIntervals(estimates) {
		e := &wider[i]
		half := e.StdErr * studentOf(z, e.Freedom)
		e.Low, e.High = e.Value-half, e.Value+half
	}
	return wider, nil
}

// normalOf returns the normal deviate whose tail is that of Student's t with ν
// degrees of freedom, by Wallace's approximation. studentOf is its inverse.
func normalOf(t, nu float64) float64 {
	if nu == 0 {
		return t
	}
	return (8*nu + 1) / (8*nu + 3) * math.Sqrt(nu*math.Log1p(t*t/nu))
}

func studentOf(z, nu float64) float64 {
	if nu == 0 {
		return z
	}
	z *= (8*nu + 3) / (8*nu + 1)
	return math.Sqrt(nu * math.Expm1(z*z/nu))
}

func withIntervals(estimates []Estimate) (indices []int) {
	for i, e := range estimates {
		if e.HasInterval() {
			indices = append(indices, i)
		}
	}
	return indices
}

// QValues returns Benjamini and Hochberg's adjusted p-values against null. Of
// the estimates whose value is at most q, a share of about q or less are false
// discoveries. An estimate without an interval gets NaN.
func QValues(estimates []Estimate, null float64) []float64 {
	q := make([]float64, len(estimates))
	for i, e := range estimates {
		z, _ := e.Test(null)
		q[i] = math.Erfc(math.Abs(normalOf(z, e.Freedom)) / math.Sqrt2)
	}
	order := withIntervals(estimates)
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(q[i], q[j]) })
	least := 1.0
	for rank := len(order); rank > 0; rank-- {
		least = min(least, q[order[rank-1]]*float64(len(order))/float64(rank))
		q[order[rank-1]] = least
	}
	return q
}
