package qr

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/householder"
	"github.com/eigenci/eigenci/internal/kernel"
)

// A block is the 2×2 matrix [a b; c d].
type block struct{ a, b, c, d float64 }

func (w *Working) block(k int) block {
	upper, lower := from(&w.T, k, k), from(&w.T, k+1, k)
	return block{upper[0], upper[1], lower[0], lower[1]}
}

// standardize brings the diagonal block at k to standard form.
func (w *Working) standardize(k int) {
	m, cos, sin := w.block(k).standard()
	upper, lower := from(&w.T, k, k), from(&w.T, k+1, k)
	upper[0], upper[1], lower[0], lower[1] = m.a, m.b, m.c, m.d
	if sin != 0 || cos != 1 {
		w.mixAround(k, 2, &kernel.Small{{cos, sin}, {-sin, cos}})
	}
}

func (w *Working) standardizeAll() {
	for k := 0; k < w.T.Rows; k += w.BlockOrder(k) {
		if w.BlockOrder(k) == 2 {
			w.standardize(k)
		}
	}
}

// standard returns G·m·Gᵀ and the rotation G = [cos sin; −sin cos] that makes
// it triangular if its eigenvalues are real, and else gives it an equal diagonal.
func (m block) standard() (_ block, cos, sin float64) {
	switch {
	case m.c == 0, m.a == m.d && m.b != 0 && (m.b < 0) != (m.c < 0):
		return m, 1, 0
	case m.b == 0:
		return block{m.d, -m.c, 0, m.a}, 0, 1
	}
	p := (m.a - m.d) / 2
	root, isReal := discriminantRoot(p, m.b, m.c)
	if isReal {
		// (z, c) is an eigenvector for d + z, and z is free of cancellation.
		z := p + math.Copysign(root, p)
		cos, sin, _ = householder.Givens(z, m.c)
		return block{m.d + z, m.b - m.c, 0, m.d - m.b/z*m.c}, cos, sin
	}

	// m is a multiple of I, plus [p σ; σ −p], plus [0 κ; −κ 0]. A rotation by θ
	// turns (σ, p) by 2θ and leaves the rest, so p can be turned to zero.
	sigma, kappa := (m.b+m.c)/2, (m.b-m.c)/2
	sign := math.Copysign(1, sigma)
	cos2, sin2, radius := householder.Givens(math.Abs(sigma), -sign*p)
	cos = math.Sqrt((1 + cos2) / 2)
	sin = sin2 / (2 * cos)
	// The corners become ±radius ± κ. One sum cancels, but their product is −root².
	large, mean := sign*(radius+math.Abs(kappa)), m.d+p
	small := -root / large * root
	switch {
	case (kappa < 0) == (sign < 0):
		return block{mean, large, small, mean}, cos, sin
	case small == 0: // by underflow: a quarter turn more makes it triangular
		return block{mean, -large, 0, mean}, -sin, cos
	}
	return block{mean, small, large, mean}, cos, sin
}

// discriminantRoot returns √|p² + bc|, and whether p² + bc ≥ 0. The conversions
// stop the compiler from fusing the sum, which would split a double root.
func discriminantRoot(p, b, c float64) (root float64, isReal bool) {
	square, product, unscale := float64(p*p), float64(b*c), 1.0
	if size := square + math.Abs(product); !(size > 0x1p-900 && size < 0x1p900) {
		exp := dense.Exponent(max(math.Abs(p), geometricMean(b, c)))
		fractionB, expB := math.Frexp(b)
		fractionC, expC := math.Frexp(c)
		p = math.Ldexp(p, -exp)
		square, product, unscale = float64(p*p), math.Ldexp(fractionB*fractionC, expB+expC-2*exp), math.Ldexp(1, exp)
	}
	return math.Sqrt(math.Abs(square+product)) * unscale, square+product >= 0
}

// geometricMean returns √|bc|, even where bc would overflow or underflow.
func geometricMean(b, c float64) float64 {
	if product := math.Abs(b * c); product > 0x1p-900 && product < 0x1p900 {
		return math.Sqrt(product)
	}
	return math.Sqrt(math.Abs(b)) * math.Sqrt(math.Abs(c))
}
