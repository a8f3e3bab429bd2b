package kernel

// Sparse is some rows of a sparse matrix A, few enough for one call. Row i is
// the entries of Columns and Values from Start[i] up to Start[i+1].
//
// Its methods take X and Y with width columns, 1, 2 or 4, and no padding. The
// caller vouches that Start rises, and that X has a row for every entry of
// Columns: the assembly does not check each index.
type Sparse struct {
	Start   []int
	Columns []int32
	Values  []float64
}

func (a Sparse) fits(y []float64, width int) (notEmpty bool) {
	rows := len(a.Start) - 1
	_, _, _ = y[:rows*width], a.Columns[:a.Start[rows]], a.Values[:a.Start[rows]]
	return rows > 0
}

// Multiply sets Y = A·X.
func (a Sparse) Multiply(y, x []float64, width int) {
	if a.fits(y, width) {
		sparseRows(y, a.Start, a.Columns, a.Values, x, width)
	}
}

// AddSamples adds to each stored entry of A that of Y·Xᵀ.
func (a Sparse) AddSamples(y, x []float64, width int) {
	if a.fits(y, width) {
		sampleRows(y, a.Start, a.Columns, a.Values, x, width)
	}
}

func sampleRowsGo(y []float64, start []int, columns []int32, values, x []float64, width int) {
	for i, end := range start[1:] {
		for k := start[i]; k < end; k++ {
			values[k] += dotGo(y[i*width:][:width], x[int(columns[k])*width:])
		}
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
