package main

import (
	. "github.com/mmcloughlin/avo/operand" //lint:ignore ST1001 operands read as assembly without a prefix
)

// dots keeps a sum for each of a few rows of A with each of up to four rows of X.
func (s *isa) dots() {
	c := s.baseArg("c")
	s.cases(s.arg("count"), 1, 4, func(count int) {
		s.rowGroups(s.baseArg("a"), s.strideArg("aStride"), s.intArg("rows"), s.choose(2, 4), func(rows []gp) {
			xs := s.rowPointers(s.baseArg("x"), s.strideArg("xStride"), count)
			sums := s.zeros(count * len(rows))
			s.along(s.intArg("n"), 1, func(at cursor) {
				as := s.loadRows(rows, at)
				for j, x := range xs {
					xj := s.load(at.in(x), at.mask)
					for i, a := range as {
						s.VFMADD231PD(a, xj, sums[j*len(rows)+i])
					}
				}
			})
			for j, out := range s.rowPointers(c, s.strideArg("cStride"), count) {
				for i := range rows {
					s.VMOVSD(s.sum(sums[j*len(rows)+i]), entry(out, i))
				}
			}
			s.ADDQ(I32(8*len(rows)), c)
		})
	})
}

// sparseLookahead is how many entries early a row of x is asked for. It may lie
// anywhere in memory, and the end of each row of A is a branch that cannot be foreseen.
const sparseLookahead = 48

func (s *isa) sparseRows() {
	y, start, x := s.baseArg("y"), s.baseArg("start"), s.baseArg("x")
	columns, values, last, rows := s.baseArg("columns"), s.baseArg("values"), s.lenArg("columns"), s.lenArg("start")
	k, end := s.GP64(), s.GP64()
	s.DECQ(last)
	s.DECQ(rows)
	s.MOVQ(entry(start, 0), k)
	s.cases(s.arg("width"), 1, 4, func(width int) {
		if width == 3 {
			return
		}
		rowOfX := func(at gp) Mem {
			j := s.GP64()
			s.MOVLQZX(Mem{Base: columns, Index: at, Scale: 4}, j)
			if width > 1 {
				s.SHLQ(U8(width/2), j)
			}
			return Mem{Base: x, Index: j, Scale: 8}
		}
		s.repeat(rows, func() {
			sum, value, loop, done := s.YMM(), s.YMM(), s.label("loop"), s.label("done")
			s.VXORPD(sum, sum, sum)
			s.MOVQ(entry(start, 1), end)
			s.CMPQ(k, end)
			s.JGE(done)
			s.place(loop)
			ahead := s.address(Mem{Base: k, Disp: sparseLookahead})
			s.CMPQ(ahead, last)
			s.CMOVQGT(last, ahead)
			s.PREFETCHT0(rowOfX(ahead))
			s.VBROADCASTSD(Mem{Base: values, Index: k, Scale: 8}, value)
			switch width {
			case 1:
				s.VFMADD231SD(rowOfX(k), value.AsX(), sum.AsX())
			case 2:
				s.VFMADD231PD(rowOfX(k), value.AsX(), sum.AsX())
			default:
				s.VFMADD231PD(rowOfX(k), value, sum)
			}
			s.INCQ(k)
			s.CMPQ(k, end)
			s.JL(loop)
			s.place(done)
			switch width {
			case 1:
				s.VMOVSD(sum.AsX(), entry(y, 0))
			case 2:
				s.VMOVUPD(sum.AsX(), entry(y, 0))
			default:
				s.VMOVUPD(sum, entry(y, 0))
			}
			s.ADDQ(I8(8*width), y)
			s.ADDQ(I8(8), start)
		})
	})
}
