package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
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

// needs is what a job asks of a file.
type needs struct {
	square  bool
	missing missingRule
	// dense, if the job works on the whole matrix in dense form, is what to do when that is too large.
	dense string
}

// load reads a matrix, checks it and applies -transform.
func (in *input) load(ctx context.Context, path string, need needs) (a labelled, err error) {
	options := in.options
	options.NeedDense = need.dense != ""
	data, err := in.read(ctx, path, options, optionFlags)
	if options.NeedDense && errors.Is(err, matrix.ErrTooLarge) {
		return a, fmt.Errorf("%w; %s", err, need.dense)
	} else if err != nil {
		return a, err
	}
	a = labelled{data.Operator(), data.RowLabels, data.ColumnLabels}
	if need.square {
		if err := a.checkSquare(data.Format); err != nil {
			return a, err
		}
		a.shareLabels()
	}
	if options.NeedDense {
		if err := a.checkDenseJob(need.dense); err != nil {
			return a, err
		}
	}
	return a, a.transformEntries(in.transform, need.missing)
}

// The limits of a dense job: the work of a square matrix of order maxDenseOrder,
// and 2 GiB of entries, of which a solver holds a few copies.
const (
	maxDenseOrder   = 8192
	maxDenseEntries = 1 << 28
)

func (a *labelled) checkDenseJob(remedy string) error {
	rows, cols := a.Dims()
	entries := float64(rows) * float64(cols)
	if entries <= maxDenseEntries && entries*float64(min(rows, cols)) <= maxDenseOrder*maxDenseOrder*maxDenseOrder {
		return nil
	}
	return fmt.Errorf("%w: the matrix is %d×%d, and a dense job is limited to the work of %d×%[4]d and to %d entries; %s",
		matrix.ErrTooLarge, rows, cols, maxDenseOrder, maxDenseEntries, remedy)
}

// dense returns the matrix with its zeros written out.
func (a *labelled) dense() (matrix.Dense, error) {
	if sparse, ok := a.Operator.(*matrix.CSR); ok {
		return sparse.Dense()
	}
	return a.Operator.(matrix.Dense), nil
}

func (a *labelled) order() int {
	n, _ := a.Dims()
	return n
}

func (a *labelled) checkSquare(format matrixio.Format) error {
	err := matrix.CheckSquare(a.Operator)
	if err == nil || format != matrixio.Table {
		return err
	}
	if label, ok := a.rows.firstBeyond(a.columns); ok {
		return fmt.Errorf("%w; the row %q has no column of that name, so remove it or add one", err, label)
	}
	if label, ok := a.columns.firstBeyond(a.rows); ok {
		return fmt.Errorf("%w; the column %q has no row of that name, so remove it or add one", err, label)
	}
	return fmt.Errorf("%w; if a row or column of numbers is labels, say so with -labels; for an edge list, use -input edges", err)
}

// firstBeyond returns the first label that others lacks, if others is the shorter and l has all of them.
func (l labels) firstBeyond(others labels) (label string, ok bool) {
	known := map[string]bool{}
	for _, label := range others {
		known[label] = true
	}
	extra := slices.DeleteFunc(slices.Clone(l), func(label string) bool { return known[label] })
	if len(others) == 0 || len(extra) == 0 || len(extra) != len(l)-len(others) {
		return "", false
	}
	return extra[0], true
}

// shareLabels lends the labels of one side of a square matrix to a side that has none.
func (a *labelled) shareLabels() {
	if a.rows == nil {
		a.rows = a.columns
	} else if a.columns == nil {
		a.columns = a.rows
	}
}
