package main

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// A result is what a job prints. As JSON it is its exported fields; as a table
// or CSV it is its rows.
type result interface {
	columns() []string
	// eachRow calls emit with the cells of each row: int, number or string.
	eachRow(emit func(cells ...any))
}

// A printer writes a result in one format.
type printer func(io.Writer, result) error

// printers are the choices of -format.
var printers = map[string]printer{"table": printTable, "csv": printCSV, "json": printJSON}

func printResult(w io.Writer, r result, printAs printer) error {
	buffered := bufio.NewWriter(w)
	if err := printAs(buffered, r); err != nil {
		return err
	}
	return buffered.Flush()
}

// A number is a float64 that prints as null or NA where it has no value.
type number float64

// The significant digits of a number.
const (
	tableDigits = 6
	allDigits   = -1
)

func (x number) format(digits int, absent string) string {
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return absent
	}
	return strconv.FormatFloat(float64(x), 'g', digits, 64)
}

// MarshalJSON writes x at full precision, or null.
func (x number) MarshalJSON() ([]byte, error) { return []byte(x.format(allDigits, "null")), nil }

func printJSON(w io.Writer, r result) error { return json.NewEncoder(w).Encode(r) }

func printTable(w io.Writer, r result) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(r.columns(), "\t"))
	r.eachRow(func(cells ...any) {
		fmt.Fprintln(table, strings.Join(formatCells(cells, tableDigits, printable), "\t"))
	})
	return table.Flush()
}

func printCSV(w io.Writer, r result) error {
	out := csv.NewWriter(w) // it keeps the first error of its writes
	out.Write(r.columns())
	r.eachRow(func(cells ...any) { out.Write(formatCells(cells, allDigits, spreadsheetText)) })
	out.Flush()
	return out.Error()
}

func formatCells(cells []any, digits int, escape func(string) string) []string {
	texts := make([]string, len(cells))
	for j, cell := range cells {
		switch cell := cell.(type) {
		case number:
			texts[j] = cell.format(digits, "NA")
		case string:
			texts[j] = escape(cell)
		default:
			texts[j] = fmt.Sprint(cell)
		}
	}
	return texts
}

// printable spells out, as \x1b or \u202e, the characters that would steer a terminal.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// spreadsheetText puts an apostrophe before a label that a spreadsheet would take for a formula.
func spreadsheetText(label string) string {
	if label = printable(label); strings.IndexAny(strings.TrimSpace(label), "=+-@") == 0 {
		return "'" + label
	}
	return label
}
