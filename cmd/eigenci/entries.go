package main

import (
	"fmt"
	"math"

	"github.com/eigenci/eigenci/matrix"
)

// transforms are the choices of -transform. Each keeps 0 at 0, so a sparse matrix stays sparse.
var transforms = map[string]func(float64) float64{
	"none":  func(v float64) float64 { return v },
	"log1p": math.Log1p,
	"sqrt":  math.Sqrt,
}

// A missingRule says which entries a job can do without.
type missingRule int

const (
	noneMissing missingRule = iota
	anyMissing
	diagonalIgnored // and any other may be missing
)

// transformEntries applies the transform and reports the first entry that no
// solver would take. The solvers check too, but know neither labels nor flags.
func (a *labelled) transformEntries(transform *choice[func(float64) float64], rule missingRule) (err error) {
	f := transform.value()
	a.mapEntries(func(i, j int, v float64) float64 {
		result := f(v)
		switch {
		case finite(result) || err != nil:
		case rule != noneMissing && math.IsNaN(v) || rule == diagonalIgnored && i == j:
			return math.NaN()
		default:
			err = fmt.Errorf("the entry in row %s, column %s %s", a.rows.at(i), a.columns.at(j), entryFault(v, transform.name))
		}
		return result
	})
	return err
}

func entryFault(v float64, transform string) string {
	switch {
	case math.IsNaN(v):
		return "is missing; only ci can do without entries"
	case math.IsInf(v, 0):
		return "is infinite, or too large for float64"
	}
	return fmt.Sprintf("is %v, which -transform %s cannot take", v, transform)
}

// mapEntries replaces each stored entry v by f(i, j, v).
func (a *labelled) mapEntries(f func(i, j int, v float64) float64) {
	switch m := a.Operator.(type) {
	case *matrix.CSR:
		a.Operator = m.Map(f)
	case matrix.Dense:
		for i := range m.Rows {
			for j, v := range m.Row(i) {
				m.Set(i, j, f(i, j, v))
			}
		}
	}
}
