package matrixio

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eigenci/eigenci/matrix"
)

func TestUnweightedEdges(t *testing.T) {
	for text, nodes := range map[string]string{
		"1 2\n0 1\n2 0\n":                       "0 1 2",
		"1,2\n2,3\n3,1\n":                       "1 2 3",
		"# gaps\n30\t100\n7\t30\n100\t7\n":      "7 30 100",
		"1.0 2.0\n2.0 3.0\n3.0 1.0\n":           "1 2 3",
		"citing,cited\n1,2\n2,3\n3,1\n":         "1 2 3",
		"0e+00 1e+00\n1e+00 2e+00\n2e+00 0e+00": "0 1 2",
		"z y\ny x\nx z\n":                       "z y x",
		"Source;Target\nz;y\ny;x\nx;z\n":        "z y x",
		"to,from\ny,z\nx,y\nz,x\n":              "z y x",
		"from,to\n007,7\n7,07\n07,007\n# end\n": "007 7 07",
	} {
		t.Run(text, func(t *testing.T) {
			data := mustRead(t, text, Options{})
			assert.IsType(t, &matrix.CSR{}, data.Operator())
			assertRows(t, [][]float64{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, data)
			assert.Equal(t, strings.Fields(nodes), data.RowLabels)
		})
	}
}

func TestWeightedEdges(t *testing.T) {
	for text, opts := range map[string]Options{
		"a,b,1.5\nb,a,2\na,b,1\n":                        {},
		"who;whom;calls\na;b;2,5\nb;a;2\n":               {},
		"source,target,weight\n1,2,2.5\n2,1,2\n":         {},
		"n,origin,destination\n2.5,a,b\n2,b,a\n":         {},
		"from,to,year,weight\na,b,2019,2.5\nb,a,2019,2":  {},
		"a b 2019 2.5\nb a 2019 2\n":                     {WeightColumn: 4},
		"% weights\n1 2 2.5\n2 1 2\n":                    {Format: EdgeList},
		"Calls in May\nwho,whom,calls\na,b,2.5\nb,a,2\n": {},
	} {
		t.Run(text, func(t *testing.T) { assertRows(t, [][]float64{{0, 2.5}, {2, 0}}, mustRead(t, text, opts)) })
	}
}

func TestBadEdgesAreRefused(t *testing.T) {
	assertRefusals(t, []refusal{
		{"weight", "a,b,1\nb,c,x\n", ErrSyntax, "line 2, column 3"},
		{"first weight", "a,b,x\nb,c,1\n", ErrSyntax, "line 1, column 3"},
		{"no name", "a,b,1\n,c,1\n", ErrSyntax, "line 2, column 1"},
		{"no weight", "a,b,1\nb,c\nc,a,1\n", ErrSyntax, "line 2"},
		{"no last weight", "a,b,1\nc,a,1\nb,c\n", ErrSyntax, "line 3"},
		{"no first weight", "b,c\na,b,1\nc,a,1\n", ErrSyntax, "line 1"},
		{"no last target", "a,b\nc,a\nb,\n", ErrSyntax, "line 3"},
		{"header or edge", "who,whom\na,b\nb,a\n", ErrAmbiguous, "Options.Labels"},
		{"two weights", "a,b,1,2\nb,a,3,4\n", ErrAmbiguous, "Options.WeightColumn"},
		{"header only", "from,to\n", matrix.ErrEmpty, "no rows"},
	})
}

func TestOnlyAShortListOfPairsGetsANote(t *testing.T) {
	var text string
	for k := range plainEdgeRows {
		text += fmt.Sprintln(k, k+1)
	}
	assert.Empty(t, mustRead(t, text, Options{}).Notes)
	assert.Len(t, mustRead(t, "1 2\n0 1\n2 0\n", Options{}).Notes, 1)
}

func TestOneLateNameMakesAllNodesNames(t *testing.T) {
	const repeats = chunkBytes / 2
	data := mustRead(t, strings.Repeat("7 3\n", repeats)+"3 x\n", Options{Workers: 3})
	assert.Equal(t, []string{"7", "3", "x"}, data.RowLabels)
	assertRows(t, [][]float64{{0, repeats, 0}, {0, 0, 1}, {0, 0, 0}}, data)
}
