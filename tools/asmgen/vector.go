package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

func (s *isa) dot() {
	x, y, sums := s.baseArg("x"), s.baseArg("y"), s.zeros(4)
	s.along(s.lenArg("x"), len(sums), func(c cursor) {
		s.VFMADD231PD(s.load(c.in(x), c.mask), s.load(c.in(y), c.mask), sums[c.slot])
	})
	s.returnFloat(s.sum(sums...))
}

func (s *isa) returnFloat(x Op) {
	result, err := s.ReturnIndex(0).Resolve()
	check(err)
	s.VMOVSD(x, result.Addr)
}

// maxAbs also sums 0·x, which is NaN if any entry is not finite: the maximum
// instruction alone would drop a NaN.
func (s *isa) maxAbs() {
	x, largest, poison, zero := s.baseArg("x"), s.zeros(4), s.zeros(4), s.zeros(1)[0]
	s.along(s.lenArg("x"), len(largest), func(c cursor) {
		v, negated := s.load(c.in(x), c.mask), s.vec()
		s.VFMADD231PD(v, zero, poison[c.slot])
		s.VSUBPD(v, zero, negated)
		s.VMAXPD(v, negated, v)
		s.VMAXPD(v, largest[c.slot], largest[c.slot])
	})
	result := s.reduce(s.VMAXPD, largest...)
	s.VADDSD(s.sum(poison...), result, result)
	s.returnFloat(result)
}

func (s *isa) axpy() {
	x, y, alpha := s.baseArg("x"), s.baseArg("y"), s.broadcast(s.arg("alpha"))
	s.along(s.lenArg("x"), 4, func(c cursor) {
		sum := s.load(c.in(y), c.mask)
		s.VFMADD231PD(s.load(c.in(x), c.mask), alpha, sum)
		s.store(sum, c.in(y), c.mask)
	})
}

func (s *isa) scale() {
	x, y, alpha := s.baseArg("x"), s.baseArg("y"), s.broadcast(s.arg("alpha"))
	s.along(s.lenArg("x"), 4, func(c cursor) {
		s.store(s.product(s.load(c.in(x), c.mask), alpha), c.in(y), c.mask)
	})
}

func (s *isa) multiply() {
	x, y, z := s.baseArg("x"), s.baseArg("y"), s.baseArg("z")
	s.along(s.lenArg("x"), 4, func(c cursor) {
		s.store(s.product(s.load(c.in(x), c.mask), s.load(c.in(y), c.mask)), c.in(z), c.mask)
	})
}

func (s *isa) quadratic() {
	x, y, z := s.baseArg("x"), s.baseArg("y"), s.baseArg("z")
	xx, yy, xy := s.broadcast(s.arg("xx")), s.broadcast(s.arg("yy")), s.broadcast(s.arg("xy"))
	s.along(s.lenArg("x"), 2, func(c cursor) {
		xs, ys := s.load(c.in(x), c.mask), s.load(c.in(y), c.mask)
		linear, sum := s.product(xs, xx), s.product(s.product(ys, yy), ys)
		s.VFMADD231PD(ys, xy, linear)
		s.VFMADD231PD(xs, linear, sum)
		s.store(sum, c.in(z), c.mask)
	})
}

func (s *isa) inflate() {
	x, y, weights, half := s.baseArg("x"), s.baseArg("y"), s.baseArg("weights"), s.constant(0.5)
	halfScale := s.product(s.broadcast(s.arg("scale")), half)
	s.along(s.lenArg("x"), 2, func(c cursor) {
		xs, ys, gain, sum := s.load(c.in(x), c.mask), s.load(c.in(y), c.mask), s.load(c.in(weights), c.mask), s.vec()
		s.VFMSUB213PD(half, halfScale, gain)
		s.VADDPD(xs, ys, sum)
		s.VFMADD231PD(gain, sum, xs)
		s.VFMADD231PD(gain, sum, ys)
		s.store(xs, c.in(x), c.mask)
		s.store(ys, c.in(y), c.mask)
	})
}

// nonzeros magnifies each entry until its square is 0 or at least 1, and sums those capped at 1.
func (s *isa) nonzeros() {
	x, one, huge, sums := s.baseArg("x"), s.constant(1), s.constant(0x1p600), s.zeros(4)
	s.along(s.lenArg("x"), len(sums), func(c cursor) {
		v := s.product(s.product(s.load(c.in(x), c.mask), huge), huge)
		s.VMULPD(v, v, v)
		s.VMINPD(one, v, v)
		s.VADDPD(v, sums[c.slot], sums[c.slot])
	})
	s.returnFloat(s.sum(sums...))
}

// rowDots returns vectors whose lanes add up to the products of the rows with x.
func (s *isa) rowDots(rows []gp, x, n gp) []vec {
	sums := s.zeros(len(rows))
	s.along(n, 1, func(c cursor) {
		xs := s.load(c.in(x), c.mask)
		for i, row := range rows {
			s.VFMADD231PD(s.load(c.in(row), c.mask), xs, sums[i])
		}
	})
	return sums
}

func (s *isa) matVec() {
	x, y, n := s.baseArg("x"), s.baseArg("y"), s.lenArg("x")
	s.rowGroups(s.baseArg("a"), s.strideArg("stride"), s.lenArg("y"), 4, func(rows []gp) {
		for i, sum := range s.rowDots(rows, x, n) {
			s.VMOVSD(s.sum(sum), entry(y, i))
		}
		s.ADDQ(I32(8*len(rows)), y)
	})
}

func (s *isa) addVecMat() {
	x, y, n := s.baseArg("x"), s.baseArg("y"), s.lenArg("y")
	s.rowGroups(s.baseArg("a"), s.strideArg("stride"), s.lenArg("x"), 4, func(rows []gp) {
		var weights []vec
		for i := range rows {
			weights = append(weights, s.broadcast(entry(x, i)))
		}
		s.along(n, 1, func(c cursor) {
			sum := s.load(c.in(y), c.mask)
			for i, row := range rows {
				s.VFMADD231PD(s.load(c.in(row), c.mask), weights[i], sum)
			}
			s.store(sum, c.in(y), c.mask)
		})
		s.ADDQ(I32(8*len(rows)), x)
	})
}

// reflectLeft keeps one strip of τ·vᵀA in registers between forming it and subtracting it.
func (s *isa) reflectLeft() {
	a, stride := s.baseArg("a"), s.strideArg("stride")
	s.stripsOf(a, s.intArg("cols"), s.choose(4, 8), func(st strip) {
		eachRow := func(body func(row gp, vi vec)) {
			row, v := s.copyOf(a), s.baseArg("v")
			s.repeat(s.lenArg("v"), func() {
				body(row, s.broadcast(entry(v, 0)))
				s.ADDQ(stride, row)
				s.ADDQ(I8(8), v)
			})
		}
		w := s.zeros(len(st))
		eachRow(func(row gp, vi vec) {
			for j, x := range s.loadStrip(row, st) {
				s.VFMADD231PD(x, vi, w[j])
			}
		})
		tau := s.broadcast(s.arg("tau"))
		for _, wj := range w {
			s.VMULPD(tau, wj, wj)
		}
		eachRow(func(row gp, vi vec) {
			xs := s.loadStrip(row, st)
			for j, x := range xs {
				s.VFNMADD231PD(w[j], vi, x)
			}
			s.storeStrip(xs, row, st)
		})
	})
}

func (s *isa) reflectRight() {
	v, n := s.baseArg("v"), s.lenArg("v")
	s.rowGroups(s.baseArg("a"), s.strideArg("stride"), s.intArg("rows"), 4, func(rows []gp) {
		weights := s.rowDots(rows, v, n)
		for i, w := range weights {
			total := s.sum(w)
			s.VMULSD(s.arg("tau"), total, total)
			weights[i] = s.broadcast(total)
		}
		s.along(n, 1, func(c cursor) {
			vs, xs := s.load(c.in(v), c.mask), s.loadRows(rows, c)
			for i, x := range xs {
				s.VFNMADD231PD(vs, weights[i], x)
				s.store(x, c.in(rows[i]), c.mask)
			}
		})
	})
}

func (s *isa) loadRows(rows []gp, c cursor) []vec {
	xs := make([]vec, len(rows))
	for i, row := range rows {
		xs[i] = s.load(c.in(row), c.mask)
	}
	return xs
}
