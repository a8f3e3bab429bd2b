package eig

import (
	"math/cmplx"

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
