package eig

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// A substitution finds all the eigenvectors of one side from a Schur form.
//
// The eigenvector x of T for the block at k is zero below that block, and
// above it follows by back-substitution: (λ − Tᵢᵢ)·xᵢ = Σ_{j>i} Tᵢⱼ·xⱼ. The sum
// does not involve λ, so for many vectors side by side it is a matrix product.
// Z·x is then an eigenvector of the balanced matrix.
type substitution struct {
	qr.Working
	side    side
	balance transform
	place   []int // the row of out for each block of T
	out     matrix.Dense
	noise   float64
}

// run must come last for the left side, because that flips the Schur form.
func (s *substitution) run(job *work.Job) {
	n := s.T.Rows
	if s.side == left {
		dense.Flip(job, s.T)
		dense.ReverseRows(s.Zt)
	}
	_, norm := dense.Norms(s.T)
	s.noise = max(s.noise, 6*math.Sqrt(float64(n))*dense.Eps*norm)
	if n <= job.VectorPanel {
		s.solvePanel(job, 0, n)
	} else {
		s.solvePanels(job)
	}
}

func (s substitution) solvePanels(job *work.Job) {
	n := s.T.Rows
	job.Report([...]string{right: "right eigenvectors", left: "left eigenvectors"}[s.side], 0, n)
	// Each panel reads T and Z once, but there must be enough to share out.
	size := min(max(n/64*8, job.VectorPanel/2), 2*job.VectorPanel)
	job.Ranges(n, size, func(job *work.Job, lo, hi int) {
		s.solvePanel(job, s.blockStart(n-hi), s.blockStart(n-lo)) // the longest first
	})
}

// blockStart moves k back by one if it is in the middle of a 2×2 block.
func (s *substitution) blockStart(k int) int {
	if k > 0 && s.BlockOrder(k-1) == 2 {
		return k - 1
	}
	return k
}

// A panel is the eigenvectors of T for the blocks from lo on, in columns. A
// pair has its real and imaginary parts in two.
type panel struct {
	x       matrix.Dense
	lo      int
	values  []complex128 // by column
	largest []float64    // of the entries found so far, by column
}

func (p *panel) row(i int) []float64        { return p.x.Data[i*p.x.Stride:][:p.x.Cols] }
func (s *substitution) row(i int) []float64 { return s.T.Data[i*s.T.Stride:] }

func (s *substitution) solvePanel(job *work.Job, lo, hi int) {
	defer job.Release(job.Mark())
	p := panel{x: job.Matrix(hi, hi-lo), lo: lo, values: work.Scratch[complex128](job, hi-lo), largest: job.Buffer(hi - lo)}
	for end := hi; end > 0 && job.Err() == nil; {
		top := s.blockStart(max(0, end-max(job.VectorTile, (hi-lo)/4)))
		if end < hi {
			gemm.Mul(job, dense.Rows(p.x, top, end), gemm.N(s.T.View(top, end, end-top, hi-end)), gemm.N(dense.Rows(p.x, end, hi)))
		}
		s.solveTile(&p, top, end)
		end = top
	}
	found := gemm.New(job, gemm.T(p.x), gemm.N(dense.Rows(s.Zt, 0, hi)))
	for j := 0; j < len(p.values) && job.Err() == nil; j += width(p.values[j]) {
		value, k := p.values[j], lo+j
		if s.side == left {
			k = s.T.Rows - k - width(value)
		}
		s.balance.restore(rowVector(s.out, s.place[k], value), rowVector(found, j, value), s.side)
	}
}

// solveTile finishes rows top to end−1, which hold the sums over the rows below them.
func (s *substitution) solveTile(p *panel, top, end int) {
	for below := end; below > top; {
		i := s.blockStart(below - 1)
		for r := i; r < below && below < end; r++ {
			kernel.AddVecMat(p.row(r), s.row(r)[below:end], p.x.Data[below*p.x.Stride:], p.x.Stride)
		}
		if i >= p.lo {
			s.startVector(p, i)
		}
		if below-i == 1 {
			s.solveRow(p, i)
		} else {
			s.solveRowPair(p, i)
		}
		below = i
	}
}

// startVector writes the eigenvector of the diagonal block at k.
func (s *substitution) startVector(p *panel, k int) {
	j, value := k-p.lo, s.Value(k)
	p.values[j], p.largest[j] = value, 1
	if imag(value) == 0 {
		p.row(k)[j] = 1
		return
	}
	// The vector is (√|b|, ±i√|c|). But if both corners are noise, this is a real
	// value twice over, and equal parts keep its two vectors independent.
	b, c := s.row(k)[k+1], s.row(k + 1)[k]
	upper, lower := 1.0, 1.0
	if larger := max(math.Abs(b), math.Abs(c)); larger > s.noise {
		upper, lower = math.Sqrt(math.Abs(b))/math.Sqrt(larger), math.Sqrt(math.Abs(c))/math.Sqrt(larger)
	}
	p.row(k)[j] = upper
	p.row(k + 1)[j+1] = math.Copysign(lower, b)
}

// solveRow solves (λ − Tᵢᵢ)·xᵢ = sum for every vector that has started.
func (s *substitution) solveRow(p *panel, i int) {
	row, diagonal := p.row(i), complex(s.row(i)[i], 0)
	for j := max(0, i+1-p.lo); j < len(row); j += width(p.values[j]) {
		value := p.values[j]
		x := s.quotient(load(row, j, value), value-diagonal, value, p.largest[j])
		store(row, j, value, x)
		p.grow(j, size(x))
	}
}

// solveRowPair does the same for a block [a b; c a], by elimination with
// complete pivoting on [δ −b; −c δ], where δ = λ − a.
func (s *substitution) solveRowPair(p *panel, i int) {
	upper, lower := p.row(i), p.row(i+1)
	a, b, c := s.row(i)[i], s.row(i)[i+1], s.row(i + 1)[i]
	if math.Abs(c) > math.Abs(b) {
		upper, lower, b, c = lower, upper, c, b
	}
	b = math.Copysign(max(math.Abs(b), leastPivot), b)
	overB := 1 / b
	for j := max(0, i+2-p.lo); j < len(upper); j += width(p.values[j]) {
		value, largest := p.values[j], p.largest[j]
		delta, r0, r1 := value-complex(a, 0), load(upper, j, value), load(lower, j, value)
		var x0, x1 complex128
		if size(delta) > math.Abs(b) {
			m := times(c, reciprocal(delta))
			x1 = s.quotient(r1+m*r0, delta-times(b, m), value, largest)
			x0 = s.quotient(r0+times(b, x1), delta, value, largest)
		} else {
			m := times(overB, delta)
			x0 = s.quotient(r1+m*r0, m*delta-complex(c, 0), value, largest)
			x1 = s.quotient(delta*x0-r0, complex(b, 0), value, largest)
		}
		store(upper, j, value, x0)
		store(lower, j, value, x1)
		p.grow(j, size(x0)+size(x1))
	}
}

// Entries stay below tallest and pivots above leastPivot, so no quotient overflows.
const (
	tallest    = 0x1p200
	leastPivot = 0x1p-300
)

// quotient returns sum/pivot. A pivot at the level of rounding means that the
// value repeats. If the sum is noise too, any entry would do, and zero keeps
// the vectors independent. Otherwise the value is defective, and a floor on the
// pivot gives the one eigenvector that there is.
func (s *substitution) quotient(sum, pivot, value complex128, largest float64) complex128 {
	if size(pivot) <= s.noise+leastPivot {
		if size(sum) <= s.noise*largest {
			return 0
		}
		pivot = floored(pivot, value)
	}
	return sum * reciprocal(pivot)
}

// floored keeps a pivot away from zero, by no more than the rounding in value.
func floored(pivot, value complex128) complex128 {
	if floor := dense.Eps*size(value) + leastPivot; size(pivot) < floor {
		return complex(floor, 0)
	}
	return pivot
}

// grow notes a new entry of the vector in column j, and rescales the vector if need be.
func (p *panel) grow(j int, entry float64) {
	if entry > p.largest[j] {
		p.largest[j] = entry
		if entry > tallest {
			p.shrink(j)
		}
	}
}

func (p *panel) shrink(j int) {
	factor := 1 / p.largest[j]
	for i := range p.x.Rows {
		for c := j; c < j+width(p.values[j]); c++ {
			p.row(i)[c] *= factor
		}
	}
	p.largest[j] = 1
}

func load(row []float64, j int, value complex128) complex128 {
	if imag(value) == 0 {
		return complex(row[j], 0)
	}
	return complex(row[j], row[j+1])
}

func store(row []float64, j int, value, x complex128) {
	if row[j] = real(x); imag(value) != 0 {
		row[j+1] = imag(x)
	}
}
