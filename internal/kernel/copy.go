package kernel

// CopyBlock copies the rows×cols matrix src to dst.
func CopyBlock(rows, cols int, dst []float64, dstStride int, src []float64, srcStride int) {
	for i := 0; i < rows && cols > 0; {
		height := perCall(rows-i, cols)
		copyBlock(height, cols, span(dst[i*dstStride:], dstStride, height, cols), dstStride,
			span(src[i*srcStride:], srcStride, height, cols), srcStride)
		i += height
	}
}

func copyBlockGo(rows, cols int, dst []float64, dstStride int, src []float64, srcStride int) {
	for i := range rows {
		copy(dst[i*dstStride:][:cols], src[i*srcStride:])
	}
}

// Transpose writes the transpose of the rows×cols matrix src to dst.
func Transpose(rows, cols int, dst []float64, dstStride int, src []float64, srcStride int) {
	// Halving the longer side keeps both matrices in cache, whatever its size.
	const vector, leaf, thinLeaf = 8, 64, 512
	switch {
	case min(rows, cols) < 2 || max(rows, cols) < vector:
		transposeGo(rows, cols, dst, dstStride, src, srcStride)
	case min(rows, cols) < vector && max(rows, cols) <= thinLeaf:
		transposeThin(rows, cols, dst, dstStride, src, srcStride)
	case rows <= leaf && cols <= leaf:
		transpose(rows, cols, span(dst, dstStride, cols, rows), dstStride, span(src, srcStride, rows, cols), srcStride)
	case rows > cols:
		half := rows / 2 &^ (vector - 1)
		Transpose(half, cols, dst, dstStride, src, srcStride)
		Transpose(rows-half, cols, dst[half:], dstStride, src[half*srcStride:], srcStride)
	default:
		half := cols / 2 &^ (vector - 1)
		Transpose(rows, half, dst, dstStride, src, srcStride)
		Transpose(rows, cols-half, dst[half*dstStride:], dstStride, src[half:], srcStride)
	}
}

// transposeThin goes by pairs of the few rows or columns, and takes an odd one of either by itself.
func transposeThin(rows, cols int, dst []float64, dstStride int, src []float64, srcStride int) {
	_, _ = span(dst, dstStride, cols, rows), span(src, srcStride, rows, cols)
	evenRows, evenCols := rows&^1, cols&^1
	for k := 0; k < min(evenRows, evenCols); k += 2 {
		if rows < cols {
			transposePairs(2, evenCols, dst[k:], dstStride, src[k*srcStride:], srcStride)
		} else {
			transposePairs(evenRows, 2, dst[k*dstStride:], dstStride, src[k:], srcStride)
		}
	}
	if rows > evenRows {
		transposeGo(1, cols, dst[evenRows:], dstStride, src[evenRows*srcStride:], srcStride)
	}
	if cols > evenCols {
		transposeGo(rows, 1, dst[evenCols*dstStride:], dstStride, src[evenCols:], srcStride)
	}
}

func transposePairsGo(rows, cols int, dst []float64, dstStride int, src []float64, srcStride int) {
	transposeGo(rows, cols, dst, dstStride, src, srcStride)
}

func transposeGo(rows, cols int, dst []float64, dstStride int, src []float64, srcStride int) {
	if cols == 1 && srcStride == 1 || rows == 1 && dstStride == 1 {
		copy(dst[:rows*cols], src[:rows*cols])
		return
	}
	for i := range rows {
		for j := range cols {
			dst[j*dstStride+i] = src[i*srcStride+j]
		}
	}
}
