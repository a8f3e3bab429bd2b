package krylov

import (
	"fmt"
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Scaled is A/2^Exp, of moderate size whatever the size of A. It counts its products.
//
// The first product, which must be with random vectors, settles Exp. It also
// shows any NaN or infinity in A, so no pass is spent on looking for them.
type Scaled struct {
	Operator
	Exp      int
	Products int // with one vector, by A or by Aᵀ
	settled  bool
}

// Multiply implements [Operator].
func (s *Scaled) Multiply(job *work.Job, direct, transposed Request) {
	s.multiply(job, direct, transposed)
	if s.settled {
		return
	}
	s.settled = true
	size := func() float64 { return max(dense.MaxAbs(direct.Out), dense.MaxAbs(transposed.Out)) }
	if first := size(); math.IsNaN(first) || first < 0x1p-900 {
		if s.Exp = -1000; math.IsNaN(first) {
			s.Exp = 1000
		}
		s.multiply(job, direct, transposed)
	}
	if exp := dense.SafeExponent(size()); size() == 0 {
		s.Exp = 0
	} else if exp != 0 {
		s.Exp += exp
		dense.Ldexp(direct.Out, -exp)
		dense.Ldexp(transposed.Out, -exp)
	}
}

// multiply scales half before and half after, so that neither end leaves the range of float64.
func (s *Scaled) multiply(job *work.Job, direct, transposed Request) {
	s.Products += direct.In.Rows + transposed.In.Rows
	if s.Exp != 0 {
		defer job.Release(job.Mark())
		direct.In, transposed.In = job.Clone(direct.In), job.Clone(transposed.In)
		dense.Ldexp(direct.In, -s.Exp/2)
		dense.Ldexp(transposed.In, -s.Exp/2)
	}
	s.Operator.Multiply(job, direct, transposed)
	dense.Ldexp(direct.Out, s.Exp/2-s.Exp)
	dense.Ldexp(transposed.Out, s.Exp/2-s.Exp)
}

// Explain names the entry at fault, if err reports a product that was not finite.
func Explain(a matrix.Operator, err error) error {
	if checker, ok := a.(interface{ Check() error }); ok && err == errNotFinite {
		if cause := checker.Check(); cause != nil {
			return cause
		}
	}
	return err
}

var errNotFinite = fmt.Errorf("%w: a product with the matrix holds NaN or an infinity", matrix.ErrNotFinite)

// Entries returns the whole matrix, in scratch memory, from its products with
// the identity on its shorter side.
func Entries(job *work.Job, a *Scaled) (matrix.Dense, error) {
	rows, cols := a.Dims()
	if min(rows, cols) > matrix.MaxDenseEntries/max(rows, cols) {
		return matrix.Dense{}, fmt.Errorf("%w: so many vectors of a %d×%d matrix are past the limit of %d entries; ask for fewer",
			matrix.ErrTooLarge, rows, cols, matrix.MaxDenseEntries)
	}
	r := Request{job.Matrix(min(rows, cols), min(rows, cols)), job.Matrix(min(rows, cols), max(rows, cols))}
	r.In.SetIdentity()
	if rows <= cols {
		a.Multiply(job, Request{}, r)
	} else {
		a.Multiply(job, r, Request{})
		r.Out = job.Transposed(r.Out)
	}
	if err := job.Err(); err != nil || !math.IsNaN(dense.MaxAbs(r.Out)) {
		return r.Out, err
	}
	return matrix.Dense{}, errNotFinite
}
