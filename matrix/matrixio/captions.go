package matrixio

import "strings"

// dropCaptions drops the titles above the data and the footnotes below it.
func (s *sheet) dropCaptions() {
	for len(s.rows) > 1 && s.startsWithTitle() {
		s.note("line %d was skipped as a title: %.60q", s.rows[0].line, s.rows[0].text)
		s.rows = s.rows[1:]
	}
	for last := len(s.rows) - 1; last > 0 && s.isFootnote(s.rows[last]); last-- {
		s.note("line %d was skipped as a footnote: %.60q", s.rows[last].line, s.rows[last].text)
		s.rows = s.rows[:last]
	}
}

// startsWithTitle must tell a title from a header, which may lack its corner.
func (s *sheet) startsWithTitle() bool {
	cells := s.cells(s.rows[0], nil)
	switch {
	case s.isStrayText(cells, s.width-1):
		return true
	case !mostlyText(cells) || s.width < 4:
		return false
	}
	// Of two rows of text, the shorter one above is a title.
	below := s.cells(s.rows[1], nil)
	return count(cells, isFilled) < count(below, isFilled) && count(below, isText) >= s.width-1
}

// isFootnote asks for prose, so that a last row that was cut short is an error.
func (s *sheet) isFootnote(row record) bool {
	isProse := strings.Contains(row.text, ":") || len(strings.Fields(row.text)) >= 3
	return isProse && s.isStrayText(s.cells(row, nil), s.width)
}

// isStrayText reports whether the cells are words that cannot be a row of the
// sheet, which has at least minWidth cells.
func (s *sheet) isStrayText(cells []string, minWidth int) bool {
	switch {
	case !mostlyText(cells) || s.width == 1 && len(cells) == 1:
		return false
	case count(cells, isFilled) == 1: // perhaps padded with delimiters; but ",a" heads one column
		return len(cells) != 2 || cells[0] != ""
	case s.delimiter == ' ':
		return len(cells) < minWidth || len(cells) > s.width+1
	}
	return len(cells) < minWidth && count(cells, isNumber) == 0
}
