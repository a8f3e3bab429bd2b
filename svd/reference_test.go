package svd_test

import (
	"math"
	"slices"

	"github.com/eigenci/eigenci/matrix"
)

// extendedSingularValues is an independent reference for a matrix with graded
// columns: textbook one-sided Jacobi, with its rotations in double-double arithmetic.
func extendedSingularValues(a matrix.Dense) (values []float64) {
	columns := make([][]twofold, a.Cols)
	for j := range columns {
		for _, x := range a.Col(j) {
			columns[j] = append(columns[j], twofold{hi: x})
		}
	}
	slices.SortFunc(columns, func(x, y []twofold) int { return int(math.Copysign(1, dot(y, y).hi-dot(x, x).hi)) })
	for rotated := true; rotated; {
		rotated = false
		for p, x := range columns {
			xx := dot(x, x).hi
			for _, y := range columns[p+1:] {
				xy, yy := plainDot(x, y), plainDot(y, y)
				if math.Abs(xy) <= 1e-10*math.Sqrt(xx)*math.Sqrt(yy) {
					continue
				}
				rotate(x, y, math.Atan(2*xy/(xx-yy))/2)
				rotated, xx = true, plainDot(x, x)
			}
		}
	}
	for _, x := range columns {
		values = append(values, math.Sqrt(dot(x, x).hi))
	}
	slices.Sort(values)
	slices.Reverse(values)
	return values
}

// A twofold is the exact sum hi + lo.
type twofold struct{ hi, lo float64 }

func (x twofold) plus(y twofold) twofold {
	sum := x.hi + y.hi
	part := sum - x.hi
	lo := (x.hi - (sum - part)) + (y.hi - part) + x.lo + y.lo
	return twofold{sum + lo, lo - ((sum + lo) - sum)}
}

func (x twofold) times(y twofold) twofold {
	product := float64(x.hi * y.hi)
	return twofold{product, math.FMA(x.hi, y.hi, -product) + x.hi*y.lo + x.lo*y.hi}
}

func dot(x, y []twofold) (sum twofold) {
	for i := range x {
		sum = sum.plus(x[i].times(y[i]))
	}
	return sum
}

func plainDot(x, y []twofold) (sum float64) {
	for i := range x {
		sum += x[i].hi * y[i].hi
	}
	return sum
}

// rotate corrects the cosine, so that the rotation is orthogonal to twofold precision.
func rotate(x, y []twofold, angle float64) {
	sin, cos := math.Sincos(angle)
	s, c := twofold{hi: sin}, twofold{hi: cos}
	c.lo = -c.times(c).plus(s.times(s)).plus(twofold{hi: -1}).hi / (2 * cos)
	for i := range x {
		x[i], y[i] = c.times(x[i]).plus(s.times(y[i])), c.times(y[i]).plus(twofold{hi: -sin}.times(x[i]))
	}
}
