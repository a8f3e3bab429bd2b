package qr_test

import (
	"context"
	"fmt"
	"log"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// companion is the matrix of x⁴ − 5x³ + 11x² − 25x + 30 = (x − 3)(x − 2)(x² + 5).
var companion = matrix.Dense{Rows: 4, Cols: 4, Stride: 4, Data: []float64{
	5, -11, 25, -30,
	1, 0, 0, 0,
	0, 1, 0, 0,
	0, 0, 1, 0,
}}

func ExampleSchur() {
	f, err := qr.Schur(context.Background(), companion, qr.Options{Observe: func(it matrix.Iteration) {
		if it.Residual > 1e-14 {
			fmt.Printf("sweep %d: %d rows left, subdiagonal %.0e\n", it.Step, it.Left, it.Residual)
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	for _, value := range f.Values {
		fmt.Printf("modulus² %.3f\n", real(value)*real(value)+imag(value)*imag(value))
	}
	// Output:
	// sweep 0: 4 rows left, subdiagonal 1e+00
	// sweep 1: 4 rows left, subdiagonal 3e-01
	// sweep 2: 4 rows left, subdiagonal 2e-01
	// sweep 3: 4 rows left, subdiagonal 3e-03
	// sweep 4: 4 rows left, subdiagonal 2e-08
	// sweep 5: 3 rows left, subdiagonal 1e-01
	// sweep 6: 3 rows left, subdiagonal 3e-04
	// sweep 7: 3 rows left, subdiagonal 8e-13
	// modulus² 5.000
	// modulus² 5.000
	// modulus² 9.000
	// modulus² 4.000
}

func ExampleReorder() {
	ctx := context.Background()
	f, err := qr.Schur(ctx, companion, qr.Options{})
	if err != nil {
		log.Fatal(err)
	}
	selected := make([]bool, len(f.Values))
	for k, value := range f.Values {
		selected[k] = imag(value) != 0
	}
	if f, err = qr.Reorder(ctx, f, selected, qr.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the first two columns of Z belong to ±%.3fi\n", imag(f.Values[0]))
	// Output: the first two columns of Z belong to ±2.236i
}
