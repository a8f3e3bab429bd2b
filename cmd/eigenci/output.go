package main

import (
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// A result is what a job prints.
type result struct {
	table table
	json  object
	// text, if set, takes the place of the table for a reader at a terminal.
	text func(io.Writer) error
}

// printers are the choices of -format.
var printers = map[string]func(io.Writer, result) error{
	"csv":  func(w io.Writer, r result) error { return r.table.writeCSV(w) },
	"json": func(w io.Writer, r result) error { return writeJSON(w, r.json) },
	"table": func(w io.Writer, r result) error {
		if r.text != nil {
			return r.text(w)
		}
		return r.table.writeAligned(w)
	},
}

// The significant digits of a number.
const (
	tableDigits = 6
	allDigits   = -1
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// appendNumber appends x, or absent if it has no finite value.
func appendNumber(line []byte, x float64, digits int, absent string) []byte {
	if !finite(x) {
		return append(line, absent...)
	}
	return strconv.AppendFloat(line, x, 'g', digits, 64)
}

// rounded returns x with so many significant digits, but with its whole part in full up to a billion.
func rounded(x float64, digits int) string {
	if size := math.Abs(x); size >= 1 && size < 1e9 {
		digits = max(digits, len(strconv.Itoa(int(size+0.5))))
	}
	return string(appendNumber(nil, x, digits, "NA"))
}

// isPlain reports whether text is ASCII that no format needs to escape.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' {
			return false
		}
	}
	return true
}

// printable spells out, as \x1b or \u202e, the characters that would steer a terminal.
func printable(text string) string {
	if isPlain(text) {
		return text
	}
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
	label = printable(label)
	if start := strings.TrimSpace(label); start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
		return "'" + label
	}
	return label
}

func appendPrintable(line []byte, text string) []byte { return append(line, printable(text)...) }

// appendCSVText also quotes a semicolon, at which many spreadsheets start a new cell.
func appendCSVText(line []byte, text string) []byte {
	if text = spreadsheetText(text); strings.ContainsAny(text, `,;"`) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(line, text...)
}

func appendJSONText(line []byte, text string) []byte {
	if isPlain(text) {
		return append(append(append(line, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string cannot fail
	return append(line, quoted...)
}

// convert applies f to each value. It keeps nil as nil.
func convert[From, To any](values []From, f func(From) To) (converted []To) {
	for _, v := range values {
		converted = append(converted, f(v))
	}
	return converted
}
