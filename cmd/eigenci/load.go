package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

// A labelled matrix is FILE, ready for a solver.
type labelled struct {
	matrix.Operator // a matrix.Dense or a *matrix.CSR
	rows, columns   labels
}

// labels name the rows or the columns. Without any, they count from 1.
type labels []string

func (l labels) at(i int) string {
	if l == nil {
		return strconv.Itoa(i + 1)
	}
	return l[i]
}

// needs is what a job asks of FILE.
type needs struct {
	dense, square bool
	diagonal      diagonalRule
}

// load reads FILE, checks it and applies -transform.
func (in *input) load(ctx context.Context, need needs) (a labelled, err error) {
	options := in.options
	options.NeedDense = need.dense
	data, err := in.read(ctx, in.path, options, optionFlags)
	if err != nil {
		return a, err
	}
	a = labelled{data.Operator(), data.RowLabels, data.ColumnLabels}
	if need.square {
		if err := a.checkSquare(data.Format); err != nil {
			return a, err
		}
		a.shareLabels()
	}
	if err := a.transformEntries(in.transform, need.diagonal); err != nil {
		return a, err
	}
	if sparse, ok := a.Operator.(*matrix.CSR); ok && need.dense {
		a.Operator, err = sparse.Dense()
	}
	return a, err
}

func (a *labelled) checkSquare(format matrixio.Format) error {
	err := matrix.CheckSquare(a.Operator)
	if err != nil && format == matrixio.Table {
		return fmt.Errorf("%w; if a row or column of numbers is labels, say so with -labels; for an edge list, use -input edges", err)
	}
	return err
}

// shareLabels lends the labels of one side of a square matrix to a side that has none.
func (a *labelled) shareLabels() {
	if a.rows == nil {
		a.rows = a.columns
	} else if a.columns == nil {
		a.columns = a.rows
	}
}
