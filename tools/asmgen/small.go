package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

// The fields of a kernel.Reflector.
const (
	v1 = iota
	v2
	t0
	t1
	t2
	reflectorFields
)

func (s *isa) mixRows() {
	a, stride, cols, q := s.baseArg("a"), s.strideArg("stride"), s.intArg("cols"), s.intArg("q")
	s.cases(s.arg("order"), 2, 4, func(order int) {
		weight := func(i, j int) vec { return s.broadcast(entry(q, 4*i+j)) }
		if s.wide() || order < 4 { // then the weights fit in registers
			var kept [4][4]vec
			for k := range order * order {
				kept[k/order][k%order] = weight(k/order, k%order)
			}
			weight = func(i, j int) vec { return kept[i][j] }
		}
		rows := s.rowPointers(a, stride, order)
		s.along(cols, 1, func(c cursor) {
			xs := s.loadRows(rows, c)
			for i, row := range rows {
				sum := s.product(xs[0], weight(i, 0))
				for j := 1; j < order; j++ {
					s.VFMADD231PD(xs[j], weight(i, j), sum)
				}
				s.store(sum, c.in(row), c.mask)
			}
		})
	})
}

// gather packs up to four scalars into a 256-bit register. They are read one
// by one because they were just written so, and a wide load would stall.
func (s *isa) gather(from ...Mem) vec {
	halves := []vec{s.YMM(), s.YMM()}
	for i, m := range from {
		half := halves[i/2].AsX()
		if i%2 == 0 {
			s.VMOVSD(m, half)
		} else {
			s.VMOVHPD(m, half, half)
		}
	}
	if len(from) > 2 {
		s.VINSERTF128(U8(1), halves[1].AsX(), halves[0], halves[0])
	}
	return halves[0]
}

// combineColumns replaces the first entries x of each row by Σ x[j]·images[j].
// A row is at most four entries, so both instruction sets use 256 bits.
func (s *isa) combineColumns(a, stride, rows gp, images []vec) {
	s.repeat(rows, func() {
		sum, x := s.YMM(), s.YMM()
		s.VBROADCASTSD(entry(a, 0), x)
		s.VMULPD(x, images[0], sum)
		for j := 1; j < len(images); j++ {
			s.VBROADCASTSD(entry(a, j), x)
			s.VFMADD231PD(x, images[j], sum)
		}
		if len(images) == 4 {
			s.VMOVUPD(sum, entry(a, 0))
		} else {
			s.VMOVUPD(sum.AsX(), entry(a, 0))
		}
		if len(images) == 3 {
			s.VEXTRACTF128(U8(1), sum, x.AsX())
			s.VMOVSD(x.AsX(), entry(a, 2))
		}
		s.ADDQ(stride, a)
	})
}

func (s *isa) mixCols() {
	a, stride, rows, q := s.baseArg("a"), s.strideArg("stride"), s.intArg("rows"), s.intArg("q")
	s.cases(s.arg("order"), 2, 4, func(order int) {
		images := make([]vec, order)
		for j := range images {
			var column []Mem
			for i := range order {
				column = append(column, entry(q, 4*i+j))
			}
			images[j] = s.gather(column...)
		}
		s.combineColumns(a, stride, rows, images)
	})
}

// reflect applies a reflector of order 3 to the rows x[0], x[1] and x[2] of a strip.
func (s *isa) reflect(field func(int) vec, x [3][]vec) {
	var sums []vec
	for _, x0 := range x[0] {
		sums = append(sums, s.clone(x0))
	}
	for _, i := range []int{2, 1} {
		v := field(v1 + i - 1)
		for j, sum := range sums {
			s.VFMADD231PD(x[i][j], v, sum)
		}
	}
	for _, i := range []int{1, 2, 0} { // row 0 last: the next reflector of a chain does not wait for it
		t := field(t0 + i)
		for j, sum := range sums {
			s.VFNMADD231PD(sum, t, x[i][j])
		}
	}
}

func (s *isa) bulgeStep() {
	stride, r := s.strideArg("stride"), s.intArg("r")
	var fields []vec
	for f := range reflectorFields {
		fields = append(fields, s.broadcast(entry(r, f)))
	}
	rows := s.rowPointers(s.baseArg("left"), stride, 3)
	s.along(s.intArg("cols"), 1, func(c cursor) {
		x := s.loadRows(rows, c)
		s.reflect(func(f int) vec { return fields[f] }, [3][]vec{x[:1], x[1:2], x[2:]})
		for i, row := range rows {
			s.store(x[i], c.in(row), c.mask)
		}
	})

	// Row j of the reflector is e[j] − v[j]·t, with v[0] = 1.
	t, one, zero := s.gather(entry(r, t0), entry(r, t1), entry(r, t2)), s.constant(1).AsY(), s.YMM()
	s.VXORPD(zero, zero, zero)
	images := []vec{s.YMM(), s.YMM(), s.YMM()}
	for j, image := range images {
		s.VBLENDPD(U8(1<<j), one, zero, image)
	}
	s.VSUBPD(t, images[0], images[0])
	s.VFNMADD231PD(t, fields[v1].AsY(), images[1])
	s.VFNMADD231PD(t, fields[v2].AsY(), images[2])
	s.combineColumns(s.baseArg("right"), stride, s.intArg("rows"), images)
}

// chain rolls a window of order rows down each strip. Every link loads one
// row, transforms the window by step, and stores one row.
func (s *isa) chain(order, linkFields int, step func(field func(int) vec, window [][]vec)) {
	a, stride := s.baseArg("a"), s.strideArg("stride")
	s.stripsOf(a, s.intArg("cols"), s.choose(3, 6), func(st strip) {
		link, rows := s.baseArg("chain"), s.rowPointers(s.copyOf(a), stride, order)
		top, bottom := rows[0], rows[order-1]
		window := make([][]vec, order)
		for i := range order - 1 {
			window[i] = s.loadStrip(rows[i], st)
		}
		s.repeat(s.lenArg("chain"), func() {
			window[order-1] = s.loadStrip(bottom, st)
			step(func(f int) vec { return s.broadcast(entry(link, f)) }, window)
			s.storeStrip(window[0], top, st)
			for i := range order - 1 {
				for j := range st {
					s.VMOVAPD(window[i+1][j], window[i][j])
				}
			}
			s.ADDQ(stride, top)
			s.ADDQ(stride, bottom)
			s.ADDQ(I8(8*linkFields), link)
		})
		for i := range order - 1 {
			s.storeStrip(window[i], top, st)
			s.ADDQ(stride, top)
		}
	})
}

func (s *isa) reflectChain() {
	s.chain(3, reflectorFields, func(field func(int) vec, x [][]vec) { s.reflect(field, [3][]vec(x)) })
}

func (s *isa) rotateChain() {
	s.chain(2, 2, func(field func(int) vec, x [][]vec) {
		cos, sin := field(0), field(1)
		for j, upper := range x[0] {
			lower := x[1][j]
			sinLower := s.product(lower, sin)
			s.VMULPD(cos, lower, lower)
			s.VFNMADD231PD(sin, upper, lower)
			s.VFMADD213PD(sinLower, cos, upper)
		}
	})
}
