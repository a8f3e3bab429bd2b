package eig

import (
	"math"
	"math/cmplx"

	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Decomposition holds eigenvalues, and the eigenvectors that were asked for.
// Each vector has length 1, and its entry of largest modulus is real and positive.
type Decomposition struct {
	// Values come by falling modulus, then by falling real part. A conjugate
	// pair stays together, the one with positive imaginary part first.
	Values []complex128
	// Conditions, if asked for, holds 1/|wᴴu| for each value: a small change E
	// to the matrix moves that value by up to ‖E‖ times this.
	Conditions []float64
	// Residuals, from [Leading], holds ‖Au − λu‖ for each value, or ‖wᴴA − λwᴴ‖
	// if that is larger and w was asked for. They are measured, not estimated.
	Residuals []float64
	// Products, from [Leading], counts the products of A or Aᵀ with a vector.
	Products int

	// Row j of each holds the vector of a real value j. For a pair, rows j and
	// j+1 hold the real and imaginary parts of the vector of value j.
	vectors [2]matrix.Dense
}

// A side is right or left.
type side int

const (
	right side = iota
	left
)

var sides = [...]side{right, left}

// Right returns a new copy of the u with A·u = λu for λ = Values[j], or nil if
// right vectors were not asked for or there is no such value.
func (d Decomposition) Right(j int) []complex128 { return d.vector(right, j) }

// Left returns a new copy of the w with wᴴA = λwᴴ for λ = Values[j], or nil if
// left vectors were not asked for or there is no such value.
func (d Decomposition) Left(j int) []complex128 { return d.vector(left, j) }

// RightVectors returns a new real matrix of the right vectors. Column j is the
// vector of a real value j. For a pair j and j+1, the vectors are column j
// plus and minus i times column j+1.
func (d Decomposition) RightVectors() matrix.Dense { return d.vectors[right].Transposed() }

// LeftVectors is [Decomposition.RightVectors] for the left vectors.
func (d Decomposition) LeftVectors() matrix.Dense { return d.vectors[left].Transposed() }

func (d Decomposition) vector(s side, j int) []complex128 {
	rows := d.vectors[s]
	if j < 0 || j >= rows.Rows {
		return nil
	}
	sign := 1.0
	if imag(d.Values[j]) < 0 {
		j, sign = j-1, -1
	}
	v, out := d.stored(s, j), make([]complex128, rows.Cols)
	for i := range out {
		x := v.at(i)
		out[i] = complex(real(x), sign*imag(x)+0) // adding zero turns −0 into 0
	}
	return out
}

// stored returns the vector of value j, which is real or the first of a pair.
func (d Decomposition) stored(s side, j int) vector { return rowVector(d.vectors[s], j, d.Values[j]) }

// complete adds the condition numbers, and voids the result of a cancelled job.
func (d Decomposition) complete(job *work.Job, opts Options) (Decomposition, error) {
	if err := job.Err(); err != nil {
		return Decomposition{}, err
	}
	if opts.Condition {
		d.Conditions = work.Result[float64](job, len(d.Values))
		for j, value := range d.Values {
			if imag(value) < 0 {
				d.Conditions[j] = d.Conditions[j-1]
			} else {
				d.Conditions[j] = max(1, 1/cmplx.Abs(d.stored(left, j).dot(d.stored(right, j))))
			}
		}
	}
	return d, nil
}

// width returns the number of rows that the vector of a value takes.
func width(value complex128) int {
	if imag(value) == 0 {
		return 1
	}
	return 2
}

// A vector is real if im is nil.
type vector struct{ re, im []float64 }

// rowVector returns the vector for the given value that starts at row j.
func rowVector(rows matrix.Dense, j int, value complex128) vector {
	data := rows.Data[j*rows.Stride:]
	if imag(value) == 0 {
		return vector{re: data[:rows.Cols]}
	}
	return vector{data[:rows.Cols], data[rows.Stride:][:rows.Cols]}
}

func (v vector) at(i int) complex128 {
	if v.im == nil {
		return complex(v.re[i], 0)
	}
	return complex(v.re[i], v.im[i])
}

func (v vector) set(i int, x complex128) {
	if v.re[i] = real(x); v.im != nil {
		v.im[i] = imag(x)
	}
}

func (v vector) copy(from vector) {
	copy(v.re, from.re)
	copy(v.im, from.im)
}

func (v vector) norm() float64 {
	if v.im == nil {
		return kernel.Norm(v.re)
	}
	return math.Hypot(kernel.Norm(v.re), kernel.Norm(v.im))
}

func (v vector) scale(alpha float64) {
	kernel.Scale(v.re, alpha, v.re)
	kernel.Scale(v.im, alpha, v.im)
}

func (v vector) conjugate() { kernel.Scale(v.im, -1, v.im) }

// dot returns vᴴx, where both are real or both complex.
func (v vector) dot(x vector) complex128 {
	if v.im == nil {
		return complex(kernel.Dot(v.re, x.re), 0)
	}
	return complex(kernel.Dot(v.re, x.re)+kernel.Dot(v.im, x.im), kernel.Dot(v.re, x.im)-kernel.Dot(v.im, x.re))
}

// add adds alpha·x, where all are real or v and x are both complex.
func (v vector) add(alpha complex128, x vector) {
	kernel.Axpy(v.re, real(alpha), x.re)
	if v.im != nil {
		kernel.Axpy(v.re, -imag(alpha), x.im)
		kernel.Axpy(v.im, imag(alpha), x.re)
		kernel.Axpy(v.im, real(alpha), x.im)
	}
}

// normalize gives v length 1, and makes its largest entry real and positive.
// Its squares must be in range.
func (v vector) normalize() {
	if v.im == nil {
		kernel.Normalize(v.re)
		return
	}
	pivot, first, second := 0, 0.0, 0.0
	for i, re := range v.re {
		if square := re*re + v.im[i]*v.im[i]; square > first {
			pivot, first, second = i, square, first
		} else if square > second {
			second = square
		}
	}
	squares := kernel.Dot(v.re, v.re) + kernel.Dot(v.im, v.im)
	modulus := math.Sqrt(first / squares)
	cos, sin := v.re[pivot]*(modulus/first), v.im[pivot]*(modulus/first)
	for i, re := range v.re {
		v.re[i], v.im[i] = cos*re+sin*v.im[i], cos*v.im[i]-sin*re
	}
	const margin = 0x1p-50
	if second > first*(1-2*margin) {
		modulus *= 1 + margin // or rounding in the turn could make another entry the largest
	}
	v.re[pivot], v.im[pivot] = modulus, 0
}
