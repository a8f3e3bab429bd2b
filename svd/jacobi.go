package svd

import (
	"fmt"
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// jacobi rotates pairs of rows of a matrix Y until all are orthogonal
// (Golub and Van Loan, §8.6.3). At all times Y is turns times what it was.
//
// Row i of Y is scales[i] times row i of x, whose norm is near 1. So no product
// overflows or underflows, however much the rows differ in length, and the test
// for orthogonality is relative to the two rows alone.
type jacobi struct {
	x, turns  matrix.Dense
	scales    []float64 // powers of two
	norms     []float64 // of the rows of x
	tolerance float64   // the cosine below which two rows are orthogonal
}

const (
	maxSweeps = 60
	unfelt    = 0x1p-62 // a change to a row, beside its length, that is far below its rounding
	drift     = 0x1p30  // how far from 1 the norm of a row of x may go
)

func newJacobi(job *work.Job, r matrix.Dense, vectors bool) jacobi {
	n := r.Rows
	s := jacobi{
		x: r, scales: job.Buffer(n), norms: job.Buffer(n),
		tolerance: dense.Eps * min(max(math.Sqrt(float64(n)), 2), 16),
	}
	if vectors {
		s.turns = job.Matrix(n, n)
	}
	for i := range n {
		if s.scales[i] = 1; vectors {
			s.turns.Data[i*s.turns.Stride+i] = 1
		}
		s.measure(i)
	}
	return s
}

func (s *jacobi) row(i int) []float64  { return s.x.Data[i*s.x.Stride:][:s.x.Cols] }
func (s *jacobi) length(i int) float64 { return s.scales[i] * s.norms[i] }

// measure finds the norm of row i afresh, and brings it back near 1.
func (s *jacobi) measure(i int) {
	row := s.row(i)
	if s.norms[i] = kernel.Norm(row); s.norms[i] > 1/drift && s.norms[i] < drift {
		return
	}
	exp := dense.Exponent(s.norms[i])
	kernel.Ldexp(row, -exp, row)
	if s.scales[i] = math.Ldexp(s.scales[i], exp); s.scales[i] == 0 {
		clear(row) // too short for float64
	}
	s.norms[i] = kernel.Norm(row)
}

// A tally sums up the rotations of a sweep.
type tally struct {
	largest         float64 // cosine
	cosines, angles float64 // sums of squares
}

func (t *tally) add(u tally) {
	*t = tally{max(t.largest, u.largest), t.cosines + u.cosines, t.angles + u.angles}
}

func (s *jacobi) converge(job *work.Job) error {
	n := s.x.Rows
	for sweeps := range maxSweeps {
		var t tally
		if n <= 2*job.JacobiBlock {
			t = s.sweep()
		} else {
			job.Report("Jacobi sweeps", sweeps, 0)
			t = s.sweepScreened(job)
		}
		job.Observe("Jacobi", sweeps, 0, math.Sqrt(t.cosines))
		// A rotation spoils a finished pair by its angle times a cosine.
		if err := job.Err(); err != nil || t.largest <= 2*s.tolerance || math.Sqrt(t.angles*t.cosines) <= s.tolerance {
			return err
		}
		for i := range n {
			s.measure(i)
		}
	}
	return fmt.Errorf("%w: the rows were not orthogonal after %d Jacobi sweeps", matrix.ErrNoConvergence, maxSweeps)
}

// sweep visits each pair of rows once. Going by p + q has the same result as
// going row by row, but neighbouring visits share no row, so the processor can overlap them.
func (s *jacobi) sweep() (t tally) {
	n := s.x.Rows
	for sum := 1; sum <= 2*n-3; sum++ {
		for p := max(0, sum-n+1); 2*p < sum; p++ {
			s.orthogonalize(p, sum-p, &t)
		}
	}
	return t
}

// orthogonalize makes rows p and q orthogonal, where p < q. With cosine g
// between them, and the shorter ρ times as long as the other, the angle θ has
//
//	tan θ = ρ·τ,   τ = 2g / (1 − ρ² + √((1 − ρ²)² + 4ρ²g²)).
//
// In units of their own lengths, the short row loses τ times the long one, and
// the long one gains ρ²τ times the short. As ρ → 0 that is Gram-Schmidt.
func (s *jacobi) orthogonalize(p, q int, t *tally) {
	product, dot := s.norms[p]*s.norms[q], kernel.Dot(s.row(p), s.row(q))
	if !(math.Abs(dot) > s.tolerance*product) {
		return
	}
	long, short := p, q
	if s.scales[q]/s.scales[p]*s.norms[q] > s.norms[p] {
		long, short = q, p
	}
	g, ratio := dot/product, s.norms[short]/s.norms[long]
	rho := s.scales[short] / s.scales[long] * ratio
	gap, cos := math.Abs((1-rho)*(1+rho)), 1.0
	tau := g / gap
	if !(math.Abs(rho*tau) < 0x1p-27) { // else θ² is below rounding
		tau = 2 * g / (gap + math.Sqrt(gap*gap+4*rho*rho*g*g))
		cos = 1 / math.Sqrt(1+rho*tau*rho*tau)
	}
	if gain := rho * rho * tau; math.Abs(gain) > unfelt {
		rotate(&s.x, long, short, cos, cos*gain/ratio, cos*tau*ratio)
	} else {
		kernel.Axpy(s.row(short), -tau*ratio, s.row(long))
	}
	if s.turns.Rows > 0 && math.Abs(rho*tau) > unfelt {
		rotate(&s.turns, long, short, cos, cos*rho*tau, cos*rho*tau)
	}
	s.rescale(long, 1+rho*rho*tau*g)
	s.rescale(short, 1-tau*g)
	t.add(tally{math.Abs(g), g * g, tau * tau})
}

// rescale notes that the square of row i's norm has changed by a factor.
func (s *jacobi) rescale(i int, factor float64) {
	switch {
	case factor < 0.25: // cancellation has cost it digits
		s.measure(i)
	case factor != 1:
		s.norms[i] *= math.Sqrt(factor)
	}
}

// rotate sets rows (x, y) = (cos·x + gain·y, cos·y − loss·x).
func rotate(a *matrix.Dense, x, y int, cos, gain, loss float64) {
	if x > y {
		x, y, gain, loss = y, x, -loss, -gain
	}
	kernel.MixRows(a.Data[x*a.Stride:], (y-x)*a.Stride, (a.Cols+7)&^7, 2, &kernel.Small{{cos, gain}, {-loss, cos}})
}
