package eig_test

import (
	"context"
	"fmt"
	"log"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/matrix"
)

var triangular = matrix.Dense{Rows: 3, Cols: 3, Stride: 3, Data: []float64{
	1, 2, 2,
	0, 2, 4,
	0, 0, 4,
}}

func ExampleDecompose() {
	d, err := eig.Decompose(context.Background(), triangular, eig.Options{Condition: true})
	if err != nil {
		log.Fatal(err)
	}
	right := d.RightVectors()
	for j, value := range d.Values {
		fmt.Printf("λ = %.0f  u = %.3f  condition %.2f\n", real(value), right.Col(j), d.Conditions[j])
	}
	// Output:
	// λ = 4  u = [0.667 0.667 0.333]  condition 3.00
	// λ = 2  u = [0.894 0.447 0.000]  condition 5.00
	// λ = 1  u = [1.000 0.000 0.000]  condition 3.00
}

func ExampleSpectrum_Vectors() {
	ctx := context.Background()
	s, err := eig.NewSpectrum(ctx, triangular, eig.Options{})
	if err != nil {
		log.Fatal(err)
	}
	d, err := s.Vectors(ctx, []int{0}, eig.Options{Right: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f %.3f\n", d.Values[0], d.RightVectors().Col(0))
	// Output: (4+0i) [0.667 0.667 0.333]
}

// A bidiagonal is an operator with 1/(i + 1) on its diagonal and 0.1 just above it. It stores nothing.
type bidiagonal int

func (n bidiagonal) Dims() (rows, cols int) { return int(n), int(n) }

func (n bidiagonal) Apply(dst, x []float64) {
	for i := range dst {
		if dst[i] = x[i] / float64(i+1); i+1 < len(x) {
			dst[i] += 0.1 * x[i+1]
		}
	}
}

func (n bidiagonal) ApplyTranspose(dst, x []float64) {
	for i := range dst {
		if dst[i] = x[i] / float64(i+1); i > 0 {
			dst[i] += 0.1 * x[i-1]
		}
	}
}

func ExampleLeading() {
	d, err := eig.Leading(context.Background(), bidiagonal(10_000), 2, eig.Options{Right: true, Observe: func(it matrix.Iteration) {
		if it.Residual > 1e-11 {
			fmt.Printf("%d products: residual %.0e\n", it.Step, it.Residual)
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("λ = %.10f, %.10f\n", real(d.Values[0]), real(d.Values[1]))
	// Output:
	// 8 products: residual 2e-01
	// 10 products: residual 3e-01
	// 18 products: residual 2e-03
	// 26 products: residual 1e-05
	// 34 products: residual 9e-08
	// 42 products: residual 2e-09
	// 50 products: residual 3e-11
	// λ = 1.0000000000, 0.5000000000
}

// A loop of small problems can reuse one workspace, and then allocates nothing.
func ExampleWorkspace() {
	var space eig.Workspace
	a := matrix.Dense{Rows: 2, Cols: 2, Stride: 2, Data: []float64{0, 1, 0, 0}}
	for _, a.Data[2] = range []float64{-4, -9} {
		values, err := eig.Values(context.Background(), a, eig.Options{Workspace: &space})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(values) // valid until the next call
	}
	// Output:
	// [(0+2i) (0-2i)]
	// [(0+3i) (0-3i)]
}
