package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

// An input is a named matrix, made on demand.
type input struct {
	name  string
	order int
	make  func() matrix.Dense
}

func gaussian(rows, cols int) input {
	name := fmt.Sprintf("%d×%d", rows, cols)
	if rows == cols {
		name = fmt.Sprint("n=", rows)
	}
	return input{name, max(rows, cols), func() matrix.Dense { return testmat.Gaussian(testmat.Rand(rows), rows, cols) }}
}

func gaussians(orders ...int) (inputs []input) {
	for _, n := range orders {
		inputs = append(inputs, gaussian(n, n))
	}
	return inputs
}

func families(n int, names ...string) (inputs []input) {
	for _, f := range testmat.Families {
		if slices.Contains(names, f.Name) {
			inputs = append(inputs, input{fmt.Sprintf("%s %d", f.Name, n), n, func() matrix.Dense { return f.New(testmat.Rand(n), n) }})
		}
	}
	return inputs
}

func applications(names ...string) (inputs []input) {
	paths, err := filepath.Glob(filepath.Join(*dataDir, "kernels", "*.mtx*"))
	must(err)
	for _, path := range paths {
		if name, _, _ := strings.Cut(filepath.Base(path), "."); slices.Contains(names, name) {
			data, err := matrixio.ReadFile(path, matrixio.Options{})
			must(err)
			a, err := data.Dense()
			must(err)
			inputs = append(inputs, input{name, a.Rows, func() matrix.Dense { return a }})
		}
	}
	return inputs
}

// entries pairs one job with each input.
func entries(job string, inputs []input, makeRace func(matrix.Dense) race) (all []entry) {
	for _, in := range inputs {
		all = append(all, entry{job + ", " + in.name, in.order, func() race { return makeRace(in.make()) }})
	}
	return all
}
