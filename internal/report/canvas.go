package report

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strconv"
	"strings"
)

// The measures of a chart, in pixels.
const (
	chartWidth   = 380
	plotHeight   = 240
	topMargin    = 10
	rightMargin  = 16
	bottomMargin = 38
	axisMargin   = 62
	letterWidth  = 6.4
	lineHeight   = 13
)

// The style classes of the marks.
const (
	plainInk = "ink0"
	alertInk = "ink1"
	faint    = " faint"
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// A span is a range of the data.
type span struct{ low, high float64 }

// spanOf returns the range of the finite values, with some room at each end.
func spanOf(values ...float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, v := range values {
		if finite(v) {
			s = span{min(s.low, v), max(s.high, v)}
		}
	}
	room := max((s.high-s.low)/20, math.Abs(s.high)*1e-6)
	if !(room > 0 && finite(room)) {
		return span{-1, 1}
	}
	return span{s.low - room, s.high + room}
}

// ticks returns a few round values within the span.
func (s span) ticks() (values []float64) {
	const most = 6
	least := (s.high - s.low) / most
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	for k := math.Ceil(s.low / step); k*step <= s.high && len(values) <= most; k++ {
		values = append(values, k*step+0) // the sum turns −0 into 0
	}
	return values
}

// An axis maps a span to pixels. One with no title has no ticks.
type axis struct {
	span
	title    string
	from, to float64
}

func (a axis) pixel(v float64) float64 { return a.from + (v-a.low)/(a.high-a.low)*(a.to-a.from) }

// A point is a place in pixels.
type point struct{ x, y float64 }

// A canvas is an SVG drawing in the making.
type canvas struct {
	x, y  axis
	svg   strings.Builder
	taken [][2]point // the corners of the labels so far
}

// newCanvas draws the grid of a plot of the usual size.
func newCanvas(xTitle string, x span, yTitle string, y span) *canvas {
	return canvasOn(axis{x, xTitle, axisMargin, chartWidth - rightMargin}, axis{y, yTitle, topMargin + plotHeight, topMargin})
}

func canvasOn(x, y axis) *canvas {
	c := &canvas{x: x, y: y}
	for _, v := range x.ticks() {
		c.line("grid", c.at(v, y.low), c.at(v, y.high))
		c.text(point{x.pixel(v), y.from + 10}, "middle", tickText(v))
	}
	c.text(point{(x.from + x.to) / 2, y.from + 27}, "middle", x.title)
	if y.title == "" {
		return c
	}
	for _, v := range y.ticks() {
		c.line("grid", c.at(x.low, v), c.at(x.high, v))
		c.text(point{x.from - 5, y.pixel(v)}, "end", tickText(v))
	}
	c.svg.WriteString(`<g transform="rotate(-90)">`)
	c.text(point{-(y.from + y.to) / 2, 7}, "middle", y.title)
	c.svg.WriteString("</g>")
	return c
}

func tickText(v float64) string {
	if v >= 1e4 && v < 1e7 && math.Mod(v, 1000) == 0 {
		return tickText(v/1000) + "k"
	}
	return strconv.FormatFloat(v, 'g', 8, 64)
}

func (c *canvas) at(x, y float64) point { return point{c.x.pixel(x), c.y.pixel(y)} }

func (c *canvas) line(class string, p, q point) {
	if finite(p.x + p.y + q.x + q.y) {
		fmt.Fprintf(&c.svg, `<line class="%s" x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f"/>`, class, p.x, p.y, q.x, q.y)
	}
}

func (c *canvas) circle(class string, p point, radius float64) {
	if finite(p.x + p.y + radius) {
		fmt.Fprintf(&c.svg, `<circle class="%s" cx="%.1f" cy="%.1f" r="%.1f"/>`, class, p.x, p.y, radius)
	}
}

// text centres the text's height on p. The anchor is start, middle or end.
func (c *canvas) text(p point, anchor, text string) {
	fmt.Fprintf(&c.svg, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, p.x, p.y+4, anchor, html.EscapeString(text))
}

// label names the mark at p, unless that would cover an earlier label.
func (c *canvas) label(p point, text string) {
	text = Clip(text, 16)
	width := letterWidth * float64(len([]rune(text))+1) // a space parts it from the next
	from := point{p.x + 4, max(p.y-8, lineHeight/2)}
	if from.x+width > chartWidth {
		from.x = p.x - 4 - width
	}
	to := point{from.x + width, from.y + lineHeight}
	for _, box := range c.taken {
		if from.x < box[1].x && box[0].x < to.x && from.y < box[1].y && box[0].y < to.y {
			return
		}
	}
	c.taken = append(c.taken, [2]point{from, to})
	c.text(from, "start", text)
}

func (c *canvas) chart(caption string) Chart {
	return Chart{caption, template.HTML(fmt.Sprintf(`<svg role="img" aria-label="%s" viewBox="0 0 %d %.0f">%s</svg>`,
		html.EscapeString(caption), chartWidth, c.y.from+bottomMargin, c.svg.String()))}
}

// Clip shortens a label to the given number of characters, at least 1, ending it with an ellipsis.
func Clip(label string, most int) string {
	if letters := []rune(label); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return label
}

// evenly returns at most so many indices below n, evenly spread from the first to the last.
func evenly(n, most int) []int {
	indices := make([]int, min(n, most))
	for k := 1; k < len(indices); k++ {
		indices[k] = int(int64(k) * int64(n-1) / int64(len(indices)-1))
	}
	return indices
}
