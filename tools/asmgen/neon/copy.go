package neon

func (e *emitter) copyBlock() {
	dst, src, cols := e.baseArg("dst"), e.baseArg("src"), e.intArg("cols")
	dstStride, srcStride := e.strideArg("dstStride"), e.strideArg("srcStride")
	e.repeat(e.intArg("rows"), func() {
		e.along(cols, unrolled, []gp{dst, src}, func(width int) { e.store(e.load(src, width), dst, width) })
		e.step(dstStride, dst)
		e.step(srcStride, src)
	})
}

// transpose turns over one block at a time. It takes any shape, so it serves for transposePairs too.
func (e *emitter) transpose() {
	dst, dstStride, cols := e.baseArg("dst"), e.strideArg("dstStride"), e.intArg("cols")
	e.rowGroups(e.baseArg("src"), e.strideArg("srcStride"), e.intArg("rows"), blockRows, func(rows []gp) {
		out := e.copyOf(dst)
		e.along(cols, blockCols, rows, func(width int) {
			for _, column := range e.transposed(e.loadRows(rows, width), width) {
				e.store(column, out, len(rows))
				e.step(dstStride, out)
			}
		})
		e.skip(len(rows), dst)
	})
}
