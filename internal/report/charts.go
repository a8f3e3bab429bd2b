package report

import (
	"math"
	"slices"
	"strconv"
)

// An Eigenvalue is a point of the complex plane. It is NaN if it was not found.
type Eigenvalue struct {
	Value       complex128
	HasInterval bool
}

// Spectrum draws eigenvalues, numbered from 1, beside the disc that those of the
// noise fill. A component must lie outside the ring at so many radii.
func Spectrum(values []Eigenvalue, radius, radii float64) Chart {
	const width, leastHeight = chartWidth - rightMargin - axisMargin, 110
	ring := radius * radii
	across, up := []float64{-ring, ring}, []float64{-ring, ring}
	for _, v := range values {
		across, up = append(across, real(v.Value)), append(up, imag(v.Value), -imag(v.Value))
	}
	// Both axes have one scale, so that the disc is round.
	x, y := spanOf(across...), spanOf(up...)
	perPixel := (x.high - x.low) / width
	if ring > 0 {
		perPixel = max(perPixel, 2*y.high/plotHeight)
	}
	height := min(max(2*y.high/perPixel, leastHeight), plotHeight)
	about := func(middle, pixels float64) span { return span{middle - pixels*perPixel/2, middle + pixels*perPixel/2} }
	c := canvasOn(axis{about((x.low+x.high)/2, width), "real part", axisMargin, axisMargin + width},
		axis{about(0, height), "imaginary part", topMargin + height, topMargin})
	c.circle("disc", c.at(0, 0), radius/perPixel)
	c.circle("ring", c.at(0, 0), ring/perPixel)
	for l, v := range values {
		ink, p := alertInk, c.at(real(v.Value), imag(v.Value))
		if v.HasInterval {
			ink = plainInk
		}
		if c.circle(ink, p, 3.5); finite(p.x + p.y) {
			c.label(p, strconv.Itoa(l+1))
		}
	}
	return c.chart("Noise fills the grey disc, and a component must clear the dashed ring. Red ones have no interval.")
}

// NormalQuantiles draws the Q-Q plot of standardised errors. Honest ones lie along the dashed line.
func NormalQuantiles(caption string, errors []float64) Chart {
	sorted := slices.DeleteFunc(slices.Clone(errors), func(z float64) bool { return !finite(z) })
	slices.Sort(sorted)
	quantile := func(i int) float64 { return math.Sqrt2 * math.Erfinv((2*float64(i)+1)/float64(len(sorted))-1) }
	edge := 3.0
	if len(sorted) > 0 {
		edge = max(edge, -quantile(0))
	}
	c := newCanvas("standard normal quantile", spanOf(-edge, edge), "standardised error", spanOf(append(sorted, -edge, edge)...))
	c.line("guide", c.at(-edge, -edge), c.at(edge, edge))
	for _, i := range evenly(len(sorted), maxIntervals) {
		c.circle(plainInk, c.at(quantile(i), sorted[i]), 1.6)
	}
	return c.chart(caption)
}

// A Curve is a named line through the points (X[i], Y[i]).
type Curve struct {
	Name string
	X, Y []float64
}

// Curves draws up to three curves in different colours, with a legend above them.
func Curves(caption, xTitle, yTitle string, curves []Curve) Chart {
	xs, ys := []float64{}, []float64{0}
	for _, curve := range curves {
		xs, ys = append(xs, curve.X...), append(ys, curve.Y...)
	}
	y := spanOf(ys...)
	y.high += (y.high - y.low) / 12 // room for the legend
	c := newCanvas(xTitle, spanOf(xs...), yTitle, y)
	for k, curve := range curves {
		ink, key := "ink"+strconv.Itoa(k), point{axisMargin + 10 + 105*float64(k), topMargin + 6}
		c.circle(ink, key, 4)
		c.text(point{key.x + 8, key.y}, "start", curve.Name)
		for i, x := range curve.X {
			before := max(i-1, 0)
			c.line(ink, c.at(curve.X[before], curve.Y[before]), c.at(x, curve.Y[i]))
			c.circle(ink, c.at(x, curve.Y[i]), 3)
		}
	}
	return c.chart(caption)
}
