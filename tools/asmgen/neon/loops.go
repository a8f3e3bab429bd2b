package neon

import "math/bits"

func log2(size int) int { return bits.TrailingZeros(uint(size)) }

// repeat runs body count times, and uses count up. The count must be positive.
func (e *emitter) repeat(count gp, body func()) {
	loop := e.label("loop")
	e.place(loop)
	e.scope(body)
	e.emit("SUBS $1, %v", count)
	e.emit("BNE %s", loop)
}

// unless runs body unless the branch, which is given all but its target, is taken.
func (e *emitter) unless(body func(), branch string, operands ...any) {
	skip := e.label("skip")
	e.emit(branch+" %s", append(operands, skip)...)
	e.scope(body)
	e.place(skip)
}

// cases emits body for each value from lo to hi, and runs the one that selector holds.
func (e *emitter) cases(selector gp, lo, hi int, body func(value int)) {
	done := e.label("done")
	for value := hi; value > lo; value-- {
		e.emit("CMP $%d, %v", value, selector)
		e.unless(func() {
			body(value)
			e.emit("B %s", done)
		}, "BNE")
	}
	e.scope(func() { body(lo) })
	e.place(done)
}

// pieces cuts count into as many pieces of the largest size, a power of two,
// as fit, and then one piece for each binary digit of what is left.
func (e *emitter) pieces(count gp, largest int, body func(size int)) {
	e.scope(func() {
		whole := e.gp()
		e.emit("LSR $%d, %v, %v", log2(largest), count, whole)
		e.unless(func() { e.repeat(whole, func() { body(largest) }) }, "CBZ %v,", whole)
	})
	for size := largest / 2; size > 0; size /= 2 {
		e.unless(func() { body(size) }, "TBZ $%d, %v,", log2(size), count)
	}
}

// along covers n columns by strips. The pointers move along with the strips,
// and are put back at the end.
func (e *emitter) along(n gp, widest int, pointers []gp, body func(width int)) {
	e.pieces(n, widest, func(width int) {
		body(width)
		e.skip(width, pointers...)
	})
	for _, p := range pointers {
		e.emit("SUB %v<<3, %v", n, p)
	}
}

// rowGroups covers count rows from a, a group at a time. It uses a up.
func (e *emitter) rowGroups(a, stride, count gp, group int, body func(rows []gp)) {
	e.pieces(count, group, func(size int) {
		body(e.rowPointers(a, stride, size))
		e.emit("ADD %v<<%d, %v", stride, log2(size), a)
	})
}
