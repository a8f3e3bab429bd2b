package main

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

func readingEntries() []entry {
	table := func() matrix.Operator { return gaussian(2000, 2000).make() }
	graph := func() matrix.Operator {
		rng := testmat.Rand(1)
		return testmat.Communities(5e5, 2, 20, 0.7).Map(func(_, _ int, _ float64) float64 { return rng.NormFloat64() })
	}
	return []entry{
		{name: "read CSV, 2000×2000", make: func() race { return readingRace(table(), "loadtxt", "csv") }},
		{name: "read Matrix Market, 10⁷ entries", make: func() race { return readingRace(graph(), "mmread", "mtx") }},
		{name: "read .npy, 2000×2000", make: func() race { return readingRace(table(), "load", "npy") }},
	}
}

// lastEntry returns the modulus of the last stored entry.
func lastEntry(a matrix.Operator) float64 {
	if sparse, ok := a.(*matrix.CSR); ok {
		_, _, values := sparse.Raw()
		return math.Abs(values[len(values)-1])
	}
	full := a.(matrix.Dense)
	return math.Abs(full.At(full.Rows-1, full.Cols-1))
}

func readingRace(a matrix.Operator, job, extension string) race {
	file, err := os.CreateTemp("", "eigenci*."+extension)
	must(err)
	must(write(file, a, extension))
	must(file.Close())
	want := lastEntry(a)
	return race{
		ours: ours(func() (*matrixio.Data, error) {
			return matrixio.ReadFile(file.Name(), matrixio.Options{Workers: *threads})
		},
			func(data *matrixio.Data) error {
				if got := lastEntry(data.Operator()); got != want {
					return fmt.Errorf("the last entry is %v, not %v", got, want)
				}
				return nil
			}),
		scipy: &scipyJob{name: job, path: file.Name(), want: func() []float64 { return []float64{want} }},
	}
}

func write(w io.Writer, a matrix.Operator, extension string) error {
	switch extension {
	case "csv":
		return matrixio.WriteCSV(w, a.(matrix.Dense), nil, nil)
	case "npy":
		return matrixio.WriteNPY(w, a.(matrix.Dense))
	}
	return matrixio.WriteMatrixMarket(w, a)
}
