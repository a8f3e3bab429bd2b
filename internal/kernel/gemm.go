package kernel

// TileRows is the height of the tile of C that the GEMM kernel keeps in registers.
const TileRows = 6

// PanelWidth returns the width of that tile.
func PanelWidth() int {
	if active == avx512 {
		return 32
	}
	return 8
}

// A Product describes C = alpha·A·B, or C += alpha·A·B if Add is set, for
// blocks that fit in cache. C is Rows×Cols and A is Rows×Depth.
//
// A has a stride in each direction, so it may be transposed. B is a series of
// panels of w = [PanelWidth] columns, which describes a packed copy as well as
// a matrix in place (BPanel = w):
//
//	A(i, k) = A[i*ARow + k*ACol]
//	B(k, j) = B[(j/w)*BPanel + k*BRow + j%w]
//	C(i, j) = C[i*CRow + j]
type Product struct {
	Rows, Cols, Depth int
	Alpha             float64
	Add               bool
	A, B, C           []float64
	ARow, ACol        int
	BRow, BPanel      int
	CRow              int
}

// Run computes the product. No size may be zero. Each entry is summed in the
// order of k, so its bits do not depend on where in the block it lies.
func (p *Product) Run() {
	w := PanelWidth()
	b := span(p.B[(p.Cols-1)/w*p.BPanel:], p.BRow, p.Depth, (p.Cols-1)%w+1)
	_, _, _ = b[0], p.A[(p.Rows-1)*p.ARow+(p.Depth-1)*p.ACol], p.C[(p.Rows-1)*p.CRow+p.Cols-1]
	for i := 0; i < p.Rows; {
		rows := min(TileRows, p.Rows-i)
		if left := p.Rows - i; left > TileRows && left < TileRows+3 {
			rows = 4 // a last tile of one or two rows could not keep the multipliers busy
		}
		gemmRows(rows, p.Cols, p.Depth, p.Alpha, p.A[i*p.ARow:], p.ARow, p.ACol, p.B, p.BRow, p.BPanel, p.C[i*p.CRow:], p.CRow, p.Add)
		i += rows
	}
}

func gemmRowsGo(rows, cols, depth int, alpha float64, a []float64, aRow, aCol int, b []float64, bRow, bPanel int, c []float64, cRow int, add bool) {
	const w = 8
	for j := 0; j < cols; j += w {
		panel, width := b[j/w*bPanel:], min(w, cols-j)
		for i := range rows {
			sums, out := rowTimesPanel(a[i*aRow:], aCol, panel, bRow, depth, width), c[i*cRow+j:][:width]
			if !add {
				clear(out)
			}
			axpyGo(out, alpha, sums[:width])
		}
	}
}

func rowTimesPanel(a []float64, aCol int, b []float64, bRow, depth, width int) (sums [8]float64) {
	if width < len(sums) {
		for k := range depth {
			axpyGo(sums[:], a[k*aCol], b[k*bRow:][:width])
		}
		return sums
	}
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	for inA, inB := 0, 0; depth > 0; inA, inB, depth = inA+aCol, inB+bRow, depth-1 {
		x, y := a[inA], b[inB:inB+8:inB+8]
		s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
	}
	return [8]float64{s0, s1, s2, s3, s4, s5, s6, s7}
}
