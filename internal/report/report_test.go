package report

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func ramp(n int) []Interval {
	intervals := make([]Interval, n)
	for i := range intervals {
		x := float64(i)
		intervals[i] = Interval{"<" + strconv.Itoa(i) + ">", x, x - 1, x + 1}
	}
	return intervals
}

func TestTicksAreRound(t *testing.T) {
	assert.Equal(t, []float64{0, 20, 40, 60, 80, 100}, span{-5, 105}.ticks())
	assert.Equal(t, span{-1, 1}, spanOf(0, math.NaN()))
}

func TestAPageStaysSmallAndKeepsTheExtremes(t *testing.T) {
	c := Component{"c", ramp(200_000)}
	var page strings.Builder
	require.NoError(t, Page{Title: "<b>", Sections: []Section{{Charts: append(Sorted("c", c.Entries), Scatter(c, c))}}}.Write(&page))
	assert.Less(t, page.Len(), 120_000)
	for _, label := range []string{"&lt;0&gt;", "&lt;199999&gt;", "&lt;b&gt;"} {
		assert.Contains(t, page.String(), label)
	}
}

func TestCoverageMarksTheMisses(t *testing.T) {
	assert.Equal(t, 7, strings.Count(string(Coverage("", ramp(10), 4).SVG), `<circle class="`+alertInk))
}

func TestAbsentValuesAreNotDrawn(t *testing.T) {
	none := math.NaN()
	for _, chart := range []Chart{
		Spectrum([]Eigenvalue{{Value: complex(none, none)}, {Value: 2}}, 0, 1.2),
		Spectrum(nil, 0, none),
		NormalQuantiles("", []float64{none}),
		Coverage("", []Interval{{"", none, none, none}}, 1),
	} {
		assert.NotRegexp(t, "NaN|Inf", string(chart.SVG))
	}
}
