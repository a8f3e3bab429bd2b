package hessenberg_test

import (
	"context"
	"fmt"
	"log"

	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/matrix"
)

func ExampleReduce() {
	a := matrix.Dense{Rows: 3, Cols: 3, Stride: 3, Data: []float64{
		1, 5, 10,
		3, 25, 0,
		4, 25, 50,
	}}
	r, err := hessenberg.Reduce(context.Background(), a, hessenberg.Options{})
	if err != nil {
		log.Fatal(err)
	}
	h, q := r.H(), r.Q()
	for i := range 3 {
		fmt.Printf("H %3.0f   Q %4.1f\n", h.Row(i), q.Row(i))
	}
	// Output:
	// H [  1 -11   2]   Q [ 1.0  0.0  0.0]
	// H [ -5  53   4]   Q [ 0.0 -0.6 -0.8]
	// H [  0 -21  22]   Q [ 0.0 -0.8  0.6]
}
