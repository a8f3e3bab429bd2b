package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type outcome struct {
	code           int
	stdout, stderr string
}

// eigenci runs the command with the words of line, and then more, as its arguments.
func eigenci(stdin, line string, more ...string) outcome {
	var stdout, stderr strings.Builder
	code := run(context.Background(), append(strings.Fields(line), more...), strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// decoded runs the command with JSON output, and returns that output.
func decoded[T any](t *testing.T, stdin, line string, more ...string) (value T) {
	t.Helper()
	got := eigenci(stdin, line, append(more, "-format", "json")...)
	require.Equal(t, exitOK, got.code, got.stderr)
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &value))
	return value
}

func writeFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "input")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func assertFailure(t *testing.T, got outcome, code int, message string) {
	t.Helper()
	assert.Equal(t, code, got.code, got.stderr)
	assert.Contains(t, got.stderr, message)
	assert.Empty(t, got.stdout)
}

const diagonal = ",a,b\na,2,0\nb,0,-3\n"

func TestHelpAndVersion(t *testing.T) {
	for line, want := range map[string]string{
		"help":          "Exit codes",
		"--help":        "eigenci svd table.csv",
		"help ci":       "-diagonal auto|missing|observed",
		"help simulate": "-table1",
		"eig - -h":      "-transform log1p|none|sqrt",
		"version":       "eigenci ",
	} {
		got := eigenci("", line)
		assert.Equal(t, exitOK, got.code, line)
		assert.Contains(t, got.stdout, want)
		assert.NotContains(t, got.stdout, "panic")
	}
}

func TestBadUsage(t *testing.T) {
	for line, message := range map[string]string{
		"":                           "no command",
		"eigs -":                     `unknown command "eigs"`,
		"eig":                        "no FILE",
		"eig a b":                    "one argument only",
		"eig - -vectors":             "not defined",
		"eig - -k -1":                "negative",
		"svd - -k 3":                 "only 2 values",
		"eig - -format xml":          "csv|json|table",
		"eig - -labels top":          `-labels is "top"`,
		"eig - -encoding klingon":    "such as utf-8",
		"eig - -delimiter ab":        "one ASCII character",
		"ci - -rank 3":               "only 2 rows",
		"ci - -draws 3":              "-draws needs -method injected",
		"ci - -null NaN":             "finite",
		"ci - -difference a,c":       "does not name two nodes",
		"ci - -covariance":           "needs -forms",
		"eig - -floor 1":             "-floor needs -k",
		"eig - -right-file v.txt":    "must end in",
		"eig - -output no/such/file": "cannot write",
		"eig - -output .":            "regular file",
		"simulate nothing":           "choose from",
		"simulate gap -table1":       "only one",
		"simulate -figure 5":         "1, 2, 3 or 4",
		"simulate gap -n 2":          "the order is 2",
		"simulate gap -method best":  "calibrated|injected|paper",
		"ci - -rank 1 -level 95":     "between 0 and 1",
		"ci - -rank 1 -method any":   "paper",
		"ci - -rank 1 -forms -":      "both",
	} {
		t.Run(line, func(t *testing.T) { assertFailure(t, eigenci(diagonal, line), exitBadUsage, message) })
	}
}

func TestBadData(t *testing.T) {
	for _, c := range []struct{ stdin, line, message string }{
		{"", "eig no-such-file", "no-such-file"},
		{"", "svd -", "no rows"},
		{"1,2,3,4\n", "eig -", "1×4, but must be square"},
		{",a,b\na,1,2\nb,3,4\nTotal,4,6\n", "eig -", `the row "Total" has no column`},
		{",a,x,b\na,1,5,2\nb,3,5,4\n", "ci -", `the column "x" has no row`},
		{"1,2\n3,4x\n", "eig - -input table", "line 2, column 2"},
		{"1 2 3\n2 1 4\n", "eig -", "set -input to table or edges"},
		{"1,234;5\n6;7\n", "eig -", "set -decimal to"},
		{"Z\xfcrich,1\n", "eig -", "-encoding windows-1252"},
		{",a,b\na,1,NA\nb,3,4\n", "eig -", "row a, column b is missing"},
		{"%%MatrixMarket matrix coordinate real general\n9000 9000 1\n1 1 1\n", "eig -", "such as -k 10"},
		{"%%MatrixMarket matrix coordinate real general\n50000 50000 1\n1 1 1\n", "svd -", "with -k"},
		{"1e999\n", "svd -", "infinite"},
		{diagonal, "eig - -transform sqrt", "row b, column b is -3, which -transform sqrt"},
	} {
		t.Run(c.message, func(t *testing.T) { assertFailure(t, eigenci(c.stdin, c.line), exitBadData, c.message) })
	}
}

func TestFlagsOnEitherSide(t *testing.T) {
	path := writeFile(t, diagonal)
	want := outcome{stdout: "component,kind,term,real,imaginary\n1,eigenvalue,lambda1,-3,0\n"}
	assert.Equal(t, want, eigenci("", "eig -k 1 -format csv", path))
	assert.Equal(t, want, eigenci("", "eig -k 1", path, "-format", "csv"))
	assert.Equal(t, want, eigenci(diagonal, "eig - --k=1 -format csv"))
}

func TestEncodings(t *testing.T) {
	for stdin, flags := range map[string]string{
		"\xff\xfe\xfc\x00,\x007\x00": "",
		"\xfe\xff\x00\xfc\x00,\x007": "",
		"u\u0308,7":                  "",
		"\xfc\x00,\x007\x00":         "-encoding utf-16le",
		"\xfc,7":                     "-encoding latin1",
	} {
		assert.Equal(t, eigJSON{Values: [][]float64{{7, 0}}, Labels: labels{"ü"}}, decoded[eigJSON](t, stdin, "eig - "+flags))
	}
}

// cancellingReader stands for a terminal at which the user types Ctrl-C.
type cancellingReader struct {
	cancel   func()
	released chan struct{}
}

func (r cancellingReader) Read([]byte) (int, error) {
	r.cancel()
	<-r.released
	return 0, io.EOF
}

func TestInterruptWhileReading(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	stdin := cancellingReader{cancel, make(chan struct{})}
	defer close(stdin.released)
	var stdout, stderr strings.Builder
	code := run(ctx, []string{"eig", "-"}, stdin, &stdout, &stderr)
	assertFailure(t, outcome{code, stdout.String(), stderr.String()}, exitInterrupted, "interrupted")
}
