package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

// A form is a named weighted sum of an eigenvector's entries.
type form struct {
	name    string
	weights []float64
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

func (f *formsFile) check() error {
	if err := f.options.Check(); err != nil {
		return reworded{err, formsFlags}
	}
	return nil
}

// load returns the forms, with their weights in the order of the nodes of a.
func (f *formsFile) load(ctx context.Context, in *input, a labelled) ([]form, error) {
	if f.path == "" {
		return nil, nil
	}
	if f.path == stdinPath && in.path == stdinPath {
		return nil, usageError{errors.New("FILE and -forms cannot both be standard input")}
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
	n, _ := a.Dims()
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
		forms[i] = form{names.at(i), make([]float64, n)}
		for node, j := range order {
			w := weights.At(i, j)
			if math.IsNaN(w) || math.IsInf(w, 0) {
				return nil, fmt.Errorf("form %s has no finite weight in column %s; write 0 to leave a node out", names.at(i), nodes.at(j))
			}
			forms[i].weights[node] = w
		}
	}
	return forms, nil
}

// matchNodes returns the column of the forms for each of the n nodes: by label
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
			return nil, fmt.Errorf("the forms have no column for the node %q", node)
		}
		delete(unused, node)
	}
	return order, nil
}
