package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// leading is what eig and svd share: FILE, -k, and the flags of the Krylov iteration.
type leading struct {
	*input
	flags  *flag.FlagSet
	k      int // 0 for the whole decomposition
	krylov matrix.KrylovOptions
}

// krylovFlags turns the names in the solvers' messages into flags.
var krylovFlags = strings.NewReplacer(
	"MaxBasis", "-basis",
	"MaxProducts", "-products",
	"Tolerance", "-tolerance",
	"Floor", "-floor",
	"NoBalance", "-no-balance",
	"choose a k", "choose a -k",
)

func newLeading(flags *flag.FlagSet, std *console) *leading {
	l := &leading{input: newInput(flags, std), flags: flags}
	flags.IntVar(&l.k, "k", 0, "find only this `number` of leading values, by a Krylov iteration that keeps a sparse matrix sparse")
	flags.Float64Var(&l.krylov.Tolerance, "tolerance", 0, "with -k, the relative `residual` to reach (default 1e-12 or less)")
	flags.Float64Var(&l.krylov.Floor, "floor", 0, "with -k, leave out the values below this `modulus`")
	flags.IntVar(&l.krylov.MaxBasis, "basis", 0, "with -k, the `number` of vectors to keep (default about 2k + 50)")
	flags.IntVar(&l.krylov.MaxProducts, "products", 0, "with -k, give up after this `number` of products with the matrix")
	flags.Uint64Var(&l.krylov.Seed, "seed", 0, "with -k, the `number` that selects the random start")
	return l
}

func (l *leading) prepare(path string) error {
	if l.krylov.Tolerance >= 1 {
		return errors.New("-tolerance must be below 1")
	}
	return cmp.Or(l.input.prepare(path), onlyWith(l.flags, l.k > 0, "-k", "tolerance", "floor", "basis", "products", "seed", "largest-real"))
}

// loadMatrix reads FILE: as it is stored if there is a -k, and otherwise as a matrix.Dense.
func (l *leading) loadMatrix(ctx context.Context, square bool) (a labelled, err error) {
	need := needs{square: square}
	if l.k == 0 {
		need.dense = "ask for the leading values with -k, such as -k 10"
	}
	if a, err = l.load(ctx, l.path, need); err != nil {
		return a, err
	}
	rows, cols := a.Dims()
	switch n := min(rows, cols); {
	case l.k == 0:
		a.Operator, err = a.dense()
	case l.k > n:
		err = usageError{fmt.Errorf("-k is %d, but the matrix has only %d values", l.k, n)}
	case l.k > n/4: // so large a basis costs as much as the dense job
		err = a.checkDenseJob("lower -k")
	}
	return a, err
}

// withEffort adds what the Krylov iteration measured.
func (l *leading) withEffort(o object, residuals []float64, products int) object {
	return o.with(l.k > 0, "residuals", residuals).with(l.k > 0, "products", products)
}

// checkFound refuses to write the vectors of no values.
func checkFound(count int, files ...*outputFile) error {
	for _, f := range files {
		if count == 0 && f.wanted() {
			return fmt.Errorf("no value reaches -floor, so there is nothing for -%s", f.flag)
		}
	}
	return nil
}

// numbered returns prefix1, prefix2, ….
func numbered(prefix string, count int) labels {
	names := make(labels, count)
	for l := range names {
		names[l] = fmt.Sprint(prefix, l+1)
	}
	return names
}

// vectors returns vector(0), vector(1), … if they are wanted.
func vectors[T any](wanted bool, count int, vector func(int) []T) (all [][]T) {
	for l := 0; wanted && l < count; l++ {
		all = append(all, vector(l))
	}
	return all
}

// A longForm prints a decomposition: a row for each value, then one for each entry of each vector.
type longForm[T any] struct {
	*row
	put func(*row, T) // adds the cells of a number
}

func (f longForm[T]) values(kind, symbol string, values []T) {
	for l, term := range numbered(symbol, len(values)) {
		f.put(f.integer(l+1).text(kind, term), values[l])
		f.end()
	}
}

func (f longForm[T]) entries(kind string, terms labels, vectors [][]T) {
	for l, vector := range vectors {
		for i, x := range vector {
			f.put(f.integer(l+1).text(kind, terms.at(i)), x)
			f.end()
		}
	}
}
