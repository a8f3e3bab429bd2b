package matrixio

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eigenci/eigenci/matrix"
)

const plainTable = "name,a,b,c\na,NA,1.5,2\nb,1234.5,NA,-3\nc,4,0.25,NA\n"

// spellings are plainTable as other programs and people save it.
var spellings = map[string]string{
	"plain":             plainTable,
	"BOM and CRLF":      "\uFEFF" + strings.ReplaceAll(plainTable, "\n", "\r\n"),
	"CR":                strings.ReplaceAll(plainTable, "\n", "\r"),
	"CR CR LF":          strings.ReplaceAll(plainTable, "\n", "\r\r\n"),
	"tabs":              strings.ReplaceAll(plainTable, ",", "\t"),
	"bars":              strings.ReplaceAll(plainTable, ",", " | "),
	"spaces":            strings.ReplaceAll(plainTable, ",", "   "),
	"comma and space":   strings.ReplaceAll(plainTable, ",", ", "),
	"decimal commas":    strings.NewReplacer(",", ";", ".", ",").Replace(plainTable),
	"spaces and commas": strings.NewReplacer(",", " ", ".", ",").Replace(plainTable),
	"empty cells":       strings.ReplaceAll(plainTable, "NA", ""),
	"#N/A":              strings.ReplaceAll(plainTable, "NA", "#N/A"),
	"empty rows":        strings.ReplaceAll(plainTable, "\n", "\n\n,,,\n"),
	"last delimiter":    strings.ReplaceAll(plainTable, "\n", ",\n"),
	"margin":            "," + strings.ReplaceAll(plainTable, "\n", "\n,"),
	"title":             "Flows in 2019\n\n" + plainTable,
	"title with a year": "Flows 2019\n" + strings.ReplaceAll(plainTable, ",", "\t"),
	"padded title":      "\"Flows, 2019\",,,\n,,,\n" + plainTable,
	"footnote":          plainTable + "\nSource: a survey,,,\n",
	"comments":          "# flows\n" + plainTable + "% end\n",
	"no corner":         "\"a\" \"b\" \"c\"\n\"a\" NA 1.5 2\n\"b\" 1234.5 NA -3\n\"c\" 4 0.25 NA",
	"thousands":         strings.NewReplacer("1234.5", `"1,234.5"`, "-3", "−3").Replace(plainTable),
	"German thousands":  ";a;b;c\na;;1,5;2\nb;1.234,5;;-3\nc;4;0,25;\n",
	"labels last":       "a,b,c,name\nNA,1.5,2,a\n1234.5,NA,-3,b\n4,0.25,NA,c\n",
	"columns reordered": ",c,a,b\na,2,NA,1.5\nb,-3,1234.5,NA\nc,NA,4,0.25\n",
}

func TestSpellingsOfATableAgree(t *testing.T) {
	for name, text := range spellings {
		t.Run(name, func(t *testing.T) {
			data := mustRead(t, text, Options{})
			assertRows(t, [][]float64{{nan, 1.5, 2}, {1234.5, nan, -3}, {4, 0.25, nan}}, data)
			assert.Equal(t, []string{"a", "b", "c"}, data.RowLabels)
			assert.Equal(t, data.RowLabels, data.ColumnLabels)
		})
	}
}

func TestLabelsAreFound(t *testing.T) {
	ab := []string{"a", "b"}
	for text, want := range map[string][2][]string{
		"1,2\n3,4":                     {},
		"a,b\n1,2\n3,4":                {nil, ab},
		"a,1,2\nb,3,4":                 {ab, nil},
		",2019,2020\na,1,2\nb,3,4":     {ab, {"2019", "2020"}},
		",0,1\n0,1,2\n1,3,4":           {{"0", "1"}, {"0", "1"}},
		"id,20,10\n10,2,1\n20,4,3":     {{"10", "20"}, {"10", "20"}},
		",a,b\n0,1,2\n1,3,4":           {{"0", "1"}, ab},
		",NA,ZA\nNA,1,2\nZA,3,4":       {{"NA", "ZA"}, {"NA", "ZA"}},
		"New York,1,2\nSt Louis,3,4":   {{"New York", "St Louis"}, nil},
		"\"a\nb\",1,2\n\"\"\"c\",3,4":  {{"a\nb", `"c`}, nil},
		"\"#a\",1,2\n5\" disc,3,4\n\n": {{"#a", `5" disc`}, nil},
	} {
		t.Run(text, func(t *testing.T) {
			data := mustRead(t, text, Options{})
			assertRows(t, [][]float64{{1, 2}, {3, 4}}, data)
			assert.Equal(t, want, [2][]string{data.RowLabels, data.ColumnLabels})
		})
	}
}

func TestEmptyDiagonalIsNotACorner(t *testing.T) {
	assertRows(t, [][]float64{{nan, 1, 2}, {3, nan, 4}, {5, 6, nan}}, mustRead(t, ",1,2\n3,,4\n5,6,\n", Options{}))
}

const (
	doubtfulMark    = "1,234;5\n6;7,500\n"
	doubtfulHeader  = "0,1,2,3\n5,1,1,1\n1,5,1,1\n1,1,5,1\n1,1,1,5\n"
	doubtfulColumns = "1 2 7\n2 1 8\n"
)

func TestBadTablesAreRefused(t *testing.T) {
	assertRefusals(t, []refusal{
		{"empty", " \n\n", matrix.ErrEmpty, "no rows"},
		{"header only", "a,b,c,d\n", matrix.ErrEmpty, "no rows"},
		{"typing error", "1,2,3,4\n5,6,7x,8\n", ErrSyntax, `line 2, column 3: invalid file: "7x"`},
		{"typing error in the first row", "1,2,x,4\n5,6,7,8\n", ErrSyntax, "line 1, column 3"},
		{"typing error in the first column", "1,2,3,4\nx,6,7,8\n9,1,2,3\n4,5,6,7\n", ErrSyntax, "line 2, column 1"},
		{"typing error before the labels", "1,2,3,a\n4,5,6,b\n7,x,9,c\n", ErrSyntax, "line 3, column 2"},
		{"short row", "1,2,3,4\n5,6,7\n1,2,3,4\n", ErrSyntax, "line 2, column 4"},
		{"cut last row", plainTable[:len(plainTable)-9], ErrSyntax, "line 4"},
		{"long row", "1,2,3,4\n1,2,3,4\n5,6,7,8,9\n", ErrSyntax, "line 3, column 5"},
		{"open quote", "1,2\n\"3,4\n", ErrSyntax, "line 2"},
		{"two marks", "1,5;2\n3.5;4\n", ErrSyntax, "line 2, column 1"},
		{"repeated label", ",a,b\na,1,2\na,3,4\n", ErrSyntax, `line 3, column 1: invalid file: the row label "a"`},
		{"1,234", doubtfulMark, ErrAmbiguous, "Options.Decimal"},
		{"numeric header", doubtfulHeader, ErrAmbiguous, "Options.Labels"},
		{"title or header", "Flows in May\n5 1 1 1\n1 5 1 1\n1 1 5 1\n", ErrAmbiguous, "may be a title"},
		{"three columns", doubtfulColumns, ErrAmbiguous, "Options.Format"},
		{"label or comment", "a,1,2\n#b,3,4\nc,5,6\n", ErrAmbiguous, "line 2"},
		{"Latin-1", "a,1\nZ\xfcrich,2\n", ErrEncoding, "line 2"},
		{"UTF-16", "1\x00,\x002\x00", ErrEncoding, "Options.Decode"},
		{"workbook", zipMagic + "rest", ErrUnsupported, "xlsx"},
	})
}

func TestOptionsSettleDoubts(t *testing.T) {
	assertRows(t, [][]float64{{1.234, 5}, {6, 7.5}}, mustRead(t, doubtfulMark, Options{Decimal: DecimalComma}))
	assertRows(t, [][]float64{{1234, 5}, {6, 7500}}, mustRead(t, doubtfulMark, Options{Decimal: DecimalPoint}))
	assertRows(t, [][]float64{{1, 2, 7}, {2, 1, 8}}, mustRead(t, doubtfulColumns, Options{Format: Table}))
	assertRows(t, [][]float64{{0, 7}, {8, 0}}, mustRead(t, doubtfulColumns, Options{Format: EdgeList}))
	assertRows(t, [][]float64{{1.5, 2}}, mustRead(t, "1.5:2", Options{Delimiter: ':'}))
	assert.Equal(t, 4, denseOf(t, mustRead(t, doubtfulHeader, Options{Labels: ColumnLabels})).Rows)
	assert.Equal(t, 5, denseOf(t, mustRead(t, doubtfulHeader, Options{Labels: NoLabels})).Rows)
}

func TestNotesTellWhatWasAssumed(t *testing.T) {
	for text, want := range map[string]string{
		spellings["title"]:               "line 1 was skipped as a title",
		spellings["footnote"]:            "line 6 was skipped as a footnote",
		",a,Total\na,1,1\nTotal,1,1\n":   `"Total" was read as part of the matrix`,
		",a,b\nb,1,2\nc,3,4\n":           `no column is labelled "c"`,
		"from,to\nOslo,b\nb,oslo.\n":     `"Oslo" and "oslo." look alike`,
		"from,to\na,b\na,b\n":            "1 of the rows repeat",
		"from,to\n1,2\n2,3\n3,l\n4,1\n":  `"l" is not`,
		"1 2\n2 3\n3 1\n4 1\n5 1\n6 1\n": "read as an edge list",
	} {
		assert.Contains(t, strings.Join(mustRead(t, text, Options{}).Notes, "\n"), want)
	}
	assert.Empty(t, mustRead(t, plainTable, Options{}).Notes)
}
