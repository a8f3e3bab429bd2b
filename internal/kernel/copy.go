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
	const vector, leaf = 8, 64
	switch {
	case rows < vector || cols < vector:
		transposeGo(rows, cols, dst, dstStride, src, srcStride)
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

func transposeGo(rows, cols int, dst []float64, dstStride int, src []float64, srcStride int) {
	for i := range rows {
		for j := range cols {
			dst[j*dstStride+i] = src[i*srcStride+j]
		}
	}
}
