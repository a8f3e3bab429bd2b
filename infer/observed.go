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
	storage  // with zeros in the gaps
	n, exp   int
	largest  float64 // modulus of an entry
	nonzeros float64 // entries
	sampling sampling
	gaps     []int     // where the diagonal is missing
	holes    []hole    // the few other missing entries, if they are to be filled
	fill     []float64 // the diagonal there
}

// storage is what differs between dense and sparse matrices.
type storage interface {
	krylov.Operator
	At(i, j int) float64
	// survey returns the largest modulus, or NaN if any entry is not finite, and counts the nonzero entries.
	survey(job *work.Job) (largest, nonzeros float64)
	// row returns the stored entries of row i.
	row(i int) row
	// changed says that entries of a copy have been written through row.
	changed()
	// clone returns a copy, whose rows may be written.
	clone() storage
	// multiplyNoise serves the products, leaving out the diagonal.
	multiplyNoise(job *work.Job, z *noise, products []noiseProduct)
}

// A row is the stored entries of one row of M.
type row struct {
	index   int
	columns []int32 // nil if all are stored
	values  []float64
}

func (r row) column(k int) int {
	if r.columns == nil {
		return k
	}
	return int(r.columns[k])
}

func newStorage(a matrix.Operator) (storage, error) {
	op, err := krylov.Adapt(a)
	if err != nil {
		return nil, err
	}
	switch op := op.(type) {
	case *krylov.Dense:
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
	o := &observed{storage: s, sampling: sampling{rate: 1}}
	o.n, _ = s.Dims()
	if err := opts.check(o.n); err != nil {
		return nil, err
	}
	o.largest, o.nonzeros = s.survey(job)
	if _, isDense := s.(denseStorage); isDense && math.IsNaN(o.largest) {
		if list, few := o.fewObservations(job); few {
			opts.UnstoredMissing = true
			return observe(job, list, opts)
		}
	}
	if math.IsNaN(o.largest) || opts.UnstoredMissing || opts.SamplingRate > 0 {
		if err := o.findMissing(opts); err != nil {
			return nil, err
		}
	} else if opts.Diagonal == DiagonalMissing || o.lacksSelfLoops(opts) {
		o.gaps = indices(o.n)
	}
	o.fill = make([]float64, len(o.gaps))

	copied := math.IsNaN(o.largest) || slices.ContainsFunc(o.gaps, func(i int) bool { return s.At(i, i) != 0 })
	if copied {
		o.storage = o.clone()
		o.eachRow(job, o.blankMissing)
		o.largest, o.nonzeros = o.survey(job)
	}
	if o.exp = dense.SafeExponent(o.largest); o.exp != 0 || o.sampling.rate < 1 {
		if !copied {
			o.storage = o.clone()
		}
		o.eachRow(job, o.rescale)
		o.largest = math.Ldexp(o.largest, -o.exp) / o.sampling.rate
	}
	return o, job.Err()
}

// eachRow runs task on every row, in parallel.
func (o *observed) eachRow(job *work.Job, task func(row)) {
	job.Ranges(o.n, 1+int(job.ParallelWork)/8/o.RowCost(), func(_ *work.Job, lo, hi int) {
		for i := lo; i < hi; i++ {
			task(o.row(i))
		}
	})
}

func (o *observed) rescale(r row) {
	kernel.Ldexp(r.values, -o.exp, r.values)
	kernel.Scale(r.values, 1/o.sampling.rate, r.values)
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Multiply implements [krylov.Operator].
func (o *observed) Multiply(job *work.Job, direct, transposed krylov.Request) {
	o.storage.Multiply(job, direct, transposed)
	for _, r := range [...]krylov.Request{direct, transposed} {
		for v := range r.In.Rows {
			in, out := r.In.Row(v), r.Out.Row(v)
			job.Ranges(len(o.gaps), 1<<15, func(_ *work.Job, lo, hi int) {
				for k, i := range o.gaps[lo:hi] {
					out[i] += o.fill[lo+k] * in[i]
				}
			})
		}
	}
}

// operator returns M for a Krylov solver.
func (o *observed) operator() *krylov.Scaled { return &krylov.Scaled{Operator: o} }
