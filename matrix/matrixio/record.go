package matrixio

import (
	"strings"
	"unicode"

	"github.com/eigenci/eigenci/internal/pages"
)

// A record is a line of delimited text, or several if a quoted cell spans them.
type record struct {
	text string
	line int
}

// commonDelimiters are the delimiters that are tried, the least likely inside a cell first.
const commonDelimiters = "\t;|, "

// cutRecords splits text into records, and leaves out those with no content.
// It sets aside the comments, which start with # or %.
func cutRecords(text string, delimiter byte) (rows, comments []record, err error) {
	delimiters := commonDelimiters
	if delimiter != 0 {
		delimiters = string(delimiter)
	}
	filler := delimiters + " \t\"\u00a0"
	var isFiller [256]bool
	for _, c := range []byte(filler) {
		isFiller[c] = true
	}
	rows = pages.Make[record](min(strings.Count(text, "\n"), len(text)/4) + 1)[:0]
	for number := 1; text != ""; number++ {
		line, rest := cutLine(text)
		row := record{line, number}
		switch {
		case isComment(line):
			comments = append(comments, row)
		case line != "" && !isFiller[line[0]] || strings.TrimLeft(line, filler) != "":
			end, closed := recordEnd(text, len(line), delimiters)
			if !closed {
				return nil, nil, &ParseError{Line: number, Err: fault(ErrSyntax, "a quote is never closed")}
			}
			if end > len(line) {
				number += strings.Count(text[len(line):end], "\n")
			}
			row.text, rest = text[:end], text[min(end+1, len(text)):]
			rows = append(rows, row)
		}
		text = rest
	}
	return rows, comments, nil
}

func isComment(line string) bool {
	line = skipBlanks(line)
	if line == "" || line[0] != '#' && line[0] != '%' {
		return false
	}
	return !strings.HasPrefix(line, "#N/A") && !strings.HasPrefix(line, "#,") && !strings.HasPrefix(line, "#;")
}

// recordEnd moves end, the end of the first line of text, past the line breaks
// in quoted cells. A quote opens a cell only at its start.
func recordEnd(text string, end int, delimiters string) (newEnd int, closed bool) {
	for i := 0; ; {
		skip := strings.IndexByte(text[i:end], '"')
		if skip < 0 {
			return end, true
		}
		i += skip + 1
		if i > 1 && !isBlank(text[i-2]) && strings.IndexByte(delimiters, text[i-2]) < 0 {
			continue
		}
		length := quotedLength(text[i:])
		if length < 0 {
			return 0, false
		}
		if i += length + 1; i > end {
			line, _ := cutLine(text[i:])
			end = i + len(line)
		}
	}
}

// quotedLength returns the index of the first quote that is not doubled, or -1.
func quotedLength(text string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

// splitCells appends the cells of a record, without their quotes and outer spaces.
func splitCells(cells []string, text string, delimiter byte) []string {
	if delimiter == ' ' {
		text = strings.TrimSpace(text)
	}
	for more := true; more; {
		var cell string
		cell, text, more = cutCell(text, delimiter)
		if n := len(cell); n > 0 && (cell[0]-'!' > '~'-'!' || cell[n-1]-'!' > '~'-'!') {
			cell = strings.TrimFunc(cell, isInvisible)
		}
		cells = append(cells, cell)
	}
	return cells
}

func isInvisible(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// cutCell returns the first cell of text, and whether a delimiter follows it.
func cutCell(text string, delimiter byte) (cell, rest string, more bool) {
	for text != "" && isBlank(text[0]) && (delimiter != '\t' || text[0] == ' ') {
		text = text[1:]
	}
	quoted := 0 // the length of the quoted start of the cell, with its quotes
	if text != "" && text[0] == '"' {
		if length := quotedLength(text[1:]); length >= 0 {
			quoted = length + 2
		}
	}
	end := len(text)
	if delimiter == ' ' {
		end = quoted + len(wordAt(text, quoted))
	} else if skip := strings.IndexByte(text[quoted:], delimiter); skip >= 0 {
		end = quoted + skip
	}
	cell = text[:end]
	if quoted > 0 && skipBlanks(cell[quoted:]) == "" {
		cell = strings.ReplaceAll(cell[1:quoted-1], `""`, `"`)
	}
	return cell, text[min(end+1, len(text)):], end < len(text)
}
