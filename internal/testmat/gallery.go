// Package testmat supplies the tests and benchmarks with matrices, fixtures and
// measures of error. It shares no arithmetic with the code that it checks.
package testmat

import (
	"math"
	"math/rand/v2"

	"github.com/eigenci/eigenci/matrix"
)

// Rand returns a generator with the given seed.
func Rand(seed int) *rand.Rand { return rand.New(rand.NewPCG(2027, uint64(seed))) }

// Build returns the matrix with the given entries, called for row by row.
func Build(rows, cols int, entry func(i, j int) float64) matrix.Dense {
	a := matrix.NewDense(rows, cols)
	for k := range a.Data {
		a.Data[k] = entry(k/cols, k%cols)
	}
	return a
}

// Gaussian returns a matrix of independent standard normal entries.
func Gaussian(rng *rand.Rand, rows, cols int) matrix.Dense {
	return Build(rows, cols, func(_, _ int) float64 { return rng.NormFloat64() })
}

// Padded returns a copy of a with NaN between its rows.
func Padded(a matrix.Dense) matrix.Dense {
	wide := Build(a.Rows, a.Cols+3, func(i, j int) float64 {
		if j < a.Cols {
			return a.At(i, j)
		}
		return math.NaN()
	})
	wide.Cols, wide.Data = a.Cols, wide.Data[:len(wide.Data)-3]
	return wide
}

// Scramble returns P·A·Qᵀ for random orthogonal P and Q, which are equal if similar is set.
func Scramble(rng *rand.Rand, a matrix.Dense, similar bool) matrix.Dense {
	for range 4 {
		v := Gaussian(rng, 1, a.Rows).Data
		a = reflected(a, v).Transposed()
		if !similar {
			v = Gaussian(rng, 1, a.Rows).Data
		}
		a = reflected(a, v).Transposed()
	}
	return a
}

func reflected(a matrix.Dense, v []float64) matrix.Dense {
	row := matrix.Dense{Rows: 1, Cols: len(v), Data: v, Stride: len(v)}
	w, norm := Mul(row, a).Data, Frobenius(row)
	return Build(a.Rows, a.Cols, func(i, j int) float64 { return a.At(i, j) - 2*v[i]/norm/norm*w[j] })
}

// Diagonal returns the rows×cols matrix with the given diagonal.
func Diagonal(rows, cols int, entry func(i int) float64) matrix.Dense {
	return Build(rows, cols, func(i, j int) float64 { return when(i == j, func() float64 { return entry(i) }) })
}

// Tiled returns a block diagonal matrix of copies of a.
func Tiled(a matrix.Dense, copies int) matrix.Dense {
	return Build(copies*a.Rows, copies*a.Cols, func(i, j int) float64 {
		return when(i/a.Rows == j/a.Cols, func() float64 { return a.At(i%a.Rows, j%a.Cols) })
	})
}

// Scaled returns A with entry (i, j) multiplied by factor(i, j).
func Scaled(a matrix.Dense, factor func(i, j int) float64) matrix.Dense {
	return Build(a.Rows, a.Cols, func(i, j int) float64 { return a.At(i, j) * factor(i, j) })
}

// Shuffled returns A with its rows and columns in one random order.
func Shuffled(rng *rand.Rand, a matrix.Dense) matrix.Dense {
	order := rng.Perm(a.Rows)
	return Build(a.Rows, a.Cols, func(i, j int) float64 { return a.At(order[i], order[j]) })
}

func when(condition bool, value func() float64) float64 {
	if condition {
		return value()
	}
	return 0
}

func indicator(condition bool) float64 { return when(condition, func() float64 { return 1 }) }

// decades falls from 1 to 10^−span as i goes from 0 to n−1.
func decades(span float64, i, n int) float64 {
	return math.Pow(10, -span*float64(i)/float64(max(1, n-1)))
}

// A Family is a kind of square matrix that comes in every order.
type Family struct {
	Name string
	New  func(rng *rand.Rand, n int) matrix.Dense
}

func gaussianTimes(factor func(i, j, n int) float64) func(*rand.Rand, int) matrix.Dense {
	return func(rng *rand.Rand, n int) matrix.Dense {
		return Scaled(Gaussian(rng, n, n), func(i, j int) float64 { return factor(i, j, n) })
	}
}

func hidden(entry func(rng *rand.Rand, i, j, n int) float64) func(*rand.Rand, int) matrix.Dense {
	return func(rng *rand.Rand, n int) matrix.Dense {
		return Scramble(rng, Build(n, n, func(i, j int) float64 { return entry(rng, i, j, n) }), true)
	}
}

func symmetric(of func(*rand.Rand, int) matrix.Dense) func(*rand.Rand, int) matrix.Dense {
	return func(rng *rand.Rand, n int) matrix.Dense {
		a := of(rng, n)
		return Build(n, n, func(i, j int) float64 { return a.At(min(i, j), max(i, j)) })
	}
}

var (
	gaussian  = gaussianTimes(func(_, _, _ int) float64 { return 1 })
	graded    = gaussianTimes(func(i, j, n int) float64 { return decades(10, i, n) * decades(10, j, n) })
	clustered = hidden(func(rng *rand.Rand, i, j, _ int) float64 {
		return indicator(i == j)*float64(1+i%3) + 1e-10*rng.NormFloat64()
	})
	repeated = hidden(func(_ *rand.Rand, i, j, _ int) float64 { return indicator(i == j) * float64(i%3-1) })
)

// prescribed returns X·D·X⁻¹, where X has a condition number of up to 1e8. The
// blocks of D are real values or pairs, with moduli that fall evenly or
// geometrically, or are all but one the same.
func prescribed(rng *rand.Rand, n int) matrix.Dense {
	mode, condition, d := rng.IntN(4), 8*rng.Float64(), matrix.NewDense(n, n)
	for i := 0; i < n; i++ {
		modulus := [...]float64{1 - float64(i)/float64(n), decades(16, i, n), max(Eps, indicator(i == 0)), max(Eps, indicator(i < n-1))}[mode]
		sin, cos := math.Sincos(math.Pi * rng.Float64())
		if d.Set(i, i, math.Copysign(modulus, cos)); i+1 < n && rng.IntN(2) == 0 {
			copy(d.Row(i)[i:], []float64{modulus * cos, modulus * sin})
			copy(d.Row(i + 1)[i:], []float64{-modulus * sin, modulus * cos})
			i++
		}
	}
	stretched := Scaled(Scramble(rng, d, true), func(i, j int) float64 { return decades(condition, i, n) / decades(condition, j, n) })
	return Scramble(rng, stretched, true)
}

// Families are the kinds of matrix that have broken eigensolvers.
var Families = []Family{
	{"gaussian", gaussian},
	{"symmetric", symmetric(gaussian)},
	{"graded", graded},
	{"clustered", clustered},
	{"nearly triangular", gaussianTimes(func(i, j, _ int) float64 { return math.Pow(1e-12, indicator(i > j)) })},
	{"symmetric graded", symmetric(graded)},
	{"symmetric repeated", symmetric(repeated)},
	{"repeated", repeated},
	{"graded upwards", gaussianTimes(func(i, j, n int) float64 { return decades(60, 2*n-2-i-j, 2*n) })},
	{"graded rows", gaussianTimes(func(i, _, n int) float64 { return decades(30, i, n) })},
	{"graded columns", gaussianTimes(func(_, j, n int) float64 { return decades(30, j, n) })},
	{"badly balanced", gaussianTimes(func(i, j, n int) float64 { return decades(40, i, n) / decades(40, j, n) })},
	{"huge", gaussianTimes(func(_, _, _ int) float64 { return 1e300 })},
	{"tiny", gaussianTimes(func(_, _, _ int) float64 { return 1e-300 })},
	{"graded Hessenberg", gaussianTimes(func(i, j, n int) float64 { return indicator(i <= j+1) * decades(14, i, n) })},
	{"geometric", hidden(func(rng *rand.Rand, i, j, n int) float64 {
		return indicator(i == j) * math.Copysign(decades(16, i, n), rng.NormFloat64())
	})},
	{"Jordan", hidden(func(_ *rand.Rand, i, j, _ int) float64 { return indicator(i == j) + indicator(j == i+1 && j%4 != 0) })},
	{"ill-conditioned basis", hidden(func(rng *rand.Rand, i, j, _ int) float64 { return indicator(i <= j) * rng.NormFloat64() })},
	{"prescribed", prescribed},
	{"skew", func(rng *rand.Rand, n int) matrix.Dense {
		return Scaled(symmetric(gaussian)(rng, n), func(i, j int) float64 { return indicator(i < j) - indicator(i > j) })
	}},
	{"low rank", func(rng *rand.Rand, n int) matrix.Dense { return Mul(Gaussian(rng, n, 1+n/8), Gaussian(rng, 1+n/8, n)) }},
	{"equal rows", func(_ *rand.Rand, n int) matrix.Dense {
		return Build(n, n, func(_, j int) float64 { return float64(1 + j%5) })
	}},
	{"permutation", func(rng *rand.Rand, n int) matrix.Dense {
		image := rng.Perm(n)
		return Build(n, n, func(i, j int) float64 { return indicator(image[i] == j) })
	}},
	{"shuffled triangular", func(rng *rand.Rand, n int) matrix.Dense {
		return Shuffled(rng, gaussianTimes(func(i, j, _ int) float64 { return indicator(i <= j) })(rng, n))
	}},
	{"sparse 0/1", func(rng *rand.Rand, n int) matrix.Dense {
		return Build(n, n, func(_, _ int) float64 { return indicator(rng.IntN(n) < 2) })
	}},
	{"signs", func(rng *rand.Rand, n int) matrix.Dense {
		return Build(n, n, func(_, _ int) float64 { return float64(rng.IntN(3) - 1) })
	}},
	{"wild", func(rng *rand.Rand, n int) matrix.Dense {
		return Build(n, n, func(_, _ int) float64 {
			return indicator(rng.IntN(3) > 0) * math.Ldexp(rng.NormFloat64(), rng.IntN(1200)-600)
		})
	}},
	{"coupled swaps", func(rng *rand.Rand, n int) matrix.Dense {
		coupling := math.Pow(10, -1-12*rng.Float64())
		return Build(n, n, func(i, j int) float64 { return indicator(i == j^1) + coupling*indicator(i%2 == 0 && i == (j+1)%n) })
	}},
	{"companion", func(rng *rand.Rand, n int) matrix.Dense {
		return Build(n, n, func(i, j int) float64 {
			return indicator(i == j+1) + indicator(i == 0)*rng.NormFloat64()*math.Pow(10, 20*rng.Float64()-10)
		})
	}},
}
