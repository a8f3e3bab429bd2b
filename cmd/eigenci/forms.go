package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

// A form is a named weighted sum of an eigenvector's entries.
type form struct {
	name    string
	weights []weight
}

type weight struct {
	node  int
	value float64
}

// stack returns the names of the forms, and their weights as the rows of a matrix.
func stack(forms []form, n int) (labels, matrix.Dense, error) {
	if len(forms) > maxDenseEntries/n {
		return nil, matrix.Dense{}, fmt.Errorf("%w: %d forms of %d nodes have more than %d weights; ask for fewer at a time, as with -group",
			matrix.ErrTooLarge, len(forms), n, maxDenseEntries)
	}
	names, rows := make(labels, len(forms)), matrix.NewDense(len(forms), n)
	for i, f := range forms {
		names[i] = f.name
		for _, w := range f.weights {
			rows.Row(i)[w.node] += w.value
		}
	}
	return names, rows, nil
}

// formsFile is -forms and the flags that say how to read it.
type formsFile struct {
	path    string
	options matrixio.Options
}

// formsFlags is optionFlags for the file of forms.
var formsFlags = strings.NewReplacer(
	"Options.Labels", "-forms-labels",
	"Options.Format", "-forms-input",
	"Options.Decimal", "-decimal",
	"Options.Delimiter", "-delimiter",
	"Options.Decode", "-encoding",
)

func newFormsFile(flags *flag.FlagSet) *formsFile {
	f := new(formsFile)
	flags.StringVar(&f.path, "forms", "", "a `file` of linear forms, one a row, with a weight for each node")
	flags.StringVar((*string)(&f.options.Labels), "forms-labels", "", "as -labels, for the file of forms: `none|rows|columns|both`")
	flags.StringVar((*string)(&f.options.Format), "forms-input", "", "as -input, for the file of forms: `table|mtx|npy`")
	return f
}

func (f *formsFile) check() error { return reword(f.options.Check(), formsFlags) }

// load returns the forms, with their weights in the order of the nodes of a.
func (f *formsFile) load(ctx context.Context, in *input, a labelled) ([]form, error) {
	if f.path == "" {
		return nil, nil
	}
	options := in.options
	options.Format, options.Labels, options.WeightColumn, options.NeedDense = f.options.Format, f.options.Labels, 0, true
	data, err := in.read(ctx, f.path, options, formsFlags)
	if err != nil {
		return nil, err
	}
	forms, err := formsOf(data, a)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return forms, nil
}

func formsOf(data *matrixio.Data, a labelled) ([]form, error) {
	weights, err := data.Dense()
	if err != nil {
		return nil, err
	}
	names, nodes := labels(data.RowLabels), labels(data.ColumnLabels)
	n := a.order()
	if weights.Cols == 1 && weights.Rows == n { // one form, written as a vector
		weights, names, nodes = weights.Transposed(), nodes, names
	}
	if weights.Cols != n {
		return nil, fmt.Errorf("%w: each form has %d weights, but the matrix has %d nodes; see -forms-labels", matrix.ErrShape, weights.Cols, n)
	}
	order, err := matchNodes(a.rows, nodes, n)
	if err != nil {
		return nil, err
	}
	forms := make([]form, weights.Rows)
	for i := range forms {
		forms[i] = form{name: names.at(i)}
		for node, j := range order {
			w := weights.At(i, j)
			if !finite(w) {
				return nil, fmt.Errorf("form %s has no finite weight in column %s; write 0 to leave a node out", names.at(i), nodes.at(j))
			}
			if w != 0 {
				forms[i].weights = append(forms[i].weights, weight{node, w})
			}
		}
	}
	return forms, nil
}

// matchNodes returns the column for each of the n nodes: by label
// if both sides have labels, and otherwise by position.
func matchNodes(nodes, columns labels, n int) ([]int, error) {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	if nodes == nil || columns == nil || slices.Equal(nodes, columns) {
		return order, nil
	}
	unused := make(map[string]int, n)
	for j, label := range columns {
		unused[label] = j
	}
	for i, node := range nodes {
		var found bool
		if order[i], found = unused[node]; !found {
			return nil, fmt.Errorf("there is no column for the node %q", node)
		}
		delete(unused, node)
	}
	return order, nil
}
