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
	defer job.Release(job.Mark())
	for k, v := blocked, job.Buffer(x.Cols); k < len(s.Tau); k++ {
		s.applyOne(&x, 0, k, v[k:])
	}
}

// MulRightTransposed sets X = X·Qᵀ, which applies Q to each row of X.
func (s Sequence) MulRightTransposed(job *work.Job, x matrix.Dense) { s.backwards(job, x, 0) }

// FormTransposed is [Sequence.MulRightTransposed] for an X that holds the
// identity. It skips the rows that each reflector cannot reach.
func (s Sequence) FormTransposed(job *work.Job, x matrix.Dense) { s.backwards(job, x, 1) }

// backwards applies Hₖ to the rows from slope·k on, starting with the last k.
func (s *Sequence) backwards(job *work.Job, x matrix.Dense, slope int) {
	defer job.Release(job.Mark())
	blocked := s.blockedPart(job, x)
	for k, v := len(s.Tau)-1, job.Buffer(x.Cols); k >= blocked; k-- {
		s.applyOne(&x, slope*k, k, v[k:])
	}
	for k := blocked - job.Panel; k >= 0; k -= job.Panel {
		s.applyBlock(job, x.View(slope*k, 0, x.Rows-slope*k, x.Cols), k, k+job.Panel, true)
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

// applyOne multiplies the rows of X from first on by Hₖ, whose vector it gathers in v.
func (s *Sequence) applyOne(x *matrix.Dense, first, k int, v []float64) {
	if s.Tau[k] == 0 || first >= x.Rows {
		return
	}
	if stored := s.Vectors.Data[k*s.Vectors.Stride+k:]; s.InRows {
		copy(v, stored)
	} else {
		for i := range v {
			v[i] = stored[i*s.Vectors.Stride]
		}
	}
	v[0] = 1
	kernel.ReflectRight(x.Data[first*x.Stride+k:], x.Stride, x.Rows-first, v, s.Tau[k])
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
