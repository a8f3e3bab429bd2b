package svd

import (
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/householder"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// qrFactors is A·P = Q·R, for a tall A whose columns are held as rows. Each
// row has its column of R up to the diagonal, and a reflector after it.
type qrFactors struct {
	q      householder.Sequence
	origin []int     // column k of A·P is column origin[k] of A
	norms  []float64 // of what is left of each column
}

// pivotShare is how long a pivot column must be, beside the longest that is left.
//
// Always to take the longest, each reflector must reach every column before the
// next is chosen, which rules out matrix products. So a panel takes its pivots
// from the few columns that were longest when it began. The others can only
// have shrunk since, and the panel ends when its best is short beside them.
const pivotShare = 0.25

func pivotedQR(job *work.Job, columns matrix.Dense) qrFactors {
	n := columns.Rows
	f := qrFactors{
		q:      householder.Sequence{Vectors: columns, Tau: job.Buffer(n), InRows: true},
		origin: dense.Indices(job, n),
		norms:  job.Buffer(n),
	}
	k := 0
	for n-k > 2*job.Panel && job.Err() == nil {
		job.Report("pivoted QR", k, n)
		k = f.factorPanel(job, k)
	}
	if job.Err() == nil {
		f.factor(job, k, n, 0)
	}
	return f
}

// factor is Householder QR with column pivoting (Golub and Van Loan, §5.4.2)
// on columns first to end−1. It stops early if no column has a norm of least,
// and returns the first one that it did not reduce.
func (f qrFactors) factor(job *work.Job, first, end int, least float64) int {
	a := f.q.Vectors
	for k := first; k < end; k++ {
		f.measure(k, k, end)
		if f.bringLongest(k, end); f.norms[k] < least && k > first {
			return k
		}
		v := a.Row(k)[k:]
		beta, tau := householder.Make(v)
		if f.q.Tau[k] = tau; tau != 0 && k+1 < end {
			kernel.ReflectRight(a.Data[(k+1)*a.Stride+k:], a.Stride, end-k-1, v, tau)
		}
		v[0] = beta
	}
	return end
}

// measure finds the norms of columns first to end−1, from entry k on.
func (f qrFactors) measure(k, first, end int) {
	for i := first; i < end; i++ {
		f.norms[i] = kernel.Norm(f.q.Vectors.Row(i)[k:])
	}
}

// bringLongest swaps the longest of columns k to end−1 into place k.
func (f qrFactors) bringLongest(k, end int) {
	best := k
	for i := k + 1; i < end; i++ {
		if f.norms[i] > f.norms[best] {
			best = i
		}
	}
	if best != k {
		dense.SwapRows(f.q.Vectors, k, best)
		f.origin[k], f.origin[best] = f.origin[best], f.origin[k]
		f.norms[k], f.norms[best] = f.norms[best], f.norms[k]
	}
}

// factorPanel reduces some columns from first on, and returns the next.
func (f qrFactors) factorPanel(job *work.Job, first int) int {
	a, end := f.q.Vectors, first+job.Panel
	job.Ranges(a.Rows-first, 64, func(_ *work.Job, lo, hi int) { f.measure(first, first+lo, first+hi) })
	for k := first; k < end; k++ {
		f.bringLongest(k, a.Rows)
	}
	next := f.factor(job, first, end, pivotShare*kernel.MaxAbs(f.norms[end:]))
	f.q.MulRightBlock(job, dense.Rows(a, end, a.Rows), first, next)
	return next
}

// r returns a copy of R.
func (f qrFactors) r(job *work.Job) matrix.Dense {
	n := f.q.Vectors.Rows
	r := job.Transposed(f.q.Vectors.View(0, 0, n, n))
	for i := range n {
		clear(r.Row(i)[:i])
	}
	return r
}
