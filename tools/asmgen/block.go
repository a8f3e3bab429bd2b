package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

// dots keeps a sum for each of a few rows of A with each of up to four rows of X.
func (s *isa) dots() {
	c := s.baseArg("c")
	s.cases(s.arg("count"), 1, 4, func(count int) {
		group := 4
		if count > 2 {
			group = s.choose(2, 4)
		}
		s.rowGroups(s.baseArg("a"), s.strideArg("aStride"), s.intArg("rows"), group, func(rows []gp) {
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

// twoWays uses each vector of A four times while it is in a register.
func (s *isa) twoWays() {
	done := s.GP64() // bytes of y and w
	s.XORQ(done, done)
	pair := func(name, stride string) []gp { return s.rowPointers(s.baseArg(name), s.strideArg(stride), 2) }
	s.rowGroups(s.baseArg("a"), s.strideArg("aStride"), s.intArg("rows"), s.choose(2, 4), func(rows []gp) {
		var weights []vec
		for _, w := range pair("w", "wStride") {
			for i := range rows {
				weights = append(weights, s.broadcast(entry(w, i).Idx(done, 1)))
			}
		}
		xs, zs, sums := pair("x", "xStride"), pair("z", "zStride"), s.zeros(len(weights))
		s.along(s.intArg("n"), 1, func(at cursor) {
			as := s.loadRows(rows, at)
			for j := range 2 {
				x, z := s.load(at.in(xs[j]), at.mask), s.load(at.in(zs[j]), at.mask)
				for i, a := range as {
					s.VFMADD231PD(a, x, sums[j*len(rows)+i])
					s.VFMADD231PD(a, weights[j*len(rows)+i], z)
				}
				s.store(z, at.in(zs[j]), at.mask)
			}
		})
		for j, y := range pair("y", "yStride") {
			for i := range rows {
				s.VMOVSD(s.sum(sums[j*len(rows)+i]), entry(y, i).Idx(done, 1))
			}
		}
		s.ADDQ(I8(8*len(rows)), done)
	})
}

const (
	// streamAhead is how many entries early the matrix itself is asked for.
	streamAhead = 256
	// scatterAhead is the same for rows of X, if it has more than cachedWords.
	scatterAhead, cachedWords = 96, 1 << 19
)

// A sparseBody emits the work for one row. It calls entries to loop over the
// row's entries k, with the matching row of X.
type sparseBody func(width int, entries func(body func(k gp, x Mem)))

// eachEntry walks the rows of a sparse matrix, for each width that X may have.
func (s *isa) eachEntry(values gp, row sparseBody) {
	large, done := s.label("large"), s.label("done")
	walk := func(scattered bool) {
		s.cases(s.arg("width"), 1, 4, func(width int) {
			if width != 3 {
				s.walkRows(values, width, scattered, row)
			}
		})
	}
	s.CMPQ(s.lenArg("x"), I32(cachedWords))
	s.JG(large)
	walk(false)
	s.JMP(done)
	s.place(large)
	walk(true)
	s.place(done)
}

func (s *isa) walkRows(values gp, width int, scattered bool, row sparseBody) {
	start, x := s.baseArg("start"), s.baseArg("x")
	columns, last, rows := s.baseArg("columns"), s.lenArg("columns"), s.lenArg("start")
	k, end := s.GP64(), s.GP64()
	s.DECQ(last)
	s.DECQ(rows)
	s.MOVQ(entry(start, 0), k)
	rowOfX := func(at gp) Mem {
		j := s.GP64()
		s.MOVLQZX(Mem{Base: columns, Index: at, Scale: 4}, j)
		if width > 1 {
			s.SHLQ(U8(width/2), j)
		}
		return Mem{Base: x, Index: j, Scale: 8}
	}
	entries := func(body func(k gp, x Mem)) {
		loop, done := s.label("loop"), s.label("done")
		s.CMPQ(k, end)
		s.JGE(done)
		s.place(loop)
		if scattered {
			ahead := s.address(Mem{Base: k, Disp: scatterAhead})
			s.CMPQ(ahead, last)
			s.CMOVQGT(last, ahead)
			s.PREFETCHT0(rowOfX(ahead))
		}
		body(k, rowOfX(k))
		s.INCQ(k)
		s.CMPQ(k, end)
		s.JL(loop)
		s.place(done)
	}
	s.repeat(rows, func() {
		s.MOVQ(entry(start, 1), end)
		for line := range 4 {
			s.PREFETCHT0(Mem{Base: values, Index: k, Scale: 8, Disp: 8*streamAhead + 64*line})
			if line < 2 {
				s.PREFETCHT0(Mem{Base: columns, Index: k, Scale: 4, Disp: 8*streamAhead + 64*line})
			}
		}
		row(width, entries)
		s.ADDQ(I8(8), start)
	})
}

// narrow loads 1, 2 or 4 entries into a 256-bit register, and clears the rest of it.
func (s *isa) narrow(width int, from Mem) vec {
	v := s.YMM()
	s.moveNarrow(width, v, func(r Op) []Op { return []Op{from, r} })
	return v
}

func (s *isa) moveNarrow(width int, v vec, operands func(register Op) []Op) {
	switch width {
	case 1:
		s.VMOVSD(operands(v.AsX())...)
	case 2:
		s.VMOVUPD(operands(v.AsX())...)
	default:
		s.VMOVUPD(operands(v)...)
	}
}

func (s *isa) sparseRows() {
	y, values := s.baseArg("y"), s.baseArg("values")
	s.eachEntry(values, func(width int, entries func(func(gp, Mem))) {
		sum, value := s.YMM(), s.YMM()
		s.VXORPD(sum, sum, sum)
		entries(func(k gp, x Mem) {
			s.VBROADCASTSD(Mem{Base: values, Index: k, Scale: 8}, value)
			s.VFMADD231PD(s.narrow(width, x), value, sum)
		})
		s.moveNarrow(width, sum, func(r Op) []Op { return []Op{r, entry(y, 0)} })
		s.ADDQ(I8(8*width), y)
	})
}

func (s *isa) sampleRows() {
	y, values := s.baseArg("y"), s.baseArg("values")
	s.eachEntry(values, func(width int, entries func(func(gp, Mem))) {
		weights := s.narrow(width, entry(y, 0))
		entries(func(k gp, x Mem) {
			terms, upper, at := s.narrow(width, x), s.YMM(), Mem{Base: values, Index: k, Scale: 8}
			s.VMULPD(weights, terms, terms)
			if width == 4 {
				s.VEXTRACTF128(U8(1), terms, upper.AsX())
				s.VADDPD(upper.AsX(), terms.AsX(), terms.AsX())
			}
			s.VUNPCKHPD(terms.AsX(), terms.AsX(), upper.AsX())
			s.VADDSD(upper.AsX(), terms.AsX(), terms.AsX())
			s.VADDSD(at, terms.AsX(), terms.AsX())
			s.VMOVSD(terms.AsX(), at)
		})
		s.ADDQ(I8(8*width), y)
	})
}
