// Package gemm multiplies matrices.
//
// B is cut into blocks that fit in the second-level cache, and
// packed so that the kernel reads them in order. A needs no packing: the
// kernel takes six of its rows at a time, in either orientation, and they stay
// in the first-level cache while it crosses the block.
//
// The sum for an entry is cut by its length alone, so its bits do not depend
// on how C is shared among workers.
package gemm

import (
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

const (
	blockDepth   = 256
	blockColumns = 192
	packingRows  = 64 // with fewer rows of A, packing B costs more than it saves
	rowsPerCheck = 6 * 256
)

// An Operand is a matrix or its transpose.
type Operand struct {
	data             []float64
	rows, cols       int
	rowStep, colStep int
}

// N returns A as an operand.
func N(a matrix.Dense) Operand { return Operand{a.Data, a.Rows, a.Cols, a.Stride, 1} }

// T returns Aᵀ as an operand.
func T(a matrix.Dense) Operand { return Operand{a.Data, a.Cols, a.Rows, 1, a.Stride} }

func (o Operand) view(i, j, rows, cols int) Operand {
	return Operand{o.data[i*o.rowStep+j*o.colStep:], rows, cols, o.rowStep, o.colStep}
}

// Mul sets C = A·B. C must not overlap A or B.
func Mul(job *work.Job, c matrix.Dense, a, b Operand) {
	if a.cols == 0 {
		c.SetZero()
	}
	product{c: c, a: a, b: b, alpha: 1}.run(job)
}

// MulAdd adds alpha·A·B to C, which must not overlap A or B.
func MulAdd(job *work.Job, c matrix.Dense, alpha float64, a, b Operand) {
	product{c: c, a: a, b: b, alpha: alpha, add: true}.run(job)
}

// New returns A·B in scratch memory.
func New(job *work.Job, a, b Operand) matrix.Dense {
	c := job.BufferMatrix(a.rows, b.cols)
	Mul(job, c, a, b)
	return c
}

// MulLeft sets X = Q·X, for a square Q. It goes by strips of columns, so it needs little memory.
func MulLeft(job *work.Job, q, x matrix.Dense) {
	const strip = 256
	if x.Cols > strip {
		job.Ranges(x.Cols, evenPiece(x.Cols, strip, 32), func(job *work.Job, lo, hi int) { MulLeft(job, q, x.View(0, lo, x.Rows, hi-lo)) })
		return
	}
	defer job.Release(job.Mark())
	x.Copy(New(job, N(q), N(x)))
}

// Gram sets C = A·Aᵀ. It finds the lower part by blocks of columns, and mirrors that.
func Gram(job *work.Job, c, a matrix.Dense) {
	if a.Rows <= 96 {
		Mul(job, c, N(a), T(a))
		return
	}
	job.Ranges(a.Rows, min(128, max(32, a.Rows/8&^31)), func(job *work.Job, lo, hi int) {
		below := a.Rows - lo
		Mul(job, c.View(lo, lo, below, hi-lo), N(a.View(lo, 0, below, a.Cols)), T(a.View(lo, 0, hi-lo, a.Cols)))
		c.View(lo, hi, hi-lo, a.Rows-hi).CopyTransposed(c.View(hi, lo, a.Rows-hi, hi-lo))
	})
}

type product struct {
	c     matrix.Dense
	a, b  Operand
	alpha float64
	add   bool
}

func (p product) run(job *work.Job) {
	switch size := float64(p.c.Rows) * float64(p.c.Cols) * float64(p.a.cols); {
	case size == 0:
	case job.Shares(size):
		p.share(job)
	default:
		p.blocks(job)
	}
}

// share prefers to cut C by columns, because then no part of B is packed twice.
func (p product) share(job *work.Job) {
	m, n, k, width := p.c.Rows, p.c.Cols, p.a.cols, kernel.PanelWidth()
	piece := func(length, unit int) int { return roundUp(ceilDiv(length, job.Workers()), unit) }
	if cols := piece(n, width); n > m || n >= 4*width*job.Workers() {
		job.Ranges(n, cols, func(job *work.Job, lo, hi int) {
			product{p.c.View(0, lo, m, hi-lo), p.a, p.b.view(0, lo, k, hi-lo), p.alpha, p.add}.blocks(job)
		})
		return
	}
	job.Ranges(m, piece(m, 2), func(job *work.Job, lo, hi int) {
		product{p.c.View(lo, 0, hi-lo, n), p.a.view(lo, 0, hi-lo, k), p.b, p.alpha, p.add}.blocks(job)
	})
}

func (p product) blocks(job *work.Job) {
	m, n, k, width := p.c.Rows, p.c.Cols, p.a.cols, kernel.PanelWidth()
	depth := evenPiece(k, blockDepth, 1)
	cols := evenPiece(n, blockColumns*blockDepth/max(depth, blockDepth/4), width)
	var packed []float64
	if p.b.colStep != 1 || m > packingRows && p.b.rowStep > 2*width {
		defer job.Release(job.Mark())
		packed = job.Buffer(depth * cols)
	}
	block := kernel.Product{Alpha: p.alpha, ARow: p.a.rowStep, ACol: p.a.colStep, CRow: p.c.Stride}
	for j := 0; j < n; j += cols {
		for l := 0; l < k; l += depth {
			block.Cols, block.Depth, block.Add = min(cols, n-j), min(depth, k-l), p.add || l > 0
			b := p.b.view(l, j, block.Depth, block.Cols)
			if packed == nil {
				block.B, block.BRow, block.BPanel = b.data, b.rowStep, width
			} else {
				pack(packed, b, width)
				block.B, block.BRow, block.BPanel = packed, width, width*b.rows
			}
			for i := 0; i < m && job.Err() == nil; i += rowsPerCheck {
				block.Rows = min(rowsPerCheck, m-i)
				block.A, block.C = p.a.data[i*p.a.rowStep+l*p.a.colStep:], p.c.Data[i*p.c.Stride+j:]
				block.Run()
			}
		}
	}
}

// pack copies B into panels of the given width, each stored row after row.
func pack(packed []float64, b Operand, width int) {
	for j := 0; j < b.cols; j += width {
		panel, cols := packed[j*b.rows:], min(width, b.cols-j)
		if b.colStep == 1 {
			kernel.CopyBlock(b.rows, cols, panel, width, b.data[j:], b.rowStep)
		} else {
			kernel.Transpose(cols, b.rows, panel, width, b.data[j*b.colStep:], b.colStep)
		}
	}
}

// evenPiece returns a multiple of unit that cuts n into nearly equal pieces of about limit or less.
func evenPiece(n, limit, unit int) int {
	if n > limit {
		n = ceilDiv(n, ceilDiv(n, limit))
	}
	return roundUp(n, unit)
}

func ceilDiv(n, d int) int    { return (n + d - 1) / d }
func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }
