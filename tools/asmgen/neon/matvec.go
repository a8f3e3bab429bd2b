package neon

import "slices"

// The products of a matrix with a few vectors take it in blocks of this shape.
const blockRows, blockCols = 4, 4

// addDots adds to sums[i] the lanewise product of row i of the block with x.
func (e *emitter) addDots(sums, block []strip, x strip) {
	for i, row := range block {
		e.pairwise(fmla, sums[i], row, x)
	}
}

// addRows adds to sum each row of the block times its weight.
func (e *emitter) addRows(sum strip, block []strip, weights strip) {
	for i, row := range block {
		e.each(fmla, sum, row, weights.at(i))
	}
}

// rowDots returns strips whose lanes add up to the products of the rows with x.
func (e *emitter) rowDots(rows []gp, x, n gp) []strip {
	sums := e.zeroRows(len(rows), vectorsFor(blockCols))
	e.along(n, blockCols, append([]gp{x}, rows...), func(width int) {
		e.addDots(sums, e.loadRows(rows, width), e.load(x, width))
	})
	return sums
}

func (e *emitter) matVec() {
	x, y, n := e.baseArg("x"), e.baseArg("y"), e.lenArg("x")
	e.rowGroups(e.baseArg("a"), e.strideArg("stride"), e.lenArg("y"), blockRows, func(rows []gp) {
		e.storeSums(e.rowDots(rows, x, n), y)
	})
}

func (e *emitter) addVecMat() {
	x, y, n := e.baseArg("x"), e.baseArg("y"), e.lenArg("y")
	e.rowGroups(e.baseArg("a"), e.strideArg("stride"), e.lenArg("x"), blockRows, func(rows []gp) {
		weights := e.load(x, len(rows))
		e.along(n, unrolled, append([]gp{y}, rows...), func(width int) {
			sum := e.load(y, width)
			e.addRows(sum, e.loadRows(rows, width), weights)
			e.store(sum, y, width)
		})
		e.skip(len(rows), x)
	})
}

// dots keeps a sum for each of a few rows of A with each of up to four rows of X.
func (e *emitter) dots() {
	a, stride, height, n := e.baseArg("a"), e.strideArg("aStride"), e.intArg("rows"), e.intArg("n")
	e.cases(e.intArg("count"), 1, 4, func(count int) {
		xs, outs := e.rowsArg("x", count), e.rowsArg("c", count)
		e.rowGroups(a, stride, height, blockRows, func(rows []gp) {
			sums := e.zeroRows(count*len(rows), 1)
			e.along(n, blockCols, slices.Concat(xs, rows), func(width int) {
				block := e.loadRows(rows, width)
				for j, x := range xs {
					e.scope(func() { e.addDots(sums[j*len(rows):], block, e.load(x, width)) })
				}
			})
			for j, out := range outs {
				e.storeSums(sums[j*len(rows):][:len(rows)], out)
			}
		})
	})
}

// twoWays uses each vector of A four times while it is in a register.
func (e *emitter) twoWays() {
	xs, ys, ws, zs, n := e.rowsArg("x", 2), e.rowsArg("y", 2), e.rowsArg("w", 2), e.rowsArg("z", 2), e.intArg("n")
	e.rowGroups(e.baseArg("a"), e.strideArg("aStride"), e.intArg("rows"), blockRows, func(rows []gp) {
		weights, sums := e.loadRows(ws, len(rows)), [][]strip{e.zeroRows(len(rows), 1), e.zeroRows(len(rows), 1)}
		e.along(n, blockCols, slices.Concat(xs, zs, rows), func(width int) {
			block, x, z := e.loadRows(rows, width), e.loadRows(xs, width), e.loadRows(zs, width)
			for j := range 2 {
				e.addDots(sums[j], block, x[j])
				e.addRows(z[j], block, weights[j])
			}
			e.storeRows(z, zs, width)
		})
		for j, y := range ys {
			e.storeSums(sums[j], y)
		}
		e.skip(len(rows), ws...)
	})
}

// reflectLeft keeps one strip of τ·vᵀA in registers between forming it and subtracting it.
func (e *emitter) reflectLeft() {
	a, stride, tau := e.baseArg("a"), e.strideArg("stride"), e.floatArg("tau")
	e.along(e.intArg("cols"), 2*unrolled, []gp{a}, func(width int) {
		eachRow := func(body func(row gp, x strip, vi scalar)) {
			row, v := e.copyOf(a), e.baseArg("v")
			e.repeat(e.lenArg("v"), func() {
				body(row, e.load(row, width), e.load(v, 1).at(0))
				e.step(stride, row)
				e.skip(1, v)
			})
		}
		w := e.zeros(vectorsFor(width))
		eachRow(func(_ gp, x strip, vi scalar) { e.each(fmla, w, x, vi) })
		e.each(fmul, w, w, tau)
		eachRow(func(row gp, x strip, vi scalar) {
			e.each(fmls, x, w, vi)
			e.store(x, row, width)
		})
	})
}

func (e *emitter) reflectRight() {
	v, n, tau := e.baseArg("v"), e.lenArg("v"), e.floatArg("tau")
	e.rowGroups(e.baseArg("a"), e.strideArg("stride"), e.intArg("rows"), blockRows, func(rows []gp) {
		var weights []scalar
		for _, sums := range e.rowDots(rows, v, n) {
			weights = append(weights, e.product(strip{e.sum(sums).vec}, tau).at(0))
		}
		e.along(n, blockCols, append([]gp{v}, rows...), func(width int) {
			block, vs := e.loadRows(rows, width), e.load(v, width)
			for i, x := range block {
				e.each(fmls, x, vs, weights[i])
			}
			e.storeRows(block, rows, width)
		})
	})
}
