package kernel

// The kernels of this file multiply a large matrix by a few vectors, for
// little more than the cost of reading it.

// Dots describes C = X·Aᵀ, the inner products of Count rows of X with Rows
// rows of A, all of the given Length.
type Dots struct {
	Rows, Count, Length       int
	A, X, C                   []float64
	AStride, XStride, CStride int
}

// Run computes the products.
func (d *Dots) Run() {
	const group = 4
	for i := 0; i < d.Rows; {
		rows := perCall(d.Rows-i, d.Length)
		for j := 0; j < d.Count; j += group {
			count := min(group, d.Count-j)
			c := span(d.C[j*d.CStride+i:], d.CStride, count, rows)
			if d.Length == 0 {
				dotsGo(c, d.CStride, nil, 0, rows, nil, 0, count, 0)
				continue
			}
			dots(c, d.CStride, span(d.A[i*d.AStride:], d.AStride, rows, d.Length), d.AStride, rows,
				span(d.X[j*d.XStride:], d.XStride, count, d.Length), d.XStride, count, d.Length)
		}
		i += rows
	}
}

func dotsGo(c []float64, cStride int, a []float64, aStride, rows int, x []float64, xStride, count, n int) {
	for j := range count {
		matVecGo(c[j*cStride:][:rows], a, aStride, x[j*xStride:][:n])
	}
}

// TwoWays describes Y = X·Aᵀ and Z += W·A, in one reading of an A that fits in
// cache or is a few rows. A is Rows×Cols, and the others have two rows each.
type TwoWays struct {
	Rows, Cols                                  int
	A, X, Y, W, Z                               []float64
	AStride, XStride, YStride, WStride, ZStride int
}

// Run computes the products. No size may be zero.
func (t *TwoWays) Run() {
	twoWays(span(t.Y, t.YStride, 2, t.Rows), span(t.Z, t.ZStride, 2, t.Cols), t.YStride, t.ZStride,
		span(t.A, t.AStride, t.Rows, t.Cols), t.AStride, t.Rows,
		span(t.X, t.XStride, 2, t.Cols), span(t.W, t.WStride, 2, t.Rows), t.XStride, t.WStride, t.Cols)
}

func twoWaysGo(y, z []float64, yStride, zStride int, a []float64, aStride, rows int, x, w []float64, xStride, wStride, n int) {
	dotsGo(y, yStride, a, aStride, rows, x, xStride, 2, n)
	for j := range 2 {
		addVecMatGo(z[j*zStride:][:n], w[j*wStride:][:rows], a, aStride)
	}
}
