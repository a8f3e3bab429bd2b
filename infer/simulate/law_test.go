package simulate

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eigenci/eigenci/matrix"
)

func TestLawsHaveTheirDistributions(t *testing.T) {
	a := matrix.NewDense(2000, 2000)
	n := float64(len(a.Data))
	for law, below := range map[Law]func(float64) float64{
		Gaussian:  func(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 },
		Bernoulli: func(z float64) float64 { return keepIf(z > -1, 0.5, 0) + keepIf(z > 1, 0.5, 0) },
		StudentT:  func(z float64) float64 { return 0.5 + (math.Atan(z)+z/(1+z*z))/math.Pi },
	} {
		law.fill(a, stream(1, 1))
		for _, z := range []float64{-4, -3.7, -2, -0.5, 0.01, 0.1, 0.3, 1.5, 3, 3.6, 4.2} {
			count := 0.0
			for _, x := range a.Data {
				count += keepIf(x < z, 1, 0)
			}
			p := below(z)
			assert.InDelta(t, n*p, count, 4.5*math.Sqrt(n*p*(1-p)), "law %d below %v", law, z)
		}
	}
}
