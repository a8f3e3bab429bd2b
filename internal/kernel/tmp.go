package kernel

import "math"

func Transpose(r, c int, d []float64, ld int, s []float64, ls int) {
	for i := range r {
		for j := range c {
			d[j*ld+i] = s[i*ls+j]
		}
	}
}
func MatVec(y, a []float64, ld int, x []float64) {
	for i := range y {
		y[i] = 0
		for j, v := range x {
			y[i] += v * a[i*ld+j]
		}
	}
}
func AddVecMat(y, x, a []float64, ld int) {
	for i, v := range x {
		for j := range y {
			y[j] += v * a[i*ld+j]
		}
	}
}
func MaxAbs(x []float64) (m float64) {
	for _, v := range x {
		m = max(m, math.Abs(v))
	}
	return
}
