package main

import (
	"cmp"
	"io"
	"strconv"
	"unicode/utf8"
)

// A table makes its rows on demand, so that millions of them need no memory.
type table struct {
	columns []string
	rows    func(*row)
	// digits are those that a reader sees; 0 means tableDigits.
	digits int
}

// A dialect is how one format spells a cell.
type dialect struct {
	appendText func([]byte, string) []byte
	digits     int
	absent     string
}

// A row collects cells, and hands them on at each call of end.
type row struct {
	dialect
	buffer []byte
	cells  [][]byte // within buffer, or an earlier array of it
	emit   func(cells [][]byte) error
	err    error // the first that emit returned; nothing is formatted after it
}

func (r *row) add(grown []byte) *row {
	r.cells, r.buffer = append(r.cells, grown[len(r.buffer):]), grown
	return r
}

func (r *row) integer(i int) *row { return r.add(strconv.AppendInt(r.buffer, int64(i), 10)) }

func (r *row) text(texts ...string) *row {
	for _, text := range texts {
		r.add(r.appendText(r.buffer, text))
	}
	return r
}

func (r *row) number(numbers ...float64) *row {
	for i := 0; i < len(numbers) && r.err == nil; i++ {
		r.add(appendNumber(r.buffer, numbers[i], r.digits, r.absent))
	}
	return r
}

func (r *row) end() {
	if r.err == nil {
		r.err = r.emit(r.cells)
	}
	r.buffer, r.cells = r.buffer[:0], r.cells[:0]
}

// each calls emit with the names of the columns, and then with each row.
func (t table) each(d dialect, emit func(cells [][]byte) error) error {
	r := &row{dialect: d, emit: emit}
	r.text(t.columns...).end()
	t.rows(r)
	return r.err
}

func (t table) forReading() dialect {
	return dialect{appendPrintable, cmp.Or(t.digits, tableDigits), "NA"}
}

// writeLines writes a line for each row. separate appends what follows a cell that is not the last.
func (t table) writeLines(w io.Writer, d dialect, separate func(line, cell []byte, column int) []byte) error {
	var line []byte
	return t.each(d, func(cells [][]byte) error {
		line = line[:0]
		for j, cell := range cells {
			if line = append(line, cell...); j+1 < len(cells) {
				line = separate(line, cell, j)
			}
		}
		line = append(line, '\n')
		_, err := w.Write(line)
		return err
	})
}

func (t table) writeCSV(w io.Writer) error {
	return t.writeLines(w, dialect{appendCSVText, allDigits, "NA"}, func(line, _ []byte, _ int) []byte { return append(line, ',') })
}

// writeAligned makes the rows twice: once to measure the columns.
func (t table) writeAligned(w io.Writer) error {
	widths := make([]int, len(t.columns))
	t.each(t.forReading(), func(cells [][]byte) error {
		for j, cell := range cells {
			widths[j] = max(widths[j], utf8.RuneCount(cell))
		}
		return nil
	})
	return t.writeLines(w, t.forReading(), func(line, cell []byte, column int) []byte {
		for range widths[column] + 2 - utf8.RuneCount(cell) {
			line = append(line, ' ')
		}
		return line
	})
}

// texts returns a small table's cells, with the names of the columns first.
func (t table) texts() (rows [][]string) {
	t.each(t.forReading(), func(cells [][]byte) error {
		rows = append(rows, convert(cells, func(cell []byte) string { return string(cell) }))
		return nil
	})
	return rows
}
