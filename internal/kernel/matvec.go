package kernel

// MatVec sets y = A·x, where A is len(y)×len(x).
func MatVec(y, a []float64, stride int, x []float64) {
	if len(x) == 0 {
		clear(y)
		return
	}
	for i := 0; i < len(y); {
		rows := perCall(len(y)-i, len(x))
		matVec(y[i:i+rows], span(a[i*stride:], stride, rows, len(x)), stride, x)
		i += rows
	}
}

func matVecGo(y, a []float64, stride int, x []float64) {
	for i := range y {
		y[i] = dotGo(x, a[i*stride:])
	}
}

// AddVecMat adds Aᵀ·x to y, where A is len(x)×len(y).
func AddVecMat(y, x, a []float64, stride int) {
	for i := 0; i < len(x) && len(y) > 0; {
		rows := perCall(len(x)-i, len(y))
		addVecMat(y, x[i:i+rows], span(a[i*stride:], stride, rows, len(y)), stride)
		i += rows
	}
}

func addVecMatGo(y, x, a []float64, stride int) {
	row := func(i int) []float64 { return a[i*stride:][:len(y)] }
	i := 0
	for ; i+4 <= len(x); i += 4 { // four rows share each load and store of y
		x0, x1, x2, x3 := x[i], x[i+1], x[i+2], x[i+3]
		a0, a1, a2, a3 := row(i), row(i+1), row(i+2), row(i+3)
		for j := range y {
			y[j] = y[j] + x0*a0[j] + x1*a1[j] + x2*a2[j] + x3*a3[j]
		}
	}
	for ; i < len(x); i++ {
		axpyGo(y, x[i], row(i))
	}
}

// ReflectLeft sets A = (I − τvvᵀ)·A, where A is len(v)×cols.
func ReflectLeft(a []float64, stride, cols int, v []float64, tau float64) {
	for j := 0; j < cols && len(v) > 0; {
		width := perCall(cols-j, len(v))
		reflectLeft(span(a[j:], stride, len(v), width), stride, width, v, tau)
		j += width
	}
}

func reflectLeftGo(a []float64, stride, cols int, v []float64, tau float64) {
	const strip = 64
	for j := 0; j < cols; j += strip {
		var buffer [strip]float64
		w := buffer[:min(strip, cols-j)]
		addVecMatGo(w, v, a[j:], stride)
		for i, vi := range v {
			axpyGo(a[i*stride+j:], -tau*vi, w)
		}
	}
}

// ReflectRight sets A = A·(I − τvvᵀ), where A is rows×len(v).
func ReflectRight(a []float64, stride, rows int, v []float64, tau float64) {
	for i := 0; i < rows && len(v) > 0; {
		height := perCall(rows-i, len(v))
		reflectRight(span(a[i*stride:], stride, height, len(v)), stride, height, v, tau)
		i += height
	}
}

func reflectRightGo(a []float64, stride, rows int, v []float64, tau float64) {
	for i := range rows {
		row := a[i*stride:]
		axpyGo(row, -tau*dotGo(v, row), v)
	}
}
