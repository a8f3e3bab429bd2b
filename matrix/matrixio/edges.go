package matrixio

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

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

// A graph collects edges, and numbers the nodes as they first appear.
type graph struct {
	index    map[string]int
	names    []string
	from, to []int
	weights  []float64
}

func (s *sheet) parseEdges() (*Data, error) {
	columns, err := s.cutEdgeHeader()
	if err != nil {
		return nil, err
	}
	if err := s.chooseDecimal(max(columns.weight, 0), columns.weight+1); err != nil {
		return nil, err
	}
	g, err := s.collectEdges(columns)
	if err != nil {
		return nil, err
	}
	if !g.sortIDs() {
		s.noteOddNames(g.names)
	}
	n := len(g.names)
	if err := checkSparseSize(int64(n), int64(n), int64(len(g.from)), s.opts); err != nil {
		return nil, err
	}
	sparse, err := matrix.FromTriplets(n, n, g.from, g.to, g.weights)
	if err != nil {
		return nil, err
	}
	if repeats := len(g.from) - sparse.NNZ(); repeats > 0 {
		s.note("%d of the rows repeat an earlier edge; their weights were added", repeats)
	}
	names := cloneAll(g.names)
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

func (s *sheet) collectEdges(columns edgeColumns) (g graph, err error) {
	n := len(s.rows)
	g = graph{index: map[string]int{}, from: make([]int, n), to: make([]int, n), weights: make([]float64, n)}
	var cells []string
	for k, row := range s.rows {
		if cells, err = s.fullCells(row, cells); err != nil {
			return g, err
		}
		for _, j := range [...]int{columns.source, columns.target} {
			if cells[j] == "" {
				return g, s.errorAt(row, j, fault(ErrSyntax, "the node has no name"))
			}
		}
		g.from[k], g.to[k], g.weights[k] = g.node(cells[columns.source]), g.node(cells[columns.target]), 1
		if columns.weight >= 0 {
			if g.weights[k], err = s.number(row, cells, columns.weight); err != nil {
				return g, err
			}
		}
	}
	return g, nil
}

func (g *graph) node(name string) int {
	i, known := g.index[name]
	if !known {
		i = len(g.names)
		g.index[name], g.names = i, append(g.names, name)
	}
	return i
}

// sortIDs renumbers the nodes by rising id, if every name is a whole number,
// and reports whether it did.
func (g *graph) sortIDs() bool {
	ids := make([]int64, len(g.names))
	for i, name := range g.names {
		var ok bool
		if ids[i], ok = parseID(name); !ok {
			return false
		}
	}
	sorted := slices.Clone(ids)
	slices.Sort(sorted)
	sorted = slices.Compact(sorted)
	rank := make([]int, len(ids))
	for i, id := range ids {
		rank[i], _ = slices.BinarySearch(sorted, id)
	}
	for k := range g.from {
		g.from[k], g.to[k] = rank[g.from[k]], rank[g.to[k]]
	}
	g.names = g.names[:len(sorted)]
	for i, id := range sorted {
		g.names[i] = strconv.FormatInt(id, 10)
	}
	return true
}

// noteOddNames points out the names that look like typing errors, since each
// makes a node of its own.
func (s *sheet) noteOddNames(names []string) {
	if 2*count(names, isID) > len(names) {
		odd := names[slices.IndexFunc(names, func(name string) bool { return !isID(name) })]
		s.note("most nodes are whole numbers, but %.40q is not, so all were read as names", odd)
	}
	seen := make(map[string]string, len(names))
	for _, name := range names {
		key := plainName(name)
		if twin, ok := seen[key]; ok && key != "" {
			s.note("%.40q and %.40q look alike, but were read as two nodes", twin, name)
			return
		}
		seen[key] = name
	}
}

// plainName keeps the letters and digits of a name, in lower case and at normal width.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if '！' <= r && r <= '～' {
			r -= '！' - '!'
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
