package eig

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// A Spectrum is all the eigenvalues of a matrix, with the Hessenberg form from
// which [Spectrum.Vectors] gets any one eigenvector in O(n²) flops. It is safe
// for concurrent use.
type Spectrum struct {
	problem
	solution solution
	inverter inverter
	risky    bool
}

// NewSpectrum finds the eigenvalues of a. It keeps a copy of a, and ignores opts.Workspace.
func NewSpectrum(ctx context.Context, a matrix.Dense, opts Options) (*Spectrum, error) {
	largest, err := dense.InspectSquare(a)
	if err != nil {
		return nil, err
	}
	opts.Workspace = new(Workspace) // the Spectrum's own, so that all of the job's memory lives on
	job, err := opts.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer job.End()

	s := &Spectrum{problem: problem{a: a.Clone(), largest: largest}}
	if err := cmp.Or(s.analyze(job, opts), job.Err()); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Spectrum) analyze(job *work.Job, opts Options) (err error) {
	n, symmetric := s.a.Rows, dense.IsSymmetric(s.a)
	b := s.balance(job, !opts.NoBalance && !symmetric)
	if symmetric || b.risky { // then the values take more than QR on this Hessenberg form
		if s.solution, err = s.solve(job, Options{}); b.risky && !s.solution.balanced {
			b = s.balance(job, false)
		}
		s.inverter, s.risky = newInverter(job, b), b.risky
		s.inverter.symmetric = symmetric
		return err
	}
	s.inverter = newInverter(job, b)
	schur := qr.Working{T: job.Matrix(n, n)}
	s.inverter.reduced.CopyH(schur.T)
	if err := schur.Converge(job); err != nil {
		return err
	}
	s.solution, _, err = newSolution(job, schur.Values(work.Scratch[complex128](job, n)), b.exp)
	return err
}

// Values returns a copy of the eigenvalues, in the order of [Decomposition.Values].
func (s *Spectrum) Values() []complex128 { return slices.Clone(s.solution.Values) }

// Vectors finds the eigenvectors that opts asks for, by inverse iteration, for
// the values at the chosen indices. The result lists each of those values once,
// in the usual order, and with its conjugate if it is complex.
func (s *Spectrum) Vectors(ctx context.Context, chosen []int, opts Options) (Decomposition, error) {
	heads, err := s.heads(chosen)
	if err != nil {
		return Decomposition{}, err
	}
	job, err := opts.begin(ctx)
	if err != nil {
		return Decomposition{}, err
	}
	defer job.End()

	part, ok := s.iterate(job, heads, opts)
	if !ok { // a tight cluster can defeat inverse iteration
		if part, err = s.viaSchur(job, heads, opts); err != nil {
			return Decomposition{}, err
		}
	}
	if s.risky && !s.confirm(job, part) && job.Err() == nil {
		return Decomposition{}, fmt.Errorf("%w: a vector of the balanced matrix does not fit the original; set NoBalance", matrix.ErrIllConditioned)
	}
	return part.complete(job, opts)
}

// heads returns, in order, the index of each chosen real value and of the first of each chosen pair.
func (s *Spectrum) heads(chosen []int) ([]int, error) {
	values, heads := s.solution.Values, slices.Clone(chosen)
	for i, j := range chosen {
		if j < 0 || j >= len(values) {
			return nil, fmt.Errorf("%w: eigenvalue %d was chosen, but there are %d, counted from 0", matrix.ErrRange, j, len(values))
		}
		if imag(values[j]) < 0 {
			heads[i]--
		}
	}
	slices.Sort(heads)
	return slices.Compact(heads), nil
}

func (s *Spectrum) iterate(job *work.Job, heads []int, opts Options) (part solution, ok bool) {
	part = s.solution.extract(job, heads)
	values := s.solution.valuesAt(heads, s.inverter.exp)
	room := func() matrix.Dense { return job.ResultMatrix(len(part.Values), len(s.solution.Values)) }
	if s.inverter.symmetric {
		basis := room()
		part.shareVectors(basis, opts)
		return part, s.inverter.vectors(job, right, values, basis) == independent
	}
	grades := [2]grade{independent, independent}
	for _, side := range sides {
		if opts.wants(side) {
			part.vectors[side] = room()
		}
	}
	find := func(job *work.Job, i int) {
		if opts.wants(sides[i]) {
			grades[i] = s.inverter.vectors(job, sides[i], values, part.vectors[sides[i]])
		}
	}
	if opts.wants(left) && opts.wants(right) && job.Workers() == 2 { // then neither worker waits for the other
		job.InOrderIfObserved(2, find)
	} else {
		find(job, 0)
		find(job, 1)
	}
	return part, slices.Min(grades[:]) == independent
}

// viaSchur repeats the whole iteration with its vectors, and so gets the same values again.
func (s *Spectrum) viaSchur(job *work.Job, heads []int, opts Options) (whole solution, err error) {
	if s.inverter.symmetric {
		whole, err = s.solveSymmetric(job, opts)
	} else {
		whole, err = s.balance(job, s.inverter.scales != nil).solve(job, opts)
	}
	if err != nil {
		return solution{}, err
	}
	return whole.extract(job, heads), nil
}

// extract returns the part of a solution that belongs to the given values.
func (s solution) extract(job *work.Job, heads []int) solution {
	var rows []int
	for _, j := range heads {
		for part := range width(s.Values[j]) {
			rows = append(rows, j+part)
		}
	}

	part := solution{exp: s.exp}
	for _, j := range rows {
		part.Values, part.scaled = append(part.Values, s.Values[j]), append(part.scaled, s.scaled[j])
	}
	for side, all := range s.vectors {
		if all.Rows > 0 {
			part.vectors[side] = job.ResultMatrix(len(rows), all.Cols)
			for i, j := range rows {
				copy(part.vectors[side].Row(i), all.Row(j))
			}
		}
	}
	return part
}
