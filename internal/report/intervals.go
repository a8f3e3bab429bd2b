package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// An Interval is a named estimate with its bounds, which are NaN if it has none.
type Interval struct {
	Label            string
	Value, Low, High float64
}

// The most that one chart shows.
const (
	maxRows      = 60  // labelled rows
	extremeRows  = 9   // labelled rows at each end, if there are more
	maxIntervals = 250 // unlabelled intervals
	maxPoints    = 300 // points of a scatter plot
	maxOutermost = 60  // of those, the ones chosen for their distance from the origin
	maxLabels    = 30  // of those, the ones that get a label if there is room
)

// rising returns the intervals that have a value, sorted by it.
func rising(intervals []Interval) []Interval {
	sorted := slices.DeleteFunc(slices.Clone(intervals), func(e Interval) bool { return !finite(e.Value) })
	slices.SortFunc(sorted, func(a, b Interval) int { return cmp.Compare(a.Value, b.Value) })
	return sorted
}

// extent returns the span of the chosen intervals, and of any further values.
func extent(intervals []Interval, chosen []int, values ...float64) span {
	for _, i := range chosen {
		values = append(values, intervals[i].Value, intervals[i].Low, intervals[i].High)
	}
	return spanOf(values...)
}

// Sorted draws intervals in order of their values, each in a labelled row. If
// they are too many, one chart has the two ends and a second has the whole range.
func Sorted(title string, intervals []Interval) []Chart {
	sorted := rising(intervals)
	n := len(sorted)
	if n == 0 {
		return nil
	} else if n <= maxRows {
		return []Chart{labelledRows(sorted).chart(title + ", sorted.")}
	}
	between := Interval{fmt.Sprintf("… %d more", n-2*extremeRows), math.NaN(), math.NaN(), math.NaN()}
	ends := slices.Concat(sorted[:extremeRows], []Interval{between}, sorted[n-extremeRows:])
	return []Chart{
		labelledRows(ends).chart(fmt.Sprintf("%s: the %d highest and the %[2]d lowest.", title, extremeRows)),
		sideBySide(sorted, 0, func(Interval) string { return plainInk }).chart(title + ", sorted." + sampleNote(n)),
	}
}

func sampleNote(n int) string {
	if n <= maxIntervals {
		return ""
	}
	return fmt.Sprintf(" Drawn: %d of %d, evenly spaced.", maxIntervals, n)
}

// labelledRows puts the first interval at the bottom.
func labelledRows(rows []Interval) *canvas {
	const longest = 22
	letters, n := 4, float64(len(rows))
	for _, e := range rows {
		letters = max(letters, len([]rune(Clip(e.Label, longest))))
	}
	left := 14 + letterWidth*float64(letters)
	c := canvasOn(axis{extent(rows, evenly(len(rows), len(rows))), "estimate", left, chartWidth - rightMargin},
		axis{span{-0.5, n - 0.5}, "", topMargin + n*lineHeight, topMargin})
	if c.x.low < 0 && c.x.high > 0 {
		c.line("guide", c.at(0, c.y.low), c.at(0, c.y.high))
	}
	for i, e := range rows {
		y := float64(i)
		c.text(point{left - 6, c.y.pixel(y)}, "end", Clip(e.Label, longest))
		c.line(plainInk, c.at(e.Low, y), c.at(e.High, y))
		c.circle(plainInk, c.at(e.Value, y), 2.4)
	}
	return c
}

// sideBySide draws sorted intervals upright, with a guide across them.
func sideBySide(sorted []Interval, guide float64, ink func(Interval) string) *canvas {
	shown := evenly(len(sorted), maxIntervals)
	c := newCanvas("place in order", spanOf(1, float64(len(sorted))), "estimate", extent(sorted, shown, guide))
	for _, i := range shown {
		e, x := sorted[i], float64(i+1)
		c.line(ink(e)+faint, c.at(x, e.Low), c.at(x, e.High))
		c.circle(ink(e), c.at(x, e.Value), 1.2)
	}
	c.line("guide", c.at(c.x.low, guide), c.at(c.x.high, guide))
	return c
}

// Coverage draws the intervals of many trials in order, with those that miss the truth in red.
func Coverage(caption string, intervals []Interval, truth float64) Chart {
	sorted := rising(intervals)
	return sideBySide(sorted, truth, func(e Interval) string {
		if e.Low <= truth && truth <= e.High {
			return plainInk
		}
		return alertInk
	}).chart(caption + sampleNote(len(sorted)))
}

// A Component is the entries of an eigenvector, under a name.
type Component struct {
	Name    string
	Entries []Interval
}

// Scatter draws one component against another of the same length, with error bars both ways.
func Scatter(x, y Component) Chart {
	shown := outermostAndSample(x.Entries, y.Entries)
	c := newCanvas(x.Name, extent(x.Entries, shown), y.Name, extent(y.Entries, shown))
	for _, i := range shown {
		a, b := x.Entries[i], y.Entries[i]
		c.line(plainInk+faint, c.at(a.Low, b.Value), c.at(a.High, b.Value))
		c.line(plainInk+faint, c.at(a.Value, b.Low), c.at(a.Value, b.High))
		c.circle(plainInk, c.at(a.Value, b.Value), 2)
	}
	for _, i := range shown[:min(len(shown), maxLabels)] {
		c.label(c.at(x.Entries[i].Value, y.Entries[i].Value), x.Entries[i].Label)
	}
	caption := fmt.Sprintf("Entries of %s against those of %s, with their intervals.", y.Name, x.Name)
	if len(shown) < len(x.Entries) {
		caption = fmt.Sprintf("Entries of %s against %s: the %d outermost of %d, and %d of the rest.",
			y.Name, x.Name, maxOutermost, len(x.Entries), len(shown)-maxOutermost)
	}
	return c.chart(caption)
}

// outermostAndSample chooses the points of a scatter plot, farthest from the origin first.
func outermostAndSample(x, y []Interval) (chosen []int) {
	var order []int
	distance := make([]float64, len(x))
	for i := range x {
		if distance[i] = math.Hypot(x[i].Value, y[i].Value); finite(distance[i]) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(distance[j], distance[i]) })
	chosen = append(chosen, order[:min(len(order), maxOutermost)]...)
	rest := order[len(chosen):]
	for _, k := range evenly(len(rest), maxPoints-maxOutermost) {
		chosen = append(chosen, rest[k])
	}
	return chosen
}
