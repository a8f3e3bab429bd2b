package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

// countDown runs body while left is at least step, taking step from it each time.
func (s *isa) countDown(left gp, step int, body func()) {
	loop, done := s.label("loop"), s.label("done")
	s.CMPQ(left, I32(step))
	s.JL(done)
	s.place(loop)
	body()
	s.SUBQ(I32(step), left)
	s.CMPQ(left, I32(step))
	s.JGE(loop)
	s.place(done)
}

// repeat runs body count times, and uses count up. The count must be positive.
func (s *isa) repeat(count gp, body func()) {
	loop := s.label("loop")
	s.place(loop)
	body()
	s.DECQ(count)
	s.JNZ(loop)
}

// cases emits body for each value from lo to hi, and runs the one that selector holds.
func (s *isa) cases(selector Op, lo, hi int, body func(value int)) {
	done := s.label("done")
	for value := hi; value > lo; value-- {
		next := s.label("case")
		s.CMPQ(selector, I8(value))
		s.JNE(next)
		body(value)
		s.JMP(done)
		s.place(next)
	}
	body(lo)
	s.place(done)
}

// A cursor is one vector's worth of positions along a row.
type cursor struct {
	index gp
	ahead int  // bytes beyond index
	slot  int  // which of the unrolled copies this is
	mask  mask // set at the end of the row
}

func (c cursor) in(row gp) Mem { return Mem{Base: row, Index: c.index, Scale: 8, Disp: c.ahead} }

// along walks n entries a vector at a time: unrolled, then singly, then under a mask.
func (s *isa) along(n gp, unroll int, body func(cursor)) {
	index, left := s.GP64(), s.copyOf(n)
	s.XORQ(index, index)
	whole := func(vectors int) {
		s.countDown(left, vectors*s.lanes, func() {
			for slot := range vectors {
				body(cursor{index: index, ahead: 8 * s.lanes * slot, slot: slot})
			}
			s.ADDQ(I32(vectors*s.lanes), index)
		})
	}
	whole(unroll)
	if unroll > 1 {
		whole(1)
	}
	done := s.label("done")
	s.TESTQ(left, left)
	s.JZ(done)
	body(cursor{index: index, mask: s.firstLanes(left)})
	s.place(done)
}

// A strip is a run of columns narrow enough to keep in registers. It holds the
// mask of each of its vectors.
type strip []mask

func (s *isa) loadStrip(row gp, st strip) []vec {
	vs := make([]vec, len(st))
	for j, m := range st {
		vs[j] = s.load(s.vector(row, j), m)
	}
	return vs
}

func (s *isa) storeStrip(vs []vec, row gp, st strip) {
	for j, m := range st {
		s.store(vs[j], s.vector(row, j), m)
	}
}

// strips covers cols columns by strips of the given number of vectors and one
// narrower strip, calling body for each and advance between them. It uses cols up.
func (s *isa) strips(cols gp, vectors int, body func(strip), advance func()) {
	s.countDown(cols, vectors*s.lanes, func() {
		body(make(strip, vectors))
		advance()
	})
	done := s.label("done")
	s.TESTQ(cols, cols)
	s.JZ(done)
	for width := 1; width <= vectors; width++ {
		wider := s.label("wider")
		s.CMPQ(cols, I32(s.lanes))
		s.JG(wider)
		st := make(strip, width)
		if !s.wide() && width < vectors { // AVX2's masked stores are slow, so a whole vector does without
			partial := s.label("partial")
			s.JL(partial)
			body(st)
			s.JMP(done)
			s.place(partial)
		}
		st[width-1] = s.firstLanes(cols)
		body(st)
		s.JMP(done)
		s.place(wider)
		s.SUBQ(I32(s.lanes), cols)
	}
	s.place(done)
}

// stripsOf is strips over a matrix whose address a moves along with them.
func (s *isa) stripsOf(a, cols gp, vectors int, body func(strip)) {
	s.strips(cols, vectors, body, func() { s.ADDQ(I32(8*vectors*s.lanes), a) })
}

// rowGroups covers count rows from a, a group at a time and then singly. It uses a and count up.
func (s *isa) rowGroups(a, stride, count gp, group int, body func(rows []gp)) {
	for _, size := range []int{group, 1} {
		s.countDown(count, size, func() {
			body(s.rowPointers(a, stride, size))
			s.LEAQ(Mem{Base: a, Index: stride, Scale: uint8(size)}, a)
		})
	}
}
