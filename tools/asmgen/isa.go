package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	gp  = reg.GPVirtual
	vec = reg.VecVirtual
	// A mask selects the first lanes of a vector. Nil selects them all.
	mask = reg.Register
)

// isa emits vector code for one instruction set: AVX2 with 4 lanes and 16
// registers, or AVX-512 with 8 lanes and 32.
type isa struct {
	*build.Context
	lanes     int
	maskTable Mem // AVX2 only: four set lanes, then four clear ones
	labels    int
}

func newISA(lanes int) *isa {
	s := &isa{Context: build.NewContext(), lanes: lanes}
	if !s.wide() {
		s.maskTable = s.StaticGlobal("laneMasks")
		s.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, lane := range []I64{-1, -1, -1, -1, 0, 0, 0, 0} {
			s.AppendDatum(lane)
		}
	}
	return s
}

func (s *isa) wide() bool { return s.lanes == 8 }

// choose returns its first argument for AVX2 and its second for AVX-512.
func (s *isa) choose(avx2, avx512 int) int {
	if s.wide() {
		return avx512
	}
	return avx2
}

func (s *isa) label(name string) LabelRef {
	s.labels++
	return LabelRef(fmt.Sprintf("%s%d", name, s.labels))
}

func (s *isa) place(l LabelRef) { s.Label(string(l)) }

// Arguments.

func (s *isa) intArg(name string) gp  { return s.Load(s.Param(name), s.GP64()).(gp) }
func (s *isa) baseArg(name string) gp { return s.Load(s.Param(name).Base(), s.GP64()).(gp) }
func (s *isa) lenArg(name string) gp  { return s.Load(s.Param(name).Len(), s.GP64()).(gp) }

// strideArg loads a stride and converts it to bytes.
func (s *isa) strideArg(name string) gp {
	r := s.intArg(name)
	s.SHLQ(U8(3), r)
	return r
}

// arg returns the place of a scalar argument in the frame.
func (s *isa) arg(name string) Mem {
	b, err := s.Param(name).Resolve()
	check(err)
	return b.Addr
}

// Scalars and addresses.

func (s *isa) copyOf(r gp) gp {
	c := s.GP64()
	s.MOVQ(r, c)
	return c
}

func (s *isa) address(m Mem) gp {
	r := s.GP64()
	s.LEAQ(m, r)
	return r
}

// rowPointers returns the addresses of count rows, the first of which is base itself.
func (s *isa) rowPointers(base, stride gp, count int) []gp {
	rows := []gp{base}
	for len(rows) < count {
		rows = append(rows, s.address(Mem{Base: rows[len(rows)-1], Index: stride, Scale: 1}))
	}
	return rows
}

// entry addresses float64 number j from base, and vector addresses vector number j.
func entry(base gp, j int) Mem           { return Mem{Base: base, Disp: 8 * j} }
func (s *isa) vector(base gp, j int) Mem { return entry(base, j*s.lanes) }

// Vectors.

func (s *isa) vec() vec {
	if s.wide() {
		return s.ZMM()
	}
	return s.YMM()
}

func (s *isa) zeros(count int) []vec {
	vs := make([]vec, count)
	for i := range vs {
		vs[i] = s.vec()
		s.VXORPD(vs[i], vs[i], vs[i])
	}
	return vs
}

func (s *isa) broadcast(from Op) vec {
	v := s.vec()
	s.VBROADCASTSD(from, v)
	return v
}

func (s *isa) constant(x float64) vec {
	bits, v := s.GP64(), s.vec()
	s.MOVQ(U64(math.Float64bits(x)), bits)
	s.VMOVQ(bits, v.AsX())
	s.VBROADCASTSD(v.AsX(), v)
	return v
}

func (s *isa) clone(v vec) vec {
	c := s.vec()
	s.VMOVAPD(v, c)
	return c
}

func (s *isa) product(x Op, y vec) vec {
	p := s.vec()
	s.VMULPD(x, y, p)
	return p
}

// firstLanes returns the mask of the first count lanes, for count up to s.lanes.
func (s *isa) firstLanes(count gp) mask {
	if s.wide() {
		bits, k := s.GP64(), s.K()
		s.MOVQ(I32(-1), bits)
		s.BZHIQ(count, bits, bits)
		s.KMOVW(bits.As32(), k)
		return k
	}
	back, m := s.copyOf(count), s.YMM()
	s.NEGQ(back)
	s.VMOVUPD(Mem{Base: s.address(s.maskTable), Index: back, Scale: 8, Disp: 32}, m)
	return m
}

// load reads the lanes of m, and makes the others zero without touching their memory.
func (s *isa) load(from Mem, m mask) vec {
	v := s.vec()
	switch {
	case m == nil:
		s.VMOVUPD(from, v)
	case s.wide():
		s.VMOVUPD_Z(from, m, v)
	default:
		s.VMASKMOVPD(from, m, v)
	}
	return v
}

func (s *isa) store(v vec, to Mem, m mask) {
	switch {
	case m == nil:
		s.VMOVUPD(v, to)
	case s.wide():
		s.VMOVUPD(v, m, to)
	default:
		s.VMASKMOVPD(v, m, to)
	}
}

// reduce combines all lanes of vs by op, and returns the result in lane 0. It overwrites vs.
func (s *isa) reduce(op func(...Op), vs ...vec) reg.Register {
	for ; len(vs) > 1; vs = vs[:len(vs)/2] {
		for i := range len(vs) / 2 {
			op(vs[i+len(vs)/2], vs[i], vs[i])
		}
	}
	v, upper := vs[0], s.YMM()
	if s.wide() {
		s.VEXTRACTF64X4(U8(1), v, upper)
		op(upper, v.AsY(), v.AsY())
		s.VEXTRACTF64X2(U8(1), v.AsY(), upper.AsX()) // the older form cannot name registers 16 to 31
	} else {
		s.VEXTRACTF128(U8(1), v.AsY(), upper.AsX())
	}
	op(upper.AsX(), v.AsX(), v.AsX())
	s.VUNPCKHPD(v.AsX(), v.AsX(), upper.AsX())
	op(upper.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

func (s *isa) sum(vs ...vec) reg.Register { return s.reduce(s.VADDPD, vs...) }
