package infer

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/matrix"
)

const (
	// maxRotation is the variance at which two standard errors of rotation
	// towards a neighbour reach 45°, where the two change places.
	maxRotation = math.Pi / 8 * math.Pi / 8
	// Noise parts two equal eigenvalues by 2·χ₂ standard errors of their coupling.
	// In 95 draws of 100, the variance of the rotation then seems to be above this.
	tieRotation = 1.0 / 24
	// If the log of a standard error moves by κ for each standard error of the
	// estimate, the variance must grow by 1 + z²(z² − 2)·κ². This is that at z = 1.96.
	drift = 7
)

// A moments holds the products with the noise that steps 3 and 4 need, for every component.
type moments struct {
	*fitter
	state
	h      matrix.Dense
	su, sw matrix.Dense // S·u² and Sᵀ·w²
	cuw    matrix.Dense // C·(u∘w)
	pairs  matrix.Dense // T·(hₖ∘hₗ) for k ≤ l
	blur   float64      // the rounding error in an eigenvalue
}

// describe makes the model's components from a settled state, in one more pass over the noise.
func (f *fitter) describe(s state) {
	job, m, rank := f.job, f.model, s.rank()
	if rank == 0 {
		f.refine(s.residual)
		return
	}
	s.eigenpairs = s.ordered(rank, f.n)
	m.noise, m.pairing, m.h = s.noise, mix{s: 0.5, st: 0.5, c: 1}, f.directions(s.eigenpairs)

	u, w := request(job, hadamard(job, s.u, s.u)), request(job, hadamard(job, s.w, s.w))
	uw, pairs := request(job, hadamard(job, s.u, s.w)), request(job, job.BufferMatrix(rank*(rank+1)/2, f.n))
	for l := range rank {
		for k := range l + 1 {
			kernel.Multiply(pairs.In.Row(pairIndex(k, l)), m.h.Row(k), m.h.Row(l))
		}
	}
	f.refine(s.residual, noiseProduct{mix: mix{s: 1}, direct: u, transposed: w}, noiseProduct{mix: mix{c: 1}, direct: uw}, noiseProduct{mix: m.pairing, direct: pairs})

	all := moments{f, s, m.h, u.Out, w.Out, uw.Out, pairs.Out, f.rounding(s.largest()) / 10}
	for l := range rank {
		m.components = append(m.components, all.component(l))
	}
	if f.opts.Rank > 0 && rank > f.opts.Rank { // the rank splits a conjugate pair
		m.components = dropWeakest(m.components)
	}
}

func pairIndex(k, l int) int { return max(k, l)*(max(k, l)+1)/2 + min(k, l) }

func dropWeakest(components []component) []component {
	weakest := 0
	for l, c := range components {
		if modulus(c.value) <= modulus(components[weakest].value) {
			weakest = l
		}
	}
	return append(components[:weakest], components[weakest+1:]...)
}

// directions returns h = (u + w)/‖u + w‖ for each real value, and a basis of its real plane for each pair.
func (f *fitter) directions(e eigenpairs) matrix.Dense {
	defer f.job.Release(f.job.Mark())
	h := midway(e)
	for k, value := range e.values {
		if imag(value) > 0 {
			pair := eigenpairs{values: e.values[k : k+2], u: dense.Rows(e.u, k, k+2), w: dense.Rows(e.w, k, k+2)}
			plane, err := f.span(pair)
			if err != nil {
				plane = krylov.Orthonormal(f.job, pair.u)
			}
			dense.Rows(h, k, k+2).Copy(plane)
		}
	}
	return h
}

// unshrunk is the estimator aᵀx.
type unshrunk []float64

func (x unshrunk) form(a []float64, _ float64) float64 { return kernel.Dot(a, x) }
func (x unshrunk) entry(i int, _ float64) float64      { return x[i] }

// A shrinkage is step 3 for one component. Noise takes up a share of each unit
// vector u and w, and leaves sᵤ and s_w of their squares to the signal. With
//
//	N = wᵀ(I − D/λ²)u,    t = (s_w/sᵤ)^¼,    ũ = t·u/√N,    w̃ = w/(t·√N),
//
// the mean x = (ũ + w̃)/2 is unbiased entry by entry, and so is a little longer than 1.
type shrinkage struct {
	u, w               []float64 // ũ and w̃
	alpha, beta, gamma []float64 // S·ũ², Sᵀ·w̃² and C·(ũ∘w̃)
	// The shares of the signal that independent noise, and the echo, send astray at each step.
	noiseShare, echoShare float64
}

func (m moments) shrinkage(l int) (s shrinkage, reason Reason) {
	u, w, squared := m.u.Row(l), m.w.Row(l), real(m.values[l])*real(m.values[l])
	var echo, su, sw float64
	for i, d := range m.echo {
		echo, su, sw = echo+w[i]*d*u[i], su+m.su.At(l, i), sw+m.sw.At(l, i)
	}
	overlap := kernel.Dot(u, w)
	n, su, sw := overlap-echo/squared, 1-su/squared, 1-sw/squared
	switch {
	case su <= 0 || sw <= 0 || n <= 0 && m.rank() == 1 || m.restsOnTheLimit(l):
		return shrinkage{}, Lost
	case n <= 0:
		return shrinkage{}, Unresolved
	}
	scaled := func(factor float64, x []float64) []float64 {
		y := m.job.Buffer(len(x))
		kernel.Scale(y, factor, x)
		return y
	}
	t2 := math.Sqrt(sw / su)
	s = shrinkage{
		u: scaled(math.Sqrt(t2/n), u), w: scaled(1/math.Sqrt(t2*n), w),
		alpha: scaled(t2/n, m.su.Row(l)), beta: scaled(1/(t2*n), m.sw.Row(l)), gamma: scaled(1/n, m.cuw.Row(l)),
		noiseShare: max(0, 1-math.Sqrt(su*sw)),
	}
	s.echoShare = min(max(1-n/overlap, -s.noiseShare), s.noiseShare)
	return s, None
}

// restsOnTheLimit reports that most of a component is at one node whose fill
// was held at its limit, so that the limit and not the data decides it.
func (m moments) restsOnTheLimit(l int) bool {
	for k := 0; k < len(m.gaps) && m.strained; k++ {
		if h := m.h.At(l, m.gaps[k]); h*h > maxLeverage && math.Abs(m.residual.fill[k]) >= fillRange*m.fitter.largest {
			return true
		}
	}
	return false
}

// component is steps 3 and 4 for one eigenvalue.
func (m moments) component(l int) component {
	defer m.job.Release(m.job.Mark())
	c := component{value: m.values[l], row: l, saving: m.sampling.saving, reason: Complex}
	if imag(c.value) != 0 {
		return c
	}
	s, reason := m.shrinkage(l)
	if c.reason = reason; reason != None {
		return c
	}
	x := make(unshrunk, m.n)
	c.estimator, c.y, c.spread = x, make([]float64, m.n), make([]float64, m.n)
	for i := range x {
		x[i], c.spread[i] = (s.u[i]+s.w[i])/2, max(0, s.alpha[i]+s.beta[i]+2*s.gamma[i])
	}
	length := kernel.Norm(x)
	kernel.Scale(c.y, length, m.h.Row(l))
	squares := hadamard(m.job, dense.Rows(m.h, l, l+1), dense.Rows(m.h, l, l+1)).Row(0)
	c.variance = m.addFillFeedback(&c, squares)*m.addHoleFeedback(&c, squares)*s.valueVariance(real(c.value), m.sampling) + m.blur*m.blur

	// Row k of images is Σ·hₖ, so gram is the covariance of the errors towards each hₖ.
	paired := m.job.BufferMatrix(m.h.Dims())
	for k := range m.rank() {
		kernel.Scale(paired.Row(k), length, m.pairs.Row(pairIndex(k, l)))
	}
	images, gram := c.covariance(m.job, m.h, paired), m.job.BufferMatrix(m.rank(), m.rank())
	dense.Dots(gram, m.h, images)
	if m.addNeighbours(&c, l, gram); !(c.rotation <= maxRotation) {
		c.reason = Unresolved
		return c
	}
	c.along = c.rotation*c.rotation + s.secondOrder(real(c.value))
	c.edge = m.edgeVariance(&c)
	c.entryVariances = m.entryVariances(&c, images, gram)
	return c
}

// valueVariance sums the series Σⱼ (u²)ᵀ(Sʲ + Cʲ)·u²/λ²ʲ⁻² for the true u. The
// products with ũ and w̃ hold its first term once, and the later ones too often.
func (s shrinkage) valueVariance(lambda float64, sampled sampling) float64 {
	var first, echo float64
	for i, w := range s.w {
		first, echo = first+w*w*s.alpha[i], echo+s.u[i]*w*s.gamma[i]
	}
	excess := (kernel.Dot(s.alpha, s.beta) + kernel.Dot(s.gamma, s.gamma)) / (lambda * lambda)
	return max(first+echo-excess-sampled.saving*lambda*lambda, first/20, 0)
}

// secondOrder returns the variance of the error along u itself, which is
// −Σⱼ (j − 1)/2·uᵀHʲu/λʲ. It is all the error of a form parallel to u.
func (s shrinkage) secondOrder(lambda float64) float64 {
	series := func(share float64) float64 { return (1 + share) / (1 - share) }
	squared := lambda * lambda
	return (kernel.Dot(s.alpha, s.beta)*series(s.noiseShare) + kernel.Dot(s.gamma, s.gamma)*series(s.echoShare)) / (4 * squared * squared)
}

// addFillFeedback allows for a filled diagonal entry, which follows the errors
// of its own row and so feeds them back. It returns the factor for Var λ.
func (m moments) addFillFeedback(c *component, squares []float64) float64 {
	before := kernel.Dot(squares, c.spread)
	for _, i := range m.gaps {
		gain := 1 / (1 - 2*min(squares[i], 0.25))
		c.spread[i] *= gain * gain
	}
	if before == 0 {
		return 1
	}
	return math.Sqrt(kernel.Dot(squares, c.spread) / before)
}

// addNeighbours sets the weights κₖ of the reduced resolvent: an error towards
// hₖ is divided by the gap to λₖ, and none is made towards hₗ itself.
//
// If the variances line up with the eigenvectors, a rotation changes the
// standard errors as well as the estimates, and the intervals widen for that.
func (m moments) addNeighbours(c *component, l int, gram matrix.Dense) {
	lambda, squares := real(c.value), hadamard(m.job, m.h, m.h)
	c.kappa = make([]float64, m.rank())
	valueDrift := 0.0
	for k, other := range m.values {
		if c.kappa[k] = -1 / lambda; k == l {
			continue
		}
		gap, towards := lambda-real(other), max(gram.At(k, k), 0)+m.blur*m.blur
		c.rotation, c.mayTie = c.rotation+towards/(gap*gap), c.mayTie || towards > tieRotation*gap*gap
		own, theirs := kernel.Dot(squares.Row(l), m.pairs.Row(pairIndex(k, l))), kernel.Dot(squares.Row(k), m.pairs.Row(pairIndex(k, l)))
		// Cauchy and Schwarz bound the covariance, but rounding does not know that.
		valueDrift += 2 * min(own*own/c.variance, 4*towards) / gap / math.Sqrt(c.variance)
		turnDrift := 2 * (own - theirs) / gap
		c.kappa[k] += math.Sqrt(1+drift*turnDrift*turnDrift/towards) / gap
	}
	c.variance *= 1 + drift*valueDrift*valueDrift
}

// edgeVariance returns what one typical observation adds to the variance of an
// entry. Each entry gets one more than it has, so that a node with few edges,
// or none, does not look certain. For a full matrix that is a share of 1/n.
func (m moments) edgeVariance(c *component) float64 {
	total := 0.0
	for _, d := range c.spread {
		total += d
	}
	links := min(m.nonzeros*(2-max(m.reciprocity, 0)), float64(m.n)*float64(m.n))
	return total / max(links, 1) / (4 * real(c.value) * real(c.value))
}

// entryVariances expands bᵀΣb for each b = eᵢ/λ + Σₖ κₖhₖᵢ·hₖ, in O(n·r²).
func (m moments) entryVariances(c *component, images, gram matrix.Dense) []float64 {
	weights := m.job.BufferMatrix(m.h.Dims())
	for k, kappa := range c.kappa {
		kernel.Scale(weights.Row(k), kappa, m.h.Row(k))
	}
	partners := gemm.New(m.job, gemm.N(gram), gemm.N(weights))
	dense.Add(partners, 2/real(c.value), images)
	variances := c.plainEntryVariances(m.noise)
	for i, neighbours := range (lowRank{l: weights, r: partners}).diagonal(m.job.Buffer(m.n)) {
		x := c.entry(i, 0)
		variances[i] += neighbours + c.along*x*x + c.edge
	}
	return variances
}
