package infer

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// observed is the matrix M as the methods see it: finite, divided by 2^exp to
// be of moderate size, and with any gaps in its diagonal filled.
type observed struct {
	storage // with zeros in the gaps
	n, exp  int
	largest float64   // modulus of an entry
	gaps    []int     // where the diagonal is missing
	fill    []float64 // the diagonal there
}

// storage is what differs between dense and sparse matrices.
type storage interface {
	krylov.Operator
	At(i, j int) float64
	// maxAbs returns NaN if any entry is not finite.
	maxAbs(job *work.Job) float64
	// mapped returns a copy with f applied to each stored entry.
	mapped(f func(i, j int, x float64) float64) storage
	// multiplyNoise serves products with the off-diagonal squares of M − Lᵀ·R.
	multiplyNoise(job *work.Job, fit lowRank, products []noiseProduct)
}

func newStorage(a matrix.Operator) (storage, error) {
	op, err := krylov.Adapt(a)
	if err != nil {
		return nil, err
	}
	switch op := op.(type) {
	case krylov.Dense:
		return denseStorage{op}, matrix.CheckSquare(a)
	case *krylov.Sparse:
		return sparseStorage{op}, matrix.CheckSquare(a)
	}
	return nil, fmt.Errorf("%w: a fit needs the entries, so it takes a matrix.Dense or a *matrix.CSR, not a %T", matrix.ErrShape, a)
}

func observe(job *work.Job, a matrix.Operator, opts Options) (*observed, error) {
	s, err := newStorage(a)
	if err != nil {
		return nil, err
	}
	o := &observed{storage: s}
	o.n, _ = s.Dims()
	if err := opts.check(o.n); err != nil {
		return nil, err
	}
	blank := true
	for i := range o.n {
		if x := s.At(i, i); opts.MissingDiagonal || math.IsNaN(x) {
			o.gaps, blank = append(o.gaps, i), blank && x == 0
		}
	}
	o.fill = make([]float64, len(o.gaps))
	if o.largest = s.maxAbs(job); math.IsNaN(o.largest) || !blank {
		if err := o.clean(); err != nil {
			return nil, err
		}
		o.largest = o.maxAbs(job)
	}
	if o.exp = dense.SafeExponent(o.largest); o.exp != 0 {
		o.storage = o.mapped(func(_, _ int, x float64) float64 { return math.Ldexp(x, -o.exp) })
		o.largest = math.Ldexp(o.largest, -o.exp)
	}
	return o, job.Err()
}

// clean replaces the storage by a copy with zeros in the gaps.
func (o *observed) clean() (err error) {
	o.storage = o.mapped(func(i, j int, x float64) float64 {
		if i == j && o.isGap(i) {
			return 0
		}
		if err == nil && (math.IsNaN(x) || math.IsInf(x, 0)) {
			err = fmt.Errorf("%w: entry (%d, %d) is %v", matrix.ErrNotFinite, i, j, x)
		}
		return x
	})
	return err
}

func (o *observed) isGap(i int) bool {
	_, found := slices.BinarySearch(o.gaps, i)
	return found
}

// Multiply implements [krylov.Operator].
func (o *observed) Multiply(job *work.Job, direct, transposed krylov.Request) {
	o.storage.Multiply(job, direct, transposed)
	for _, r := range [...]krylov.Request{direct, transposed} {
		for v := range r.In.Rows {
			in, out := r.In.Row(v), r.Out.Row(v)
			for k, i := range o.gaps {
				out[i] += o.fill[k] * in[i]
			}
		}
	}
}

// operator returns M for a Krylov solver.
func (o *observed) operator() *krylov.Scaled { return &krylov.Scaled{Operator: o} }

// A lowRank is the matrix Lᵀ·R.
type lowRank struct {
	l, r      matrix.Dense
	symmetric bool
}

func (p lowRank) diagonal() []float64 {
	diagonal, term := make([]float64, p.l.Cols), make([]float64, p.l.Cols)
	for k := range p.l.Rows {
		kernel.Multiply(term, p.l.Row(k), p.r.Row(k))
		kernel.Axpy(diagonal, 1, term)
	}
	return diagonal
}
