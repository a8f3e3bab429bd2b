package neon

import "fmt"

// The tile of C takes 24 of the 32 registers, and a row of B takes four more.
// These are kernel.TileRows and kernel.PanelWidth.
const tileRows, panelWidth = 6, 8

type gemmOperands struct {
	a                      []gp // the rows of A
	aCol, b, bRow, c, cRow gp
}

func (e *emitter) gemmRows() {
	g := gemmOperands{
		aCol: e.strideArg("aCol"),
		b:    e.baseArg("b"), bRow: e.strideArg("bRow"),
		c: e.baseArg("c"), cRow: e.strideArg("cRow"),
	}
	cols, bPanel := e.intArg("cols"), e.strideArg("bPanel")
	e.cases(e.intArg("rows"), 1, tileRows, func(rows int) {
		g.a = e.rowPointers(e.baseArg("a"), e.strideArg("aRow"), rows)
		e.pieces(cols, panelWidth, func(width int) {
			e.writeTile(g, e.multiplyTile(g, width), width)
			e.skip(width, g.c)
			if width == panelWidth {
				e.step(bPanel, g.b)
			} else { // the narrow tiles share the last panel
				e.skip(width, g.b)
			}
		})
	})
}

// multiplyTile sums the outer products of A's columns and B's rows in registers.
func (e *emitter) multiplyTile(g gemmOperands, width int) []strip {
	tile, b, column := e.zeroRows(len(g.a), vectorsFor(width)), e.copyOf(g.b), e.gp()
	e.emit("MOVD ZR, %v", column)
	e.repeat(e.intArg("depth"), func() {
		bs := e.load(b, width)
		for i, sums := range tile {
			e.scope(func() { e.each(fmla, sums, bs, e.scalarFrom(fmt.Sprintf("(%v)(%v)", g.a[i], column))) })
		}
		e.step(g.aCol, column)
		e.step(g.bRow, b)
	})
	return tile
}

func (e *emitter) writeTile(g gemmOperands, tile []strip, width int) {
	alpha, row := e.floatArg("alpha"), e.copyOf(g.c)
	e.cases(e.boolArg("add"), 0, 1, func(add int) {
		for _, sums := range tile {
			e.scope(func() {
				if add == 1 {
					old := e.load(row, width)
					e.each(fmla, old, sums, alpha)
					e.store(old, row, width)
				} else {
					e.store(e.product(sums, alpha), row, width)
				}
			})
			e.step(g.cRow, row)
		}
	})
}
