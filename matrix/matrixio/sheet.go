package matrixio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// A sheet is delimited text on its way to being a table or an edge list. The
// layout is judged from a sample of the rows; every row is then checked
// against it, so a wrong judgement ends in an error.
type sheet struct {
	opts      Options
	rows      []record
	delimiter byte
	point     byte // the decimal mark
	margin    int  // empty columns on the left
	width     int  // columns after the margin, without the empty ones on the right
	front     int  // the column of labels that is handed out first, wherever it stands
	notes     []string
}

// sampleRows is the number of rows from which the layout is judged.
const sampleRows = 64

func parseDelimited(text string, opts Options) (*Data, error) {
	s, err := newSheet(text, opts)
	if err != nil {
		return nil, err
	}
	format := opts.Format
	if format == "" {
		if format, err = s.chooseFormat(); err != nil {
			return nil, err
		}
	}
	if format == EdgeList {
		return s.parseEdges()
	}
	return s.parseTable()
}

func newSheet(text string, opts Options) (*sheet, error) {
	rows, comments, err := cutRecords(text, opts.Delimiter)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errNoNumbers()
	}
	s := &sheet{opts: opts, rows: rows, delimiter: opts.Delimiter}
	if s.delimiter == 0 {
		s.delimiter = chooseDelimiter(s.sample())
	}
	s.width = commonWidth(s.sample(), s.delimiter)
	s.dropCaptions()
	s.dropEmptyColumns()
	s.dropCaptions() // a title can fit the width that included those columns
	return s, s.checkComments(comments)
}

func errNoNumbers() error { return fault(matrix.ErrEmpty, "the file holds no rows of numbers") }

// inRowBatches shares the rows among the workers.
func (s *sheet) inRowBatches(job func(lo, hi int) error) error {
	return inBatches(len(s.rows), 1+chunkBytes/len(s.rows[len(s.rows)/2].text), s.opts.Workers, job)
}

// cellPadding is spare room in a worker's buffer of cells, which keeps two
// workers' buffers off one cache line.
const cellPadding = 8

// sample returns rows spread evenly over the sheet.
func (s *sheet) sample() []record {
	var sample []record
	for i := 0; i < len(s.rows); i += 1 + len(s.rows)/sampleRows {
		sample = append(sample, s.rows[i])
	}
	return sample
}

// chooseDelimiter returns, among the delimiters that split at least half the
// rows, the one that turns most of them into a first cell and then numbers.
func chooseDelimiter(sample []record) byte {
	best, bestScore := byte(','), -1
	var cells []string
	for _, delimiter := range []byte(commonDelimiters) {
		split, score := 0, 0
		for _, row := range sample {
			if cells = splitCells(cells[:0], row.text, delimiter); len(cells) > 1 {
				split++
				if !slices.ContainsFunc(cells[1:], isText) {
					score++
				}
			}
		}
		// Spaces are common inside labels, so they must do clearly better.
		if delimiter == ' ' && bestScore >= 0 && (2*score <= len(sample) || score <= 2*bestScore) {
			continue
		}
		if 2*split >= len(sample) && score > bestScore {
			best, bestScore = delimiter, score
		}
	}
	return best
}

// commonWidth returns the most common number of cells. A row that ends in a
// number counts double, to outvote the titles of a small table.
func commonWidth(sample []record, delimiter byte) (width int) {
	votes := map[int]int{}
	var cells []string
	for _, row := range sample {
		cells = splitCells(cells[:0], row.text, delimiter)
		votes[len(cells)] += 1 + count(cells[len(cells)-1:], isNumber)
		if votes[len(cells)] >= votes[width] {
			width = len(cells)
		}
	}
	return width
}

// cells returns the cells of a row without the empty columns on either side.
// It reuses the storage of buffer.
func (s *sheet) cells(row record, buffer []string) []string {
	cells := splitCells(buffer[:0], row.text, s.delimiter)
	if s.margin > 0 && len(cells) > s.margin && count(cells[:s.margin], isFilled) == 0 {
		cells = slices.Delete(cells, 0, s.margin)
	}
	for len(cells) > s.width && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if s.front > 0 && len(cells) == s.width {
		label := cells[s.front]
		copy(cells[1:], cells[:s.front])
		cells[0] = label
	}
	return cells
}

// fileColumn returns the column of the file, from 0, that holds cell j.
func (s *sheet) fileColumn(j int) int {
	switch {
	case j == 0:
		j = s.front
	case j <= s.front:
		j--
	}
	return s.margin + j
}

// fullCells is cells for a row that must have the sheet's width.
func (s *sheet) fullCells(row record, buffer []string) ([]string, error) {
	cells := s.cells(row, buffer)
	if len(cells) != s.width {
		return nil, s.errorAt(row, min(len(cells), s.width),
			fault(ErrSyntax, "the row has %d cells, but the others have %d (split at %q; Options.Delimiter changes that)", len(cells), s.width, s.delimiter))
	}
	return cells, nil
}

// column returns cell j of each row, or "" where a row is shorter.
func (s *sheet) column(rows []record, j int) []string {
	column := make([]string, len(rows))
	for i, row := range rows {
		cell, rest, more := "", row.text, true
		for k := 0; k <= s.fileColumn(j); k++ {
			if cell = ""; more {
				cell, rest, more = cutCell(rest, s.delimiter)
			}
		}
		column[i] = strings.TrimFunc(cell, isInvisible)
	}
	return column
}

func (s *sheet) errorAt(row record, j int, err error) error {
	return &ParseError{row.line, s.fileColumn(j) + 1, err}
}

func (s *sheet) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// dropEmptyColumns narrows the sheet by the outer columns in which every cell is empty.
func (s *sheet) dropEmptyColumns() {
	left, right := s.width, 0 // the columns in [left, right) have content
	var cells []string
	for _, row := range s.rows {
		cells = s.cells(row, cells)
		for j, cell := range cells[:min(len(cells), s.width)] {
			if cell != "" {
				left, right = min(left, j), max(right, j+1)
			}
		}
		if left == 0 && right == s.width {
			return
		}
	}
	if left < right {
		s.margin, s.width = left, right-left
	}
}

// checkComments refuses a comment such as "#tag,1,2", which looks just like a row.
func (s *sheet) checkComments(comments []record) error {
	for _, comment := range comments {
		cells := s.cells(comment, nil)
		marked := strings.TrimLeft(cells[0], "#%")
		if len(cells) != s.width || marked == "" || isBlank(marked[0]) {
			continue
		}
		if comment.line > s.rows[0].line || isNumber(cells[s.width-1]) {
			return s.errorAt(comment, 0, fault(ErrAmbiguous, "%.40q may be a label or start a comment; quote a label, or put a space after the comment's mark", cells[0]))
		}
	}
	return nil
}
