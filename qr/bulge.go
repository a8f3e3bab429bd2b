package qr

import (
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A bulge is one pair of shifts on its way through rows lo to hi−1. It keeps
// its reflectors, so that distant parts of T and Z can have them later, many
// at a time.
type bulge struct {
	shifts shiftPair
	lo, hi int
	steps  []kernel.Reflector // step k is at k−lo, and acts on rows k to k+2
}

func newBulge(job *work.Job, shifts shiftPair, lo, hi int) bulge {
	return bulge{shifts, lo, hi, work.Scratch[kernel.Reflector](job, hi-lo-1)}
}

// lastStep writes out the last reflector of a chase, which is of order 2.
func lastStep(r *kernel.Reflector) kernel.Small {
	v, tau, tauV := r[0], r[2], r[3]
	return kernel.Small{{1 - tau, -tauV}, {-tauV, 1 - tauV*v}}
}

// replay applies steps first to end−1 from the left to a strip of columns,
// whose row 0 stands for row origin.
func (b *bulge) replay(strip matrix.Dense, origin, first, end int) {
	last := b.hi - 2
	if full := min(end, last); first < full {
		kernel.ReflectChain(from(&strip, first-origin, 0), strip.Stride, strip.Cols, b.steps[first-b.lo:full-b.lo])
	}
	if first <= last && last < end {
		q := lastStep(&b.steps[last-b.lo])
		kernel.MixRows(from(&strip, last-origin, 0), strip.Stride, strip.Cols, 2, &q)
	}
}
