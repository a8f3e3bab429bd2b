package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

func (s *isa) copyBlock() {
	dst, src, cols := s.baseArg("dst"), s.baseArg("src"), s.intArg("cols")
	dstStride, srcStride := s.strideArg("dstStride"), s.strideArg("srcStride")
	s.repeat(s.intArg("rows"), func() {
		s.along(cols, s.tileVectors(), func(c cursor) { s.store(s.load(c.in(src), c.mask), c.in(dst), c.mask) })
		s.ADDQ(dstStride, dst)
		s.ADDQ(srcStride, src)
	})
}

// transpose covers the matrix by squares of one vector a side. It needs at
// least one square: the last of each row and column overlaps its neighbour.
func (s *isa) transpose() {
	dstStride, srcStride := s.strideArg("dstStride"), s.strideArg("srcStride")
	corner := func(name string, row, stride, col gp) gp {
		p := s.copyOf(row)
		s.IMULQ(stride, p)
		s.ADDQ(s.baseArg(name), p)
		return s.address(Mem{Base: p, Index: col, Scale: 8})
	}
	s.overlappingSteps("rows", func(i gp) {
		s.overlappingSteps("cols", func(j gp) {
			src, square := corner("src", i, srcStride, j), make([]vec, s.lanes)
			for k := range square {
				square[k] = s.load(entry(src, 0), nil)
				s.ADDQ(srcStride, src)
			}
			dst := corner("dst", j, dstStride, i)
			for _, column := range s.transposeSquare(square) {
				s.store(column, entry(dst, 0), nil)
				s.ADDQ(dstStride, dst)
			}
		})
	})
}

// transposePairs is for a matrix with two rows or two columns, and an even
// length. Each step turns over a 2×2 block.
func (s *isa) transposePairs() {
	dst, src, dstStride, srcStride := s.baseArg("dst"), s.baseArg("src"), s.strideArg("dstStride"), s.strideArg("srcStride")
	walk := func(length string, across, down, downStride gp) {
		s.countDown(s.intArg(length), 2, func() {
			x, y, even := s.XMM(), s.XMM(), s.XMM()
			s.VMOVUPD(Mem{Base: src}, x)
			s.VMOVUPD(Mem{Base: src, Index: srcStride, Scale: 1}, y)
			s.VUNPCKLPD(y, x, even)
			s.VUNPCKHPD(y, x, y)
			s.VMOVUPD(even, Mem{Base: dst})
			s.VMOVUPD(y, Mem{Base: dst, Index: dstStride, Scale: 1})
			s.ADDQ(I8(16), across)
			s.LEAQ(Mem{Base: down, Index: downStride, Scale: 2}, down)
		})
	}
	tall, done := s.label("tall"), s.label("done")
	s.CMPQ(s.arg("rows"), I8(2))
	s.JNE(tall)
	walk("cols", src, dst, dstStride)
	s.JMP(done)
	s.place(tall)
	walk("rows", dst, src, srcStride)
	s.place(done)
}

// overlappingSteps calls body at 0, lanes, 2·lanes, … and last at the named length less lanes.
func (s *isa) overlappingSteps(length string, body func(at gp)) {
	at, last, loop, done := s.GP64(), s.intArg(length), s.label("loop"), s.label("done")
	s.XORQ(at, at)
	s.SUBQ(I8(s.lanes), last)
	s.place(loop)
	body(at)
	s.CMPQ(at, last)
	s.JE(done)
	s.ADDQ(I8(s.lanes), at)
	s.CMPQ(at, last)
	s.CMOVQGT(last, at)
	s.JMP(loop)
	s.place(done)
}

// transposeSquare interleaves single entries of neighbouring rows, and then
// pairs of entries of rows two and four apart.
func (s *isa) transposeSquare(rows []vec) []vec {
	for apart := 1; apart < s.lanes; apart *= 2 {
		next := make([]vec, len(rows))
		for i := range rows {
			if i&apart != 0 {
				continue
			}
			x, y, even, odd := rows[i], rows[i+apart], s.vec(), s.vec()
			switch {
			case apart == 1:
				s.VUNPCKLPD(y, x, even)
				s.VUNPCKHPD(y, x, odd)
			case s.wide():
				s.VSHUFF64X2(U8(0x88), y, x, even)
				s.VSHUFF64X2(U8(0xdd), y, x, odd)
			default:
				s.VPERM2F128(U8(0x20), y, x, even)
				s.VPERM2F128(U8(0x31), y, x, odd)
			}
			next[i], next[i+apart] = even, odd
		}
		rows = next
	}
	return rows
}
