package testmat

import (
	"math"

	"github.com/eigenci/eigenci/matrix"
)

// Spiked returns a matrix with the given eigenvalues, and others that fill a disc of radius about 1.
func Spiked(n int, top ...float64) matrix.Dense {
	rng := Rand(n)
	return Scramble(rng, Build(n, n, func(i, j int) float64 {
		if j >= len(top) {
			return rng.NormFloat64() / math.Sqrt(float64(n))
		}
		return when(i == j, func() float64 { return top[i] })
	}), true)
}

// Communities returns a directed graph without self-loops, with about degree
// edges out of each node. An edge stays in its community with the given
// chance, and else goes anywhere. Community c sends 1 + c/(2·count) times as
// many edges as the first, so that no eigenvalue repeats.
func Communities(n, count int, degree, stay float64) *matrix.CSR {
	rng, size := Rand(n), n/count
	edges := int(degree * float64(n))
	from, to, weights := make([]int, 0, edges), make([]int, 0, edges), make([]float64, edges)
	for len(from) < edges {
		i, j := rng.IntN(n), rng.IntN(n)
		community := min(i/size, count-1)
		if rng.Float64() < stay {
			if j = community*size + rng.IntN(size); 1.5*rng.Float64() > 1+float64(community)/float64(2*count) {
				continue
			}
		}
		if i != j {
			weights[len(from)] = 1
			from, to = append(from, i), append(to, j)
		}
	}
	return fromTriplets(n, n, from, to, weights)
}

func fromTriplets(rows, cols int, i, j []int, values []float64) *matrix.CSR {
	s, err := matrix.FromTriplets(rows, cols, i, j, values)
	if err != nil {
		panic(err) // a mistake in a test
	}
	return s
}
