package neon

// unrolled is the number of entries in each step of a loop over vectors.
const unrolled = 8

// entrywise walks the named slices, which are as long as x. It hands body a
// strip of each input, and stores the strips that it returns in the outputs.
func (e *emitter) entrywise(outputs, inputs []string, body func(in []strip) []strip) {
	var all []gp
	known := map[string]gp{}
	pointers := func(names []string) (rows []gp) {
		for _, name := range names {
			if _, ok := known[name]; !ok {
				known[name] = e.baseArg(name)
				all = append(all, known[name])
			}
			rows = append(rows, known[name])
		}
		return rows
	}
	from, to := pointers(inputs), pointers(outputs)
	e.pieces(e.lenArg("x"), unrolled, func(width int) {
		e.storeRows(body(e.loadRows(from, width)), to, width)
		e.skip(width, all...)
	})
}

// fold is entrywise with no outputs.
func (e *emitter) fold(inputs []string, body func(in []strip)) {
	e.entrywise(nil, inputs, func(in []strip) []strip {
		body(in)
		return nil
	})
}

func (e *emitter) dot() {
	sums := e.zeros(vectorsFor(unrolled))
	e.fold([]string{"x", "y"}, func(in []strip) { e.pairwise(fmla, sums, in[0], in[1]) })
	e.returnFloat(e.sum(sums))
}

// maxAbs relies on fmax to keep a NaN, and adds 0·largest to turn infinity into one.
func (e *emitter) maxAbs() {
	largest := e.zeros(vectorsFor(unrolled))
	e.fold([]string{"x"}, func(in []strip) {
		for j, v := range in[0] {
			e.unary(fabs, v, v)
			e.binary(fmax, largest[j], largest[j], v)
		}
	})
	result := strip{e.reduce(fmax, fmaxp, largest).vec}
	e.pairwise(fmla, result, result, e.zeros(1))
	e.returnFloat(result.at(0))
}

// nonzeros counts in integers: a lane in which any bit but the sign is set tests as −1.
func (e *emitter) nonzeros() {
	counts := e.zeros(vectorsFor(unrolled))
	e.fold([]string{"x"}, func(in []strip) {
		for j, v := range in[0] {
			e.unary(fabs, v, v)
			e.native("VCMTST", v, v, v)
			e.native("VSUB", counts[j], counts[j], v)
		}
	})
	for _, v := range counts {
		e.unary(ucvtf, v, v)
	}
	e.returnFloat(e.sum(counts))
}

func (e *emitter) axpy() {
	alpha := e.floatArg("alpha")
	e.entrywise([]string{"y"}, []string{"x", "y"}, func(in []strip) []strip {
		e.each(fmla, in[1], in[0], alpha)
		return in[1:]
	})
}

func (e *emitter) scale() {
	alpha := e.floatArg("alpha")
	e.entrywise([]string{"y"}, []string{"x"}, func(in []strip) []strip { return []strip{e.product(in[0], alpha)} })
}

func (e *emitter) multiply() {
	e.entrywise([]string{"z"}, []string{"x", "y"}, func(in []strip) []strip {
		e.pairwise(fmul, in[0], in[0], in[1])
		return in[:1]
	})
}

func (e *emitter) quadratic() {
	xx, yy, xy := e.floatArg("xx"), e.floatArg("yy"), e.floatArg("xy")
	e.entrywise([]string{"z"}, []string{"x", "y"}, func(in []strip) []strip {
		x, y := in[0], in[1]
		linear, sum := e.product(x, xx), e.product(y, yy)
		e.each(fmla, linear, y, xy)
		e.pairwise(fmul, sum, sum, y)
		e.pairwise(fmla, sum, linear, x)
		return []strip{sum}
	})
}

// inflate adds (scale·weight/2 − 1/2)·(x + y) to both x and y.
func (e *emitter) inflate() {
	minusHalf := e.scalarFrom("$-0.5").vec
	e.emit("VDUP %v.D[0], %[1]v.D2", minusHalf)
	minusHalfScale := e.product(strip{minusHalf}, e.floatArg("scale"))[0]
	e.entrywise([]string{"x", "y"}, []string{"x", "y", "weights"}, func(in []strip) []strip {
		x, y, weights := in[0], in[1], in[2]
		gain, sum := e.strip(len(x)), e.strip(len(x))
		for j := range x {
			e.move(gain[j:], strip{minusHalf})
			e.binary(fadd, sum[j], x[j], y[j])
		}
		e.each(fmls, gain, weights, minusHalfScale)
		e.pairwise(fmla, x, gain, sum)
		e.pairwise(fmla, y, gain, sum)
		return in[:2]
	})
}
