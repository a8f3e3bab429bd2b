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

// reflect applies a reflector of order 3 to one vector of each of three rows.
func (s *isa) reflect(fields, x []vec) {
	sum := s.clone(x[0])
	s.VFMADD231PD(x[2], fields[v2], sum)
	s.VFMADD231PD(x[1], fields[v1], sum)
	for _, i := range []int{1, 2, 0} { // row 0 last: the next reflector of a chain does not wait for it
		s.VFNMADD231PD(sum, fields[t0+i], x[i])
	}
}

// broadcastEach spreads each of the first count entries at base over a vector.
func (s *isa) broadcastEach(base gp, count int) (vs []vec) {
	for j := range count {
		vs = append(vs, s.broadcast(entry(base, j)))
	}
	return vs
}

func (s *isa) bulgeStep() {
	stride, r := s.strideArg("stride"), s.intArg("r")
	fields := s.broadcastEach(r, reflectorFields)
	rows := s.rowPointers(s.baseArg("left"), stride, 3)
	s.along(s.intArg("cols"), 1, func(c cursor) {
		x := s.loadRows(rows, c)
		s.reflect(fields, x)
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
// row, transforms the window by step, and stores one row. A link waits for the
// one before, so only a wide strip keeps the multipliers busy. Finishing one
// vector before the next leaves the most registers for that.
func (s *isa) chain(order, linkFields int, step func(fields, x []vec)) {
	a, stride := s.baseArg("a"), s.strideArg("stride")
	s.stripsOf(a, s.intArg("cols"), s.choose(4, 6), func(st strip) {
		link, rows := s.baseArg("chain"), s.rowPointers(s.copyOf(a), stride, order)
		top, bottom := rows[0], rows[order-1]
		window := make([][]vec, order-1)
		for i := range window {
			window[i] = s.loadStrip(rows[i], st)
		}
		s.repeat(s.lenArg("chain"), func() {
			fields := s.broadcastEach(link, linkFields)
			for j, m := range st {
				var x []vec
				for _, row := range window {
					x = append(x, row[j])
				}
				x = append(x, s.load(s.vector(bottom, j), m))
				step(fields, x)
				s.store(x[0], s.vector(top, j), m)
				for i := range window {
					s.VMOVAPD(x[i+1], x[i])
				}
			}
			s.ADDQ(stride, top)
			s.ADDQ(stride, bottom)
			s.ADDQ(I8(8*linkFields), link)
		})
		for _, row := range window {
			s.storeStrip(row, top, st)
			s.ADDQ(stride, top)
		}
	})
}

func (s *isa) reflectChain() { s.chain(3, reflectorFields, s.reflect) }

func (s *isa) rotateChain() {
	s.chain(2, 2, func(fields, x []vec) {
		cos, sin, upper, lower := fields[0], fields[1], x[0], x[1]
		sinLower := s.product(lower, sin)
		s.VMULPD(cos, lower, lower)
		s.VFNMADD231PD(sin, upper, lower)
		s.VFMADD213PD(sinLower, cos, upper)
	})
}
