package neon

import "fmt"

// A scalar is one lane of a vector register. NEON multiplies a vector by a
// lane directly ("by element"), so nothing is ever broadcast.
type scalar struct {
	vec  vec
	lane int
}

// A factor is a vec or a scalar.
type factor interface {
	// times emits one of the multiplying instructions, with the factor as its last operand.
	times(e *emitter, op multiplication, dst, x vec)
}

// An opcode is an instruction on float64 lanes that Go 1.22's assembler lacks.
// Its bits are those with all register fields zero.
type opcode struct {
	mnemonic string
	bits     uint32
}

// A multiplication has one encoding for a vector factor and one for a scalar.
type multiplication struct {
	opcode
	byElement uint32
}

var (
	fmul = multiplication{opcode{"fmul", 0x6e60dc00}, 0x4fc09000}
	fmla = multiplication{opcode{"fmla", 0x4e60cc00}, 0x4fc01000}
	fmls = multiplication{opcode{"fmls", 0x4ee0cc00}, 0x4fc05000}

	fadd  = opcode{"fadd", 0x4e60d400}
	fmax  = opcode{"fmax", 0x4e60f400}
	fabs  = opcode{"fabs", 0x4ee0f800}
	ucvtf = opcode{"ucvtf", 0x6e61d800}
	faddp = opcode{"faddp", 0x7e70d800}
	fmaxp = opcode{"fmaxp", 0x7e70f800}
)

// word emits an instruction by its bits, with the text that GNU objdump prints for it.
func (e *emitter) word(bits uint32, d, n, m vec, text string) {
	e.emit("WORD $0x%08x // %s", bits|uint32(m)<<16|uint32(n)<<5|uint32(d), text)
}

func (e *emitter) unary(op opcode, dst, x vec) {
	e.word(op.bits, dst, x, 0, fmt.Sprintf("%s v%d.2d, v%d.2d", op.mnemonic, dst, x))
}

func (e *emitter) binary(op opcode, dst, x, y vec) {
	e.word(op.bits, dst, x, y, fmt.Sprintf("%s v%d.2d, v%d.2d, v%d.2d", op.mnemonic, dst, x, y))
}

func (y vec) times(e *emitter, op multiplication, dst, x vec) {
	if op == fmul {
		e.binary(op.opcode, dst, x, y)
		return
	}
	e.native(map[multiplication]string{fmla: "VFMLA", fmls: "VFMLS"}[op], dst, x, y)
}

func (y scalar) times(e *emitter, op multiplication, dst, x vec) {
	e.word(op.byElement|uint32(y.lane)<<11, dst, x, y.vec,
		fmt.Sprintf("%s v%d.2d, v%d.2d, v%d.d[%d]", op.mnemonic, dst, x, y.vec, y.lane))
}

// native emits an instruction that Go's assembler has, which puts the destination last.
func (e *emitter) native(mnemonic string, dst, x, y vec) {
	e.emit("%s %v.D2, %v.D2, %v.D2", mnemonic, y, x, dst)
}

// each emits dst[j] = x[j]·y, dst[j] += x[j]·y or dst[j] −= x[j]·y for every vector of a strip.
func (e *emitter) each(op multiplication, dst, x strip, y factor) {
	for j := range x {
		y.times(e, op, dst[j], x[j])
	}
}

// pairwise is each with a factor for every vector. If dst is the shorter, it is used in rotation.
func (e *emitter) pairwise(op multiplication, dst, x, y strip) {
	for j := range x {
		y[j].times(e, op, dst[j%len(dst)], x[j])
	}
}

func (e *emitter) product(x strip, y factor) strip {
	p := e.strip(len(x))
	e.each(fmul, p, x, y)
	return p
}

func (e *emitter) zeros(vectors int) strip {
	vs := e.strip(vectors)
	for _, v := range vs {
		e.emit("VMOVI $0, %v.B16", v)
	}
	return vs
}

func (e *emitter) move(dst, src strip) strip {
	for j, v := range src {
		e.emit("VMOV %v.B16, %v.B16", v, dst[j])
	}
	return dst
}

// reduce combines the vectors of vs by op, and then the two lanes by acrossLanes. It overwrites vs.
func (e *emitter) reduce(op, acrossLanes opcode, vs strip) scalar {
	for ; len(vs) > 1; vs = vs[:len(vs)/2] {
		for j := range len(vs) / 2 {
			e.binary(op, vs[j], vs[j], vs[j+len(vs)/2])
		}
	}
	v := vs[0]
	e.word(acrossLanes.bits, v, v, 0, fmt.Sprintf("%s d%d, v%[2]d.2d", acrossLanes.mnemonic, v))
	return scalar{vec: v}
}

func (e *emitter) sum(vs strip) scalar { return e.reduce(fadd, faddp, vs) }

// Addresses.

func (e *emitter) copyOf(r gp) gp {
	c := e.gp()
	e.emit("MOVD %v, %v", r, c)
	return c
}

// skip moves pointers on by some entries.
func (e *emitter) skip(entries int, pointers ...gp) {
	for _, p := range pointers {
		e.emit("ADD $%d, %v", 8*entries, p)
	}
}

// step moves pointers on by a stride.
func (e *emitter) step(stride gp, pointers ...gp) {
	for _, p := range pointers {
		e.emit("ADD %v, %v", stride, p)
	}
}

// rowPointers returns the addresses of count rows, the first of which is base itself.
func (e *emitter) rowPointers(base, stride gp, count int) []gp {
	rows := []gp{base}
	for i := 1; i < count; i++ {
		rows = append(rows, e.gp())
		e.emit("ADD %v, %v, %v", stride, rows[i-1], rows[i])
	}
	return rows
}

// rowsArg returns the addresses of the first rows of the matrix argument with the given name.
func (e *emitter) rowsArg(name string, count int) []gp {
	return e.rowPointers(e.baseArg(name), e.strideArg(name+"Stride"), count)
}
