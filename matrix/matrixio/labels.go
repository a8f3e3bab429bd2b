package matrixio

import "slices"

// A border is the cells of a table that may be labels.
type border struct {
	corner string
	top    []string // the first row, after the corner
	left   []string // the first column, below the corner
}

// chooseLabels works out where a table has its labels. Text is a label.
// Numbers are labels if the rows and the columns agree on them; if they only
// look like labels, the file is ambiguous.
func (s *sheet) chooseLabels() (Labels, error) {
	head := s.cells(s.rows[0], nil)
	b := border{corner: head[0], top: head[1:], left: s.column(s.rows[1:], 0)}
	var labels Labels
	switch {
	case len(head) == s.width-1 && (mostlyText(head) || sameSet(head, b.left)):
		// A header with no corner, unless nothing below it looks like labels.
		if !mostlyText(b.left) && !counts(b.left) && !sameSet(head, b.left) {
			return "", &ParseError{Line: s.rows[0].line, Err: fault(ErrAmbiguous,
				"this may be a title, or a header that lacks its corner; start a title with #, or set Options.Labels to both")}
		}
		labels = BothLabels
	case sameSet(b.top, b.left) && (b.corner == "" || isText(b.corner)):
		labels = BothLabels
	case mostlyText(b.top) || s.width == 1 && isText(b.corner):
		labels = b.underHeader()
	case mostlyText(b.left) || len(b.left) == 0 && isText(b.corner):
		labels = b.besideRowLabels()
	default:
		labels = b.amongNumbers(s.column(s.rows[1:min(2, len(s.rows))], 1))
	}
	if labels == "" {
		return "", s.errorAt(s.rows[0], 0, fault(ErrAmbiguous,
			"the numbers in the first row or column may be labels or data; set Options.Labels to none, rows, columns or both"))
	}
	return labels, nil
}

// findLabelColumn returns the first column that holds only distinct text below
// the first row, or 0 if there is none.
func (s *sheet) findLabelColumn() int {
	below := s.sample()[1:]
	if len(below) < 2 {
		return 0
	}
	j := slices.IndexFunc(s.cells(below[0], nil), isText)
	if j <= 0 || j >= s.width {
		return 0
	}
	if column := s.column(below, j); !all(column, isText) || firstRepeat(column) >= 0 {
		return 0
	}
	return j
}

// The three methods below return "" for a table that is ambiguous.

// underHeader judges the first column, given that the first row is labels.
func (b border) underHeader() Labels {
	switch {
	case b.corner == "" || mostlyText(b.left):
		return BothLabels
	case b.isSquare():
		return ColumnLabels
	case len(b.left) > 2 && counts(b.left):
		return ""
	case len(b.left) == len(b.top) && all(b.left, isID) && len(b.left) > 2 && firstRepeat(b.left) < 0:
		return ""
	}
	return ColumnLabels
}

// isSquare reports whether the table below the first row is square.
func (b border) isSquare() bool { return len(b.left) == len(b.top)+1 }

// besideRowLabels judges the first row, given that the first column is labels.
func (b border) besideRowLabels() Labels {
	switch {
	case b.corner == "":
		return BothLabels
	case len(b.left)+1 != len(b.top) && len(b.left) > 0 && counts(b.top):
		return ""
	}
	return RowLabels
}

// amongNumbers judges a table with no text in its first row or column, but
// perhaps in its corner. diagonal holds the second cell of the second row.
func (b border) amongNumbers(diagonal []string) Labels {
	head, side := append([]string{b.corner}, b.top...), append([]string{b.corner}, b.left...)
	switch {
	case b.corner == "" && count(diagonal, isFilled) == 0:
		return NoLabels // the diagonal is left empty
	case b.corner == "" && counts(b.top) && counts(b.left):
		return BothLabels
	case b.corner == "" && all(b.top, isID) && all(b.left, isID),
		isText(b.corner) && counts(b.top),
		len(head) > 2 && len(side) == len(head)+1 && counts(head) && (b.corner == "0" || b.corner == "1"),
		len(side) > 2 && len(head) == len(side)+1 && counts(side) && (b.corner == "0" || b.corner == "1"):
		return ""
	}
	return NoLabels
}

// counts reports whether the cells are two or more consecutive whole numbers.
func counts(cells []string) bool {
	if len(cells) < 2 {
		return false
	}
	first, _ := parseID(cells[0])
	for i, cell := range cells {
		if id, ok := parseID(cell); !ok || id != first+int64(i) {
			return false
		}
	}
	return true
}

// sameSet reports whether a and b hold the same distinct labels, in any order.
func sameSet(a, b []string) bool {
	if len(a) != len(b) || len(a) == 0 {
		return false
	}
	a, b = slices.Clone(a), slices.Clone(b)
	slices.Sort(a)
	slices.Sort(b)
	return a[0] != "" && slices.Equal(a, b) && firstRepeat(a) < 0
}
