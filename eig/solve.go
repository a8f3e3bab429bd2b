package eig

import (
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// A problem is a square, finite matrix that belongs to the caller.
type problem struct {
	a       matrix.Dense
	largest float64
	noise   float64 // the uncertainty in the entries, if they are not exact
}

// A solution is a decomposition, with its values also as they were found.
// Multiplying those by 2^exp may have rounded them.
type solution struct {
	Decomposition
	scaled   []complex128
	exp      int
	balanced bool // by scaling
}

// solve finds the whole decomposition. Balancing helps most badly scaled
// matrices and harms a few, and only the result can tell which this one is.
func (p problem) solve(job *work.Job, opts Options) (solution, error) {
	if dense.IsSymmetric(p.a) {
		return p.solveSymmetric(job, opts)
	}
	mark := job.Mark()
	b := p.balance(job, !opts.NoBalance)
	if !b.risky {
		return b.solve(job, opts)
	}
	asked := opts
	opts.Right = opts.Right || !opts.Left // the check needs vectors
	if s, err := b.solve(job, opts); err == nil && p.confirm(job, s) {
		s.keepVectors(asked)
		return s, nil
	}
	job.Release(mark)
	return p.balance(job, false).solve(job, asked)
}

// solve takes the balanced matrix to Schur form, and finds its eigenvectors there.
func (b balanced) solve(job *work.Job, opts Options) (solution, error) {
	n := b.matrix.Rows
	sub := substitution{Working: qr.Working{T: b.matrix}, balance: b.transform, noise: b.noise}
	if opts.wants(right) || opts.wants(left) {
		sub.Zt = job.Matrix(n, n)
	}
	if err := sub.Triangularize(job); err != nil {
		return solution{}, err
	}
	s, place, err := newSolution(job, sub.Values(work.Scratch[complex128](job, n)), b.exp)
	s.balanced, sub.place = b.scales != nil, place
	for _, sub.side = range sides {
		if err == nil && opts.wants(sub.side) {
			sub.out = job.ResultMatrix(n, n)
			sub.run(job)
			s.vectors[sub.side] = sub.out
		}
	}
	return s, err
}

func (p problem) solveSymmetric(job *work.Job, opts Options) (solution, error) {
	n := p.a.Rows
	w, exp := qr.Working{}, 0
	w.T, exp = p.scaled(job)
	if opts.wants(right) || opts.wants(left) {
		w.Zt = job.Matrix(n, n)
	}
	diagonal, found := job.Buffer(n), work.Scratch[complex128](job, n)
	if err := w.Diagonalize(job, diagonal); err != nil {
		return solution{}, err
	}
	for k, value := range diagonal {
		found[k] = complex(value, 0)
	}
	s, place, err := newSolution(job, found, exp)
	if err != nil || w.Zt.Rows == 0 {
		return s, err
	}
	basis := job.ResultMatrix(n, n)
	for k, j := range place {
		copy(basis.Row(j), w.Zt.Row(k))
		kernel.Normalize(basis.Row(j))
	}
	s.shareVectors(basis, opts)
	return s, nil
}

// shareVectors makes one basis serve for both sides, as it does for a symmetric matrix.
func (d *Decomposition) shareVectors(basis matrix.Dense, opts Options) {
	d.vectors = [2]matrix.Dense{basis, basis}
	d.keepVectors(opts)
}

// keepVectors drops those that were not asked for.
func (d *Decomposition) keepVectors(opts Options) {
	for _, side := range sides {
		if !opts.wants(side) {
			d.vectors[side] = matrix.Dense{}
		}
	}
}

// scaled returns a scratch copy of A/2^exp, of moderate size.
func (p problem) scaled(job *work.Job) (a matrix.Dense, exp int) {
	a, exp = job.Clone(p.a), dense.SafeExponent(p.largest)
	dense.Ldexp(a, -exp)
	return a, exp
}

// newSolution sorts the values. It also returns where each one went.
func newSolution(job *work.Job, found []complex128, exp int) (s solution, place []int, err error) {
	s = solution{scaled: work.Scratch[complex128](job, len(found)), exp: exp}
	s.Values, place, err = sortValues(job, found, exp)
	for k := 0; k < len(place); k += width(found[k]) {
		s.scaled[place[k]] = found[k]
	}
	return s, place, err
}

// value returns value j, real or the first of a pair, for the matrix A/2^exp.
func (s solution) value(j, exp int) complex128 { return ldexp(s.scaled[j], s.exp-exp) }
