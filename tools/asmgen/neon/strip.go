package neon

import "fmt"

// A strip holds consecutive entries of a row in registers, two in each. An odd
// last entry is loaded and stored as a scalar, which clears the lane beside it.
// It meets the same arithmetic as the others, so it is rounded as they are.
type strip []vec

func vectorsFor(width int) int { return (width + 1) / 2 }

func (e *emitter) strip(vectors int) strip {
	vs := make(strip, vectors)
	for j := range vs {
		vs[j] = e.vec()
	}
	return vs
}

// at returns entry j of the strip.
func (vs strip) at(j int) scalar { return scalar{vs[j/2], j % 2} }

// transfer moves width entries between memory and vs: by fours, then a pair, then one.
func (e *emitter) transfer(vs strip, row gp, width int, twoVectors, operands string) {
	for j := 0; j < width; {
		move, registers, entries := "FMOVD", fmt.Sprintf("F%d", vs[j/2]), 1
		switch {
		case width-j >= 4:
			move, registers, entries = twoVectors, fmt.Sprintf("(F%d, F%d)", vs[j/2], vs[j/2+1]), 4
		case width-j >= 2:
			move, entries = "FMOVQ", 2
		}
		e.emit("%s "+operands, move, registers, fmt.Sprintf("%d(%v)", 8*j, row))
		j += entries
	}
}

func (e *emitter) load(row gp, width int) strip {
	vs := e.strip(vectorsFor(width))
	e.transfer(vs, row, width, "FLDPQ", "%[3]s, %[2]s")
	return vs
}

func (e *emitter) store(vs strip, row gp, width int) { e.transfer(vs, row, width, "FSTPQ", "%s, %s") }

func (e *emitter) loadRows(rows []gp, width int) []strip {
	block := make([]strip, len(rows))
	for i, row := range rows {
		block[i] = e.load(row, width)
	}
	return block
}

func (e *emitter) storeRows(block []strip, rows []gp, width int) {
	for i, row := range rows {
		e.store(block[i], row, width)
	}
}

func (e *emitter) zeroRows(rows, vectors int) []strip {
	block := make([]strip, rows)
	for i := range block {
		block[i] = e.zeros(vectors)
	}
	return block
}

// scalarFrom loads an operand, given as the assembler spells it.
func (e *emitter) scalarFrom(operand string) scalar {
	v := e.vec()
	e.emit("FMOVD %s, F%d", operand, v)
	return scalar{vec: v}
}

// storeSums stores the total of each strip, side by side, and moves out past them.
func (e *emitter) storeSums(sums []strip, out gp) {
	for _, vs := range sums {
		e.emit("FMOVD.P F%d, 8(%v)", e.sum(vs).vec, out)
	}
}

// transposed returns the columns of a block of the given width. An odd last row is paired with itself.
func (e *emitter) transposed(block []strip, width int) []strip {
	columns := make([]strip, width)
	for j := range columns {
		columns[j] = e.strip(vectorsFor(len(block)))
		for k, v := range columns[j] {
			upper, lower := block[2*k], block[min(2*k+1, len(block)-1)]
			e.native([]string{"VZIP1", "VZIP2"}[j%2], v, upper[j/2], lower[j/2])
		}
	}
	return columns
}
