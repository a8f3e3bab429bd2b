package matrixio

import (
	"slices"
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

func (s *sheet) parseTable() (data *Data, err error) {
	labels := s.opts.Labels
	if labels != NoLabels && labels != ColumnLabels {
		s.front = s.findLabelColumn()
	}
	if labels == "" {
		if labels, err = s.chooseLabels(); err != nil {
			return nil, err
		}
	}
	data = &Data{Format: Table}
	labelColumns := 0
	if labels == RowLabels || labels == BothLabels {
		labelColumns = 1
	}
	header := s.rows[0]
	if labels == ColumnLabels || labels == BothLabels {
		if data.ColumnLabels, err = s.cutHeader(labelColumns); err != nil {
			return nil, err
		}
	}
	if data.dense, err = s.parseNumbers(labelColumns); err != nil {
		return nil, err
	}
	if labelColumns > 0 {
		data.RowLabels = cloneAll(s.column(s.rows, 0))
	}
	if err := s.checkLabels(data, header); err != nil {
		return nil, err
	}
	s.matchColumnsToRows(data)
	data.Notes = s.notes
	return data, nil
}

// cutHeader removes the first row and returns its labels. Above the row labels
// it may have a cell or, as R writes it, none.
func (s *sheet) cutHeader(labelColumns int) (labels []string, err error) {
	labels = s.cells(s.rows[0], nil)
	if len(labels) == s.width && labelColumns > 0 && labels[0] != "" && labels[s.width-1] == "" {
		labels = labels[:s.width-1] // no corner, but a delimiter at the end
	}
	if len(labels) != s.width-labelColumns {
		if labels, err = s.fullCells(s.rows[0], nil); err != nil {
			return nil, err
		}
		labels = labels[labelColumns:]
	}
	s.rows = s.rows[1:]
	return cloneAll(labels), nil
}

// parseNumbers parses all but the first labelColumns cells of each row.
func (s *sheet) parseNumbers(labelColumns int) (matrix.Dense, error) {
	if err := s.checkTableSize(s.width - labelColumns); err != nil {
		return matrix.Dense{}, err
	}
	if err := s.chooseDecimal(labelColumns, s.width); err != nil {
		return matrix.Dense{}, err
	}
	a := matrix.NewDense(len(s.rows), s.width-labelColumns)
	return a, s.inRowBatches(func(lo, hi int) error {
		cells := make([]string, 0, s.width+cellPadding)
		for i := lo; i < hi; i++ {
			if err := s.parseRow(a.Row(i), s.rows[i], cells); err != nil {
				return err
			}
		}
		return nil
	})
}

// parseRow fills dst from the last cells of a row.
func (s *sheet) parseRow(dst []float64, row record, buffer []string) error {
	cells, err := s.fullCells(row, buffer)
	for j := 0; j < len(dst) && err == nil; j++ {
		dst[j], err = s.number(row, cells, len(cells)-len(dst)+j)
	}
	return err
}

// checkTableSize also refuses a row too short to hold its delimiters, which
// keeps the matrix in proportion to the file.
func (s *sheet) checkTableSize(cols int) error {
	if len(s.rows) == 0 || cols == 0 {
		return errNoNumbers()
	}
	for _, row := range s.rows {
		if len(row.text) < s.width-1 {
			_, err := s.fullCells(row, nil)
			return err
		}
	}
	return checkDenseSize(int64(len(s.rows)), int64(cols))
}

// checkLabels refuses a repeated label where rows must be matched to columns,
// and points out a last row or column of totals.
func (s *sheet) checkLabels(data *Data, header record) error {
	rows, cols := data.RowLabels, data.ColumnLabels
	for _, labels := range [][]string{rows, cols} {
		if n := len(labels); n > 0 && slices.Contains([]string{"total", "totals", "sum", "all"}, strings.ToLower(labels[n-1])) {
			s.note("%q was read as part of the matrix; if it holds totals, remove it from the file", labels[n-1])
			break
		}
	}
	if rows == nil || cols == nil || slices.Equal(rows, cols) {
		return nil
	}
	if i := firstRepeat(rows); i >= 0 {
		return s.errorAt(s.rows[i], 0, fault(ErrSyntax, "the row label %.40q is repeated", rows[i]))
	}
	if j := firstRepeat(cols); j >= 0 {
		return s.errorAt(header, j+1, fault(ErrSyntax, "the column label %.40q is repeated", cols[j]))
	}
	return nil
}

// matchColumnsToRows puts the columns in the order of the rows, if both carry
// the same labels.
func (s *sheet) matchColumnsToRows(data *Data) {
	rows, cols := data.RowLabels, data.ColumnLabels
	if len(rows) != len(cols) || slices.Equal(rows, cols) {
		return
	}
	position := positions(cols)
	order := make([]int, len(rows))
	for i, label := range rows {
		var found bool
		if order[i], found = position[label]; !found {
			s.note("no column is labelled %.40q, so rows and columns were not matched by label and keep the order of the file", label)
			return
		}
	}
	old := make([]float64, len(order))
	for i := range rows {
		copy(old, data.dense.Row(i))
		for j, from := range order {
			data.dense.Set(i, j, old[from])
		}
	}
	copy(cols, rows)
}

// positions maps each label to the index of its first occurrence.
func positions(labels []string) map[string]int {
	position := make(map[string]int, len(labels))
	for i := len(labels) - 1; i >= 0; i-- {
		position[labels[i]] = i
	}
	return position
}

func firstRepeat(labels []string) int {
	position := positions(labels)
	for i, label := range labels {
		if position[label] != i {
			return i
		}
	}
	return -1
}

// cloneAll copies labels out of the file's text, so that the text can be freed.
func cloneAll(labels []string) []string {
	for i, label := range labels {
		labels[i] = strings.Clone(label)
	}
	return labels
}
