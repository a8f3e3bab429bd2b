package main

import (
	"context"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

func TestTableOutput(t *testing.T) {
	assert.Equal(t, `component  kind        term     real  imaginary
1          eigenvalue  lambda1  -3    0
1          right       a        0     0
1          right       b        1     0
`, eigenci(diagonal, "eig - -k 1 -right").stdout)
}

func TestLabelsStayText(t *testing.T) {
	const file = "=SUM(A1),1,0,0\n-.-,0,2,0\n\x1b[2J\u202e,0,0,3\n"
	for format, wants := range map[string][]string{
		"csv":   {",'=SUM(A1),", ",'-.-,", `,\x1b[2J\u202e,`},
		"table": {" =SUM(A1) ", " -.- ", ` \x1b[2J\u202e `},
	} {
		stdout := eigenci(file, "eig - -right -format "+format).stdout
		for _, want := range wants {
			assert.Contains(t, stdout, want)
		}
	}
	assert.Equal(t, labels{"=SUM(A1)", "-.-", "\x1b[2J\u202e"}, decoded[eigJSON](t, file, "eig -").Labels)
	assert.Contains(t, eigenci("\x1b[2J,NA\n", "eig -").stderr, `row \x1b[2J`)
}

func TestAbsentNumbers(t *testing.T) {
	third := table{columns: []string{"x", "y"}, rows: func(r *row) { r.number(1.0/3, math.NaN()).end() }}
	var text strings.Builder
	require.NoError(t, writeJSON(&text, object{{"t", third}, {"inf", math.Inf(1)}}))
	assert.JSONEq(t, `{"t":[{"x":0.3333333333333333,"y":null}],"inf":null}`, text.String())
	assert.Equal(t, []string{"0.333333", "NA"}, third.texts()[1])
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func readMatrix(t *testing.T, path string) matrix.Dense {
	data, err := matrixio.ReadFile(path, matrixio.Options{Format: map[string]matrixio.Format{".csv": matrixio.Table}[filepath.Ext(path)]})
	require.NoError(t, err)
	a, err := data.Dense()
	require.NoError(t, err)
	return a
}

func TestAnExistingFileOutlivesAFailure(t *testing.T) {
	path := writeFile(t, "old")
	assertFailure(t, eigenci("1,2,3,4\n", "eig - -output", path), exitBadData, "square")
	assertFailure(t, eigenci("", "eig", path, "-output", path), exitBadUsage, "already reads")
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	interrupted := &outputFile{path: path, write: func(w io.Writer) error {
		cancel()
		_, err := io.WriteString(w, "half")
		return err
	}}
	assert.ErrorIs(t, writeFiles(ctx, []*outputFile{interrupted}), context.Canceled)
	assert.Equal(t, "old", readFile(t, path))

	assert.Equal(t, outcome{}, eigenci(diagonal, "svd - -k 1 -format csv -output", path))
	assert.Equal(t, "component,kind,term,value\n1,singular.value,sigma1,3\n", readFile(t, path))
	left, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestProgressShowsOnlyOnATerminal(t *testing.T) {
	var screen strings.Builder
	assert.Nil(t, newProgress(&screen).terminal)
	p := &progress{terminal: &screen}
	p.report(infer.Progress{Stage: "trials", Done: 1, Total: 9})
	p.clear()
	assert.Equal(t, "\rtrials: 1 of 9\r              \r", screen.String())
}
