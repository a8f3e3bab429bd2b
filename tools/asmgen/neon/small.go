package neon

// The fields of a kernel.Reflector.
const (
	v1 = iota
	v2
	t0
	t1
	t2
	reflectorFields
)

// A transform combines a few strips into as many new ones. It may overwrite them.
type transform func(x []strip) []strip

// fromLeft applies f to the first order rows of a.
func (e *emitter) fromLeft(a, stride, cols gp, order int, f transform) {
	rows := e.rowPointers(a, stride, order)
	e.along(cols, blockCols, rows, func(width int) { e.storeRows(f(e.loadRows(rows, width)), rows, width) })
}

// fromRight applies f to the first order columns of a, by turning over two rows at a time.
func (e *emitter) fromRight(a, stride, height gp, order int, f transform) {
	e.rowGroups(a, stride, height, 2, func(rows []gp) {
		columns := f(e.transposed(e.loadRows(rows, order), order))
		e.storeRows(e.transposed(columns, len(rows)), rows, order)
	})
}

// mix applies the matrix q from one side, along the named length.
func (e *emitter) mix(length string, side func(a, stride, length gp, order int, f transform)) {
	const fields = 4 * 4
	a, stride, n, q := e.baseArg("a"), e.strideArg("stride"), e.intArg(length), e.load(e.intArg("q"), fields)
	e.cases(e.intArg("order"), 2, 4, func(order int) {
		side(a, stride, n, order, func(x []strip) []strip {
			y := make([]strip, order)
			for i := range y {
				y[i] = e.product(x[0], q.at(4*i))
				for j := 1; j < order; j++ {
					e.each(fmla, y[i], x[j], q.at(4*i+j))
				}
			}
			return y
		})
	})
}

func (e *emitter) mixRows() { e.mix("cols", e.fromLeft) }
func (e *emitter) mixCols() { e.mix("rows", e.fromRight) }

// reflection returns the transform by the reflector of order 3 whose fields are in r.
func (e *emitter) reflection(r strip) transform {
	return func(x []strip) []strip {
		sum := e.move(e.strip(len(x[0])), x[0])
		e.each(fmla, sum, x[2], r.at(v2))
		e.each(fmla, sum, x[1], r.at(v1))
		for _, i := range []int{1, 2, 0} { // row 0 last: the next reflector of a chain does not wait for it
			e.each(fmls, x[i], sum, r.at(t0+i))
		}
		return x
	}
}

// rotation returns the transform by the rotation whose cosine and sine are in r.
func (e *emitter) rotation(r strip) transform {
	cos, sin := r.at(0), r.at(1)
	return func(x []strip) []strip {
		upper, lower := e.product(x[1], sin), e.product(x[1], cos)
		e.each(fmls, lower, x[0], sin)
		e.each(fmla, upper, x[0], cos)
		return []strip{upper, lower}
	}
}

func (e *emitter) bulgeStep() {
	stride, reflect := e.strideArg("stride"), e.reflection(e.load(e.intArg("r"), reflectorFields))
	e.fromLeft(e.baseArg("left"), stride, e.intArg("cols"), 3, reflect)
	e.fromRight(e.baseArg("right"), stride, e.intArg("rows"), 3, reflect)
}

// chain rolls a window of order rows down each strip. Every link loads one
// row, transforms the window, and stores one row.
func (e *emitter) chain(order, linkFields int, transformBy func(link strip) transform) {
	a, stride := e.baseArg("a"), e.strideArg("stride")
	e.along(e.intArg("cols"), unrolled, []gp{a}, func(width int) {
		link, rows := e.baseArg("chain"), e.rowPointers(e.copyOf(a), stride, order)
		top, bottom, kept := rows[0], rows[order-1], e.loadRows(rows[:order-1], width)
		e.repeat(e.lenArg("chain"), func() {
			window := transformBy(e.load(link, linkFields))(append(kept, e.load(bottom, width)))
			e.store(window[0], top, width)
			for i, row := range kept {
				e.move(row, window[i+1])
			}
			e.step(stride, top, bottom)
			e.skip(linkFields, link)
		})
		e.storeRows(kept, e.rowPointers(top, stride, order-1), width)
	})
}

func (e *emitter) reflectChain() { e.chain(3, reflectorFields, e.reflection) }
func (e *emitter) rotateChain()  { e.chain(2, 2, e.rotation) }
