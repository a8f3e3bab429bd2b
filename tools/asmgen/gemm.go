package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

const tileRows = 6

// tileVectors is the width of the tile of C that stays in registers: 6×8
// takes 12 of AVX2's 16, and 6×32 takes 24 of AVX-512's 32.
func (s *isa) tileVectors() int { return s.choose(2, 4) }

func (s *isa) gemmRows() {
	g := gemmOperands{
		aRow: s.strideArg("aRow"), aCol: s.strideArg("aCol"),
		b: s.baseArg("b"), bRow: s.strideArg("bRow"),
		c: s.baseArg("c"), cRow: s.strideArg("cRow"),
	}
	cols := s.intArg("cols")
	s.cases(s.arg("rows"), 1, tileRows, func(rows int) {
		s.strips(cols, s.tileVectors(), func(st strip) {
			s.prefetchTile(g, rows, st)
			s.writeTile(g, s.multiplyTile(g, rows, st), st)
		}, func() {
			s.ADDQ(s.strideArg("bPanel"), g.b)
			s.ADDQ(I32(8*s.lanes*s.tileVectors()), g.c)
		})
	})
}

type gemmOperands struct{ aRow, aCol, b, bRow, c, cRow gp }

func (s *isa) prefetchTile(g gemmOperands, rows int, st strip) {
	row := s.copyOf(g.c)
	for range rows {
		for line := 0; line < len(st)*s.lanes; line += 8 {
			s.PREFETCHT0(entry(row, line))
		}
		s.ADDQ(g.cRow, row)
	}
}

// multiplyTile sums the outer products of A's columns and B's rows in registers.
func (s *isa) multiplyTile(g gemmOperands, rows int, st strip) [][]vec {
	tile := make([][]vec, rows)
	for i := range tile {
		tile[i] = s.zeros(len(st))
	}
	// One pointer reaches three rows of A, by scaling the stride.
	a, b := []gp{s.baseArg("a")}, s.copyOf(g.b)
	if rows > 3 {
		a = append(a, s.address(Mem{Base: a[0], Index: g.aRow, Scale: 2}))
		s.ADDQ(g.aRow, a[1])
	}
	s.repeat(s.intArg("depth"), func() {
		bs := s.loadStrip(b, st)
		for i, sums := range tile {
			at := Mem{Base: a[i/3]}
			if i%3 > 0 {
				at = at.Idx(g.aRow, uint8(i%3))
			}
			ai := s.broadcast(at)
			for j, sum := range sums {
				s.VFMADD231PD(bs[j], ai, sum)
			}
		}
		for _, pointer := range a {
			s.ADDQ(g.aCol, pointer)
		}
		s.ADDQ(g.bRow, b)
	})
	return tile
}

func (s *isa) writeTile(g gemmOperands, tile [][]vec, st strip) {
	alpha, overwrite, done := s.broadcast(s.arg("alpha")), s.label("overwrite"), s.label("done")
	write := func(finish func(sum vec, old Mem, m mask)) {
		row := s.copyOf(g.c)
		for _, sums := range tile {
			for j, sum := range sums {
				finish(sum, s.vector(row, j), st[j])
			}
			s.storeStrip(sums, row, st)
			s.ADDQ(g.cRow, row)
		}
	}
	s.CMPB(s.arg("add"), U8(0))
	s.JE(overwrite)
	write(func(sum vec, old Mem, m mask) { s.VFMADD213PD(s.load(old, m), alpha, sum) })
	s.JMP(done)
	s.place(overwrite)
	write(func(sum vec, _ Mem, _ mask) { s.VMULPD(alpha, sum, sum) })
	s.place(done)
}
