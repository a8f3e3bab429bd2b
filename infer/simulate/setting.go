// Package simulate draws noisy low-rank matrices whose truth is known, and
// measures how often the intervals of package infer hold it.
//
// A [Setting] describes the matrices, a [Population] draws them, and a [Study]
// fits many. Every result depends on the seed alone, not on the number of workers.
package simulate

import (
	"fmt"
	"math"

	"github.com/eigenci/eigenci/matrix"
)

// A Setting describes a signal and its noise.
type Setting struct {
	// N is the order of the matrix.
	N int
	// Values are the true eigenvalues. A graph has two of its own, and ignores these.
	Values []float64
	Shape  Shape
	// NoiseShare, if positive, scales the noise so that ρ = nσ²/λ² has this value,
	// for the mean variance σ² and the smallest λ.
	NoiseShare float64
	// Gap, if positive, puts the last eigenvalue this many σ below the one before.
	Gap float64
	Law Law
	// Reciprocity is the correlation τ of the noise in entries (i, j) and (j, i).
	// For a graph it is the chance that the two share their luck, so 1 is undirected.
	Reciprocity float64
	// SamplingRate, if positive, is the chance that an entry is observed.
	SamplingRate float64
	// MissingDiagonal hides the diagonal. A graph then has no self-loops.
	MissingDiagonal bool
}

// A Shape is a pattern of variances, with the eigenvectors that go with it.
// They are random unless the shape says otherwise.
type Shape int

const (
	// Equal has σ = 0.3/√(n·ln n) everywhere.
	Equal Shape = iota
	// RisingRows is (73) of the paper: σ rises by row from 0.1 to 0.5 over √(n·ln n).
	RisingRows
	// RisingNodes has σᵢⱼ² in proportion to (0.3 + i/n)(0.3 + j/n).
	RisingNodes
	// LoudColumns has the first 5% of the columns at six times the σ of the rest.
	LoudColumns
	// LoudBlock is (66) and (67): the two eigenvectors are constant on each half
	// of the nodes, and the noise within the first half is ten times the rest.
	LoudBlock
	// BlockGraph is a graph with blocks of 40% and 60%. An edge has probability
	// θᵢθⱼ times 0.16 within a block and 0.04 between, with θ uniform on (0.5, 1.5).
	BlockGraph
	// HubGraph has the same blocks, edges ten times as likely within as between,
	// a mean degree of 10, and θ from a Pareto law of index 2.5.
	HubGraph
)

func (s Shape) isGraph() bool { return s == BlockGraph || s == HubGraph }

// A Law is a distribution of the noise, scaled to variance 1.
type Law int

// The laws. StudentT has 3 degrees of freedom, and Bernoulli is ±1.
const (
	Gaussian Law = iota
	Bernoulli
	StudentT
)

// MaxOrder is the largest order of a simulated matrix.
const MaxOrder = 20_000

func (s Setting) check() error {
	problem := ""
	switch {
	case s.N < 4 || s.N > MaxOrder || len(s.Values) > s.N/2:
		problem = fmt.Sprintf("the order is %d, but must be from 4 to %d, and at least twice the rank", s.N, MaxOrder)
	case uint(s.Shape) > uint(HubGraph) || uint(s.Law) > uint(StudentT):
		problem = "Shape or Law is none of its constants"
	case s.Shape == LoudBlock && len(s.Values) != 2 || s.Gap > 0 && len(s.Values) < 2:
		problem = "this setting needs two eigenvalues"
	case !(math.Abs(s.Reciprocity) <= 1) || s.Shape.isGraph() && s.Reciprocity < 0:
		problem = fmt.Sprintf("the reciprocity is %v, but must be from −1 to 1, and for a graph from 0", s.Reciprocity)
	case !(s.SamplingRate >= 0 && s.SamplingRate <= 1):
		problem = fmt.Sprintf("the sampling rate is %v, but must be from 0 to 1", s.SamplingRate)
	case !(s.NoiseShare >= 0 && s.Gap >= 0) || math.IsInf(s.NoiseShare+s.Gap, 0):
		problem = "the noise share and the gap must be finite, and not negative"
	}
	for _, value := range s.Values {
		if !(math.Abs(value) > 1e-100 && math.Abs(value) < 1e100) {
			problem = fmt.Sprintf("an eigenvalue is %v, but its size must be from 1e-100 to 1e100", value)
		}
	}
	if problem != "" {
		return fmt.Errorf("%w: %s", matrix.ErrRange, problem)
	}
	return nil
}
