package matrixio

import (
	"slices"
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// The usual headings of an edge list's columns, as plainName spells them and with no final "id".
var (
	sourceHeadings = []string{"source", "src", "from", "origin", "sender", "fromnode", "node1"}
	targetHeadings = []string{"target", "dst", "dest", "to", "destination", "receiver", "recipient", "tonode", "node2"}
	weightHeadings = []string{"weight", "value", "count", "flow"}
)

// edgeColumns are the columns of an edge list, from 0. With no weights, weight is -1.
type edgeColumns struct{ source, target, weight int }

func (s *sheet) parseEdges() (*Data, error) {
	columns, err := s.cutEdgeHeader()
	if err != nil {
		return nil, err
	}
	if err := s.chooseDecimal(max(columns.weight, 0), columns.weight+1); err != nil {
		return nil, err
	}
	edges := makeTriplets(len(s.rows))
	names, err := s.numberByID(edges, columns)
	if err == errNotID {
		names, err = s.numberByName(edges, columns)
	}
	if err != nil {
		return nil, err
	}
	n := len(names)
	if err := checkSparseSize(int64(n), int64(n), int64(len(s.rows)), s.opts); err != nil {
		return nil, err
	}
	sparse, err := edges.sparse(n, n)
	if err != nil {
		return nil, err
	}
	if repeats := len(s.rows) - sparse.NNZ(); repeats > 0 {
		s.note("%d of the rows repeat an earlier edge; their weights were added", repeats)
	}
	return &Data{Format: EdgeList, RowLabels: names, ColumnLabels: slices.Clone(names), Notes: s.notes, sparse: sparse}, nil
}

// namedEdgeColumns finds the columns by their headings, if both ends have a usual one.
func namedEdgeColumns(head []string) (edgeColumns, bool) {
	find := func(headings []string) int {
		return slices.IndexFunc(head, func(cell string) bool {
			return slices.Contains(headings, strings.TrimSuffix(plainName(cell), "id"))
		})
	}
	columns := edgeColumns{find(sourceHeadings), find(targetHeadings), find(weightHeadings)}
	if columns.source < 0 || columns.target < 0 {
		return edgeColumns{0, 1, -1}, false
	}
	return columns, true
}

// cutEdgeHeader removes the header, if there is one, and finds the columns.
func (s *sheet) cutEdgeHeader() (edgeColumns, error) {
	first := s.rows[0]
	head, err := s.fullCells(first, nil)
	if err != nil {
		return edgeColumns{}, err
	}
	columns, named := namedEdgeColumns(head)
	switch {
	case s.width < 2:
		return columns, s.errorAt(first, 1, fault(ErrSyntax, "an edge needs a source and a target"))
	case s.opts.WeightColumn > 0:
		columns.weight = s.opts.WeightColumn - 1
		if columns.weight >= s.width || columns.weight == columns.source || columns.weight == columns.target {
			return columns, fault(matrix.ErrRange, "Options.WeightColumn is %d, but there are %d columns, and the nodes are in %d and %d",
				s.opts.WeightColumn, s.width, columns.source+1, columns.target+1)
		}
	case s.width == 3:
		columns.weight = 0 + 1 + 2 - columns.source - columns.target
	case s.width > 3 && columns.weight < 0:
		return columns, &ParseError{Line: first.line, Err: fault(ErrAmbiguous,
			"an edge list of %d columns has no clear weights; set Options.WeightColumn, or for a table with two columns of labels, remove one", s.width)}
	}
	hasHeader := s.opts.Labels == ColumnLabels || s.opts.Labels == BothLabels || s.opts.Labels == "" && named
	if s.opts.Labels == "" && !named {
		hasHeader, err = s.isEdgeHeader(head, columns)
	}
	if hasHeader {
		s.rows = s.rows[1:]
	}
	if len(s.rows) == 0 {
		return columns, errNoNumbers()
	}
	return columns, err
}

// isEdgeHeader judges a first row that has none of the usual headings.
func (s *sheet) isEdgeHeader(head []string, columns edgeColumns) (bool, error) {
	if !isText(head[0]) || !isText(head[1]) || len(s.rows) == 1 {
		return false, nil
	}
	if columns.weight >= 0 && !isText(head[columns.weight]) {
		return false, nil
	}
	nodes := append(s.column(s.rows[1:], 0), s.column(s.rows[1:], 1)...)
	if slices.Contains(nodes, head[0]) || slices.Contains(nodes, head[1]) {
		return false, nil
	}
	if columns.weight >= 0 || all(nodes, isID) {
		return true, nil
	}
	return false, s.errorAt(s.rows[0], 0, fault(ErrAmbiguous,
		"%.40q and %.40q may be headings or nodes; set Options.Labels to columns for headings, or none for nodes", head[0], head[1]))
}

// visitEdges calls visit with the edge of each row from lo up to hi.
func (s *sheet) visitEdges(lo, hi int, columns edgeColumns, visit func(k int, source, target string, weight float64) error) (err error) {
	cells := make([]string, 0, s.width+cellPadding)
	for k := lo; k < hi && err == nil; k++ {
		row, weight := s.rows[k], 1.0
		if cells, err = s.fullCells(row, cells); err != nil {
			return err
		}
		for _, j := range [...]int{columns.source, columns.target} {
			if cells[j] == "" {
				return s.errorAt(row, j, fault(ErrSyntax, "the node has no name"))
			}
		}
		if columns.weight >= 0 {
			if weight, err = s.number(row, cells, columns.weight); err != nil {
				return err
			}
		}
		err = visit(k, cells[columns.source], cells[columns.target], weight)
	}
	return err
}
