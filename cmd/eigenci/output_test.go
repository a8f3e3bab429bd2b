package main

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	assert.Equal(t, labels{"=SUM(A1)", "-.-", "\x1b[2J\u202e"}, decoded[eigResult](t, file, "eig -").Labels)
	assert.Contains(t, eigenci("\x1b[2J,NA\n", "eig -").stderr, `row \x1b[2J`)
}

func TestAbsentNumbers(t *testing.T) {
	text, err := json.Marshal([]number{1.0 / 3, number(math.NaN())})
	require.NoError(t, err)
	assert.Equal(t, "[0.3333333333333333,null]", string(text))
	assert.Equal(t, []string{"0.333333", "NA"}, formatCells([]any{number(1.0 / 3), number(math.NaN())}, tableDigits, printable))
}
