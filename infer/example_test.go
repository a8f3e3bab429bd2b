package infer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

func example(opts infer.Options) *infer.Model {
	data, err := matrixio.ReadFile("../testdata/example.csv", matrixio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	m, err := infer.Fit(context.Background(), data.Operator(), opts)
	if err != nil {
		log.Fatal(err)
	}
	return m
}

// The file is a 24×24 matrix with eigenvalues 48 and 24, seen through unequal noise.
func ExampleFit() {
	m := example(infer.Options{})
	fmt.Printf("rank %d, noise radius %.2f\n", m.Rank(), m.Diagnostics().NoiseRadius)
	for l := range m.Rank() {
		value, _ := m.Eigenvalue(l)
		entries, _ := m.Entries(l)
		fmt.Printf("λ = %.2f [%.2f, %.2f]   first entry %.3f ± %.3f\n", value.Value, value.Low, value.High, entries[0].Value, entries[0].StdErr)
	}
	// Output:
	// rank 2, noise radius 2.97
	// λ = 48.12 [46.93, 49.32]   first entry 0.121 ± 0.010
	// λ = 24.61 [23.43, 25.79]   first entry -0.118 ± 0.018
}

func ExampleModel_LinearForm() {
	// The mean of the first twelve entries, less that of the last twelve.
	contrast := make([]float64, 24)
	for i := range 12 {
		contrast[i], contrast[12+i] = 1.0/12, -1.0/12
	}
	e, err := example(infer.Options{Rank: 2, Level: 0.99}).LinearForm(1, contrast)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f [%.3f, %.3f]\n", e.Value, e.Low, e.High)
	// Output: -0.394 [-0.399, -0.389]
}
