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

// SparseRows sets Y = A·X. Row i of A is the entries of columns and values from
// start[i] up to start[i+1]. X and Y have width columns, 1, 2 or 4, and no padding.
//
// The caller vouches that start rises, and that X has a row for every entry of
// columns: the assembly does not check each index.
func SparseRows(y []float64, start []int, columns []int32, values, x []float64, width int) {
	_, _, _ = y[:(len(start)-1)*width], columns[:start[len(start)-1]], values[:start[len(start)-1]]
	for len(start) > 1 {
		rows := len(start) - 1
		for rows > 1 && rows+start[rows]-start[0] > maxCall/4 {
			rows /= 2
		}
		sparseRows(y, start[:rows+1], columns, values, x, width)
		y, start = y[rows*width:], start[rows:]
	}
}

func sparseRowsGo(y []float64, start []int, columns []int32, values, x []float64, width int) {
	for i, end := range start[1:] {
		for c := range width {
			sum := 0.0
			for k := start[i]; k < end; k++ {
				sum += values[k] * x[int(columns[k])*width+c]
			}
			y[i*width+c] = sum
		}
	}
}
