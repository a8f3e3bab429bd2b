package hessenberg

import (
	"math"

	"github.com/eigenci/eigenci/internal/householder"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Packed is a reduction that occupies the matrix it came from. It is how the
// other solvers of this module use the package; programs use [Reduce].
//
//	h h h h h     H is on and above the subdiagonal.
//	h h h h h     Below it, column k holds the vector of reflector k,
//	v h h h h     without its leading one.
//	v v h h h
//	v v v h h
type Packed struct {
	a      matrix.Dense
	tau    []float64 // by column
	lo, hi int       // only columns lo to hi−3 needed a reflector, and it ends above row hi
}

// InPlace reduces a, whose entries must be of moderate size. tau has room for
// one number a row. Columns beyond the square are multiplied by Qᵀ.
func InPlace(job *work.Job, a matrix.Dense, tau []float64) Packed {
	p := Packed{a: a, tau: tau}
	p.lo, p.hi = unreducedRange(a)
	k := p.lo
	for ; p.hi-k > job.BlockedOrder && job.Err() == nil; k += job.Panel {
		job.Report("Hessenberg reduction", k, a.Rows)
		if job.Observed() {
			p.observe(job, k)
		}
		p.reducePanel(job, k)
	}
	if job.Err() == nil {
		p.reduceColumns(job, k)
	}
	return p
}

// observe reports what is still below the subdiagonal, from column k on.
func (p Packed) observe(job *work.Job, k int) {
	norm := 0.0
	for i := k + 2; i < p.hi; i++ {
		norm = math.Hypot(norm, kernel.Norm(p.a.Row(i)[k:i-1]))
	}
	job.Observe("Hessenberg", k, p.hi-2-k, norm)
}

// unreducedRange leaves out the leading columns that are reduced already, and
// a trailing Hessenberg block that has only zeros to its left.
func unreducedRange(a matrix.Dense) (lo, hi int) {
	n := a.Rows
	lo, hi = n, 0
	for i := n - 1; i >= 2 && lo > 0; i-- {
		if left := a.Row(i)[:min(lo, i-1)]; kernel.MaxAbs(left) != 0 {
			for lo = 0; left[lo] == 0; {
				lo++
			}
			hi = max(hi, i+1)
		}
	}
	if hi == 0 {
		return 0, 0
	}
	for hi < n && a.At(hi, hi-1) != 0 {
		hi++
	}
	return lo, hi
}

// CopyH writes H to dst, which must be zero.
func (p Packed) CopyH(dst matrix.Dense) {
	for i := range p.a.Rows {
		first := max(0, i-1)
		copy(dst.Row(i)[first:], p.a.Row(i)[first:])
	}
}

// Unpack clears the reflectors, so that the matrix holds just H, and Q is lost.
func (p Packed) Unpack() {
	for i := p.lo + 2; i < p.hi; i++ {
		clear(p.a.Data[i*p.a.Stride:][:i-1])
	}
}

// reflectors returns Q, which differs from the identity only in the order
// coordinates from first on.
func (p Packed) reflectors() (q householder.Sequence, first, order int) {
	if p.hi == 0 {
		return householder.Sequence{}, 0, 0
	}
	first, order = p.lo+1, p.hi-p.lo-1
	return householder.Sequence{Vectors: p.a.View(first, p.lo, order, order-1), Tau: p.tau[p.lo : p.hi-2]}, first, order
}

// FormQTransposed writes Qᵀ to dst, which must be zero off its diagonal.
func (p Packed) FormQTransposed(job *work.Job, dst matrix.Dense) {
	for i := range dst.Rows {
		dst.Data[i*dst.Stride+i] = 1
	}
	q, first, order := p.reflectors()
	q.FormTransposed(job, dst.View(first, first, order, order))
}

// ApplyQToRows replaces each row xᵀ of X by (Q·x)ᵀ.
func (p Packed) ApplyQToRows(job *work.Job, x matrix.Dense) {
	q, first, order := p.reflectors()
	q.MulRightTransposed(job, x.View(0, first, x.Rows, order))
}

func (p Packed) applyQTransposeToRows(job *work.Job, x matrix.Dense) {
	q, first, order := p.reflectors()
	q.MulRight(job, x.View(0, first, x.Rows, order))
}
