package infer

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
)

// Diagnostics says how well the data suit the model.
type Diagnostics struct {
	// NoiseRadius is that of the disc which the eigenvalues of the noise fill.
	NoiseRadius float64
	// Threshold is how many radii a component must reach to stand above the noise.
	Threshold float64
	// Reciprocity is the correlation of the noise in entries (i, j) and (j, i).
	Reciprocity float64
	// Asymmetry is the skew part's share of the fit's energy, beyond what noise would give.
	Asymmetry float64
	// AsymmetricMean says that this is too much for the model. Then the
	// intervals are for nothing that exists.
	AsymmetricMean bool
	// Omitted is about the modulus of a clear eigenvalue that the rank leaves out, or 0.
	Omitted float64
	// SamplingRate is the share of entries observed, if they are missing at random, and else 1.
	SamplingRate float64
	// FilledDiagonal is the number of diagonal entries that were missing, and were filled from the fit.
	FilledDiagonal int
	Components     []ComponentDiagnostics
}

// ComponentDiagnostics says how well one component is determined. For one that
// was not found above the noise, the numbers are NaN.
type ComponentDiagnostics struct {
	Value complex128
	// Radii is the modulus of Value, in noise radii.
	Radii float64
	// Gap is the distance to the nearest other component, or +Inf if there is none.
	Gap float64
	// Rotation is the standard error, in radians, of the eigenvector's turn
	// towards the other components. Only [Calibrated] measures it.
	Rotation float64
	Reason   Reason
}

// Diagnostics returns the checks of the model.
func (m *Model) Diagnostics() Diagnostics {
	d := m.diagnostics
	d.SamplingRate, d.Omitted = m.sampling.rate, math.Ldexp(d.Omitted, m.exp)
	for l, c := range m.components {
		gap := math.Inf(1)
		for k, other := range m.components {
			if distance := modulus(c.value - other.value); k != l && distance < gap {
				gap = distance
			}
		}
		own := ComponentDiagnostics{
			Value: complex(math.Ldexp(real(c.value), m.exp), math.Ldexp(imag(c.value), m.exp)),
			Radii: modulus(c.value) / d.NoiseRadius, Gap: math.Ldexp(gap, m.exp), Rotation: math.Sqrt(c.rotation), Reason: c.reason,
		}
		if math.IsNaN(real(c.value)) {
			own.Gap, own.Rotation = math.NaN(), math.NaN()
		}
		d.Components = append(d.Components, own)
	}
	d.NoiseRadius = math.Ldexp(d.NoiseRadius, m.exp)
	return d
}

func (m *Model) omit(size float64) {
	if m.diagnostics.Omitted = size; size == 0 {
		return
	}
	m.warn("the rank leaves out a clear component, with an eigenvalue of size about %.3g; it is counted as noise, so raise the rank",
		math.Ldexp(size, m.exp))
}

// diagnose records what the residual says. The limits for asymmetry leave the
// model's own draws unflagged: a large matrix needs the share, a small one the score.
func (m *Model) diagnose(r *residual) {
	const leastShare, leastScore = 0.1, 4
	d := &m.diagnostics
	d.NoiseRadius, d.Threshold, d.Reciprocity = r.radius, r.threshold(), r.reciprocity
	if m.n >= 10 && r.radius > 1e-6*dense.MaxAbs(r.skew.core) {
		if row, rowShare, diagonalShare := r.loudest(); diagonalShare > 0.5 {
			m.warn("the diagonal holds %.0f%% of all the noise; if it is not like the other entries, treat it as missing", 100*diagonalShare)
		} else if rowShare > 0.5 {
			m.warn("row %d holds %.0f%% of all the noise; look there for an outlier, or transform the data", row+1, 100*rowShare)
		}
	}
	share, score := r.asymmetry()
	if d.Asymmetry, d.AsymmetricMean = share, share > leastShare && score > leastScore; d.AsymmetricMean {
		m.warn("the data do not fit the model: their mean is not symmetric (%.0f%% of the fit is skew), so the intervals are for nothing that exists; "+
			"the singular vectors describe such data better", 100*share)
	}
}

// asymmetry looks at the skew part A of M, which under the model is pure noise.
// It returns the excess of ‖A·b‖² over the basis, as a share of the fit and in standard errors.
func (r *residual) asymmetry() (share, score float64) {
	var excess, variance, total float64
	for _, sum := range r.skewSums {
		total += sum
	}
	for k := range r.basis.Rows {
		// A basis made from the data leans towards its noise, by this much in the mean.
		b, images, lean := r.basis.Row(k), r.skew.images.Row(k), 0.0
		if norm := kernel.Norm(r.skew.core.Row(k)); norm > 0 {
			lean = r.skew.core.At(k, k) / norm / norm / 4
		}
		expected := 0.0
		for i, image := range images {
			image -= (r.rowSums[i] - r.colSums[i]) * b[i] * lean
			excess, expected = excess+image*image, expected+r.skewSums[i]*b[i]*b[i]
		}
		if excess -= expected; total > 0 {
			spread := kernel.Norm(r.skewSums) * (expected / total)
			variance += 2 * spread * spread
		}
	}
	if !(excess > 0) {
		return 0, 0
	}
	energy, _ := dense.Norms(r.skew.core)
	return excess / (excess + energy*energy), excess / math.Sqrt(variance)
}
