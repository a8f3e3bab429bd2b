package matrix_test

import (
	"fmt"
	"log"

	"github.com/eigenci/eigenci/matrix"
)

func ExampleDense_View() {
	a := matrix.Dense{Rows: 2, Cols: 3, Data: []float64{1, 2, 3, 4, 5, 6}, Stride: 3}
	a.View(0, 1, 2, 2).Set(1, 1, 60)
	fmt.Println(a.Row(1))
	// Output: [4 5 60]
}

func ExampleFromTriplets() {
	// The edges 0→1, 1→2 and, twice, 2→0.
	graph, err := matrix.FromTriplets(3, 3, []int{0, 1, 2, 2}, []int{1, 2, 0, 0}, []float64{1, 1, 1, 1})
	if err != nil {
		log.Fatal(err)
	}
	degrees := make([]float64, 3)
	graph.Apply(degrees, []float64{1, 1, 1})
	fmt.Println(degrees)
	// Output: [1 1 2]
}
