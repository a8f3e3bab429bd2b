package svd_test

import (
	"context"
	"fmt"
	"log"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

func ExampleDecompose() {
	// The columns have a cosine of 0.8, so one rotation by 45° makes them orthogonal.
	a := matrix.Dense{Rows: 2, Cols: 2, Stride: 2, Data: []float64{2, 1, 1, 2}}
	d, err := svd.Decompose(context.Background(), a, svd.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("σ = %.3f  v₁ = %.3f\n", d.S, d.V.Col(0))
	// Output:
	// σ = [3.000 1.000]  v₁ = [0.707 0.707]
}

// The singular values multiply to the determinant, which here is 1e-40·1e-20·4.
func ExampleDecompose_graded() {
	a := matrix.Dense{Rows: 3, Cols: 3, Stride: 3, Data: []float64{
		2e-40, 1e-20, 1,
		1e-40, 2e-20, 1,
		1e-40, 1e-20, 2,
	}}
	d, err := svd.Decompose(context.Background(), a, svd.Options{ValuesOnly: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("σ = %.6g  product %.6g\n", d.S, d.S[0]*d.S[1]*d.S[2])
	// Output:
	// σ = [2.44949 1.35401e-20 1.20605e-40]  product 4e-60
}

func ExampleTruncated() {
	// A sparse diagonal matrix whose largest entry comes twice.
	const n = 1000
	at, values := make([]int, n), make([]float64, n)
	for i := range at {
		at[i], values[i] = i, 1/float64(max(1, i))
	}
	a, err := matrix.FromTriplets(n, n, at, at, values)
	if err != nil {
		log.Fatal(err)
	}
	d, err := svd.Truncated(context.Background(), a, 3, svd.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f\n", d.S)
	// Output: [1.000000 1.000000 0.500000]
}
