package matrixio

import "strconv"

// plainEdgeRows is the number of rows from which two columns of whole numbers
// are plainly an edge list, and get no note.
const plainEdgeRows = 20

// chooseFormat tells a table from an edge list.
func (s *sheet) chooseFormat() (Format, error) {
	if s.width < 2 || len(s.rows) == 1 && s.width > 3 || s.opts.Labels == RowLabels || s.opts.Labels == BothLabels {
		return Table, nil
	}
	head, below, rows := s.cells(s.rows[0], nil), s.sample(), len(s.rows)
	if mostlyText(head) && rows > 1 {
		below, rows = below[1:], rows-1
	}
	sources, targets := s.column(below, 0), s.column(below, 1)
	_, named := namedEdgeColumns(head)
	switch {
	case named && !sameSet(head[1:], s.column(s.rows[1:min(len(s.rows), s.width+1)], 0)): // not labels that happen to be such words
		return EdgeList, nil
	case s.opts.WeightColumn > 0 || mostlyText(targets):
		return EdgeList, nil
	case s.width > 3 || rows == s.width || head[0] == "" || !all(sources, isID) || !all(targets, isID):
		return Table, nil
	case s.width == 2:
		if rows < plainEdgeRows {
			s.note("two columns of whole numbers were read as an edge list; if they are a matrix, set Options.Format to table")
		}
		return EdgeList, nil
	case sameSet(head[1:], sources):
		return Table, nil
	}
	doubt := "three numeric columns may be a matrix or a weighted edge list;"
	if head[len(head)-1] == strconv.Itoa(rows-1) && all(head, isID) {
		doubt = "this looks like a Matrix Market size line with no %%MatrixMarket banner above it; add the banner, or"
	}
	return "", &ParseError{Line: s.rows[0].line, Err: fault(ErrAmbiguous, "%s set Options.Format to table or edges", doubt)}
}
