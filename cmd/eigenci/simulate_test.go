package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type simulation struct{ Results []map[string]any }

func TestCoverageOfBothMethods(t *testing.T) {
	assert.Regexp(t, `\nfigure2 +1000 +2 `, eigenci("", "simulate").stdout)
	rows := decoded[simulation](t, "", "simulate symmetric -n 100 -trials 60").Results
	require.Len(t, rows, 2)
	assert.Equal(t, "calibrated", rows[1]["method"])
	assert.Less(t, rows[0]["eigenvalue"], 0.5)
	assert.Greater(t, rows[1]["eigenvalue"], 0.85)
}

func TestTable1(t *testing.T) {
	rows := decoded[simulation](t, "", "simulate -table1 -n 200 -trials 30").Results
	require.Len(t, rows, 6)
	assert.Equal(t, 0.953, rows[0]["published"])
	assert.InDelta(t, 0.95, rows[0]["coverage"], 0.15)
}

func TestFigures(t *testing.T) {
	path := filepath.Join(t.TempDir(), "figures.html")
	rows := decoded[simulation](t, "", "simulate -figures -n 200 -orders 40,60 -trials 5 -report", path).Results
	require.Len(t, rows, 2*6+7*5)
	first := rows[12]
	assert.Equal(t, []any{2.0, "form", 0.1}, []any{first["figure"], first["target"], first["truth"]})
	assert.InDelta(t, (first["estimate"].(float64)-0.1)/first["std.error"].(float64), first["statistic"], 1e-9)
	assert.Equal(t, 2+2*7, strings.Count(readFile(t, path), "<svg"))
}

func TestOneMatrixWithItsTruth(t *testing.T) {
	draw, truth := filepath.Join(t.TempDir(), "m.csv"), filepath.Join(t.TempDir(), "u.mtx")
	got := eigenci("", "simulate equal -n 30 -values 2 -noise-share 1e-12 -format csv -matrix", draw, "-truth", truth)
	assert.Equal(t, outcome{stdout: "component,eigenvalue\n1,2\n"}, got)
	u := readMatrix(t, truth).Col(0)
	assert.InDelta(t, 2*u[3]*u[7], readMatrix(t, draw).At(3, 7), 1e-5)
}
