package simulate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
)

// With symmetric noise the paper's eigenvalue is biased, and the calibrated one is not.
func ExampleStudy() {
	setting := simulate.Setting{N: 100, Values: []float64{1}, NoiseShare: 0.15, Reciprocity: 1}
	fits := []infer.Options{{Rank: 1, Method: infer.Paper}, {Rank: 1, Method: infer.Calibrated}}
	results, err := simulate.Study(context.Background(), setting, fits, simulate.Options{Trials: 200})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("paper %.2f, calibrated %.2f\n", results[0].Coverage(simulate.Eigenvalue), results[1].Coverage(simulate.Eigenvalue))
	// Output:
	// paper 0.05, calibrated 0.94
}
