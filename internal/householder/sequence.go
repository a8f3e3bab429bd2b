package householder

import (
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Sequence is Q = H₀H₁…, stored in the zeros that the reflectors made. The
// vector of Hₖ is k zeros, a one, and then the entries of Vectors below (k, k),
// or to its right if InRows is set.
type Sequence struct {
	Vectors matrix.Dense
	Tau     []float64
	InRows  bool
}

// MulRight sets X = X·Q.
func (s Sequence) MulRight(job *work.Job, x matrix.Dense) {
	blocked := s.blockedPart(job, x)
	for k := 0; k < blocked; k += job.Panel {
		s.MulRightBlock(job, x, k, k+job.Panel)
	}
	for k := blocked; k < len(s.Tau); k++ {
		s.applyOne(job, x, k)
	}
}

// MulRightTransposed sets X = X·Qᵀ, which applies Q to each row of X.
func (s Sequence) MulRightTransposed(job *work.Job, x matrix.Dense) {
	s.backwards(job, x, func(int) int { return 0 })
}

// FormTransposed is [Sequence.MulRightTransposed] for an X that holds the
// first rows of the identity. It skips the rows that Hₖ cannot reach.
func (s Sequence) FormTransposed(job *work.Job, x matrix.Dense) {
	s.backwards(job, x, func(k int) int { return min(k, x.Rows) })
}

func (s Sequence) backwards(job *work.Job, x matrix.Dense, firstRow func(k int) int) {
	reached := func(k int) matrix.Dense { return x.View(firstRow(k), 0, x.Rows-firstRow(k), x.Cols) }
	blocked := s.blockedPart(job, x)
	for k := len(s.Tau) - 1; k >= blocked; k-- {
		s.applyOne(job, reached(k), k)
	}
	for k := blocked - job.Panel; k >= 0; k -= job.Panel {
		s.applyBlock(job, reached(k), k, k+job.Panel, true)
	}
}

// blockedPart returns how many of the leading reflectors repay the making of
// blocks: that costs as much as applying them to Panel rows.
func (s Sequence) blockedPart(job *work.Job, x matrix.Dense) int {
	long := min(len(s.Tau), x.Cols-job.BlockedOrder/2)
	if x.Rows < job.Panel || long < job.Panel {
		return 0
	}
	return long - long%job.Panel
}

func (s Sequence) applyOne(job *work.Job, x matrix.Dense, k int) {
	if s.Tau[k] == 0 || x.Rows == 0 {
		return
	}
	mark := job.Mark()
	v := job.Buffer(x.Cols - k)
	if s.InRows {
		copy(v, s.Vectors.Row(k)[k:])
	} else {
		for i := range v {
			v[i] = s.Vectors.At(k+i, k)
		}
	}
	v[0] = 1
	kernel.ReflectRight(x.Data[k:], x.Stride, x.Rows, v, s.Tau[k])
	job.Release(mark)
}

// MulRightBlock multiplies X by reflectors first to end−1, all at once.
func (s Sequence) MulRightBlock(job *work.Job, x matrix.Dense, first, end int) {
	s.applyBlock(job, x, first, end, false)
}

func (s Sequence) applyBlock(job *work.Job, x matrix.Dense, first, end int, transposed bool) {
	count, length := end-first, x.Cols-first
	if kernel.MaxAbs(s.Tau[first:end]) == 0 || job.Err() != nil {
		return
	}
	defer job.Release(job.Mark())
	b, overlaps := Block{job.BufferMatrix(count, length), job.BufferMatrix(count, length)}, job.Buffer(count)
	if s.InRows {
		b.V.Copy(s.Vectors.View(first, first, count, length))
	} else {
		b.V.CopyTransposed(s.Vectors.View(first, first, length, count))
	}
	for k := range count {
		clear(b.V.Row(k)[:k])
		b.V.Set(k, k, 1)
		b.Extend(k, s.Tau[first+k], overlaps)
	}
	if transposed {
		b = b.Transposed()
	}
	b.MulRight(job, x.View(0, first, x.Rows, length))
}
