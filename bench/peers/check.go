package main

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
)

// The checks multiply by a few random vectors, so that they cost O(n²).

func within(what string, units float64) error {
	if units <= testmat.Bound {
		return nil
	}
	return fmt.Errorf("%s is %.3g·n·ε", what, units)
}

// checkProduct checks that the product of the factors is A, to within n·ε·scale.
func checkProduct(what string, a matrix.Dense, scale float64, factors ...matrix.Dense) error {
	x := testmat.Gaussian(testmat.Rand(1), a.Cols, 4)
	y := x
	for i := range factors {
		y = testmat.Mul(factors[len(factors)-1-i], y)
	}
	return within(what, testmat.Distance(testmat.Mul(a, x), y)/2/(float64(max(a.Rows, a.Cols))*testmat.Eps*scale))
}

// checkFactored checks that A = U·M·Vᵀ, with U and V orthonormal. LAPACK's
// Jacobi stops at a looser orthogonality than ours, so it gets some slack.
func checkFactored(a, u, m, v matrix.Dense, slack float64) error {
	for _, q := range []matrix.Dense{u, v} {
		if err := checkProduct("the loss of orthogonality", matrix.Identity(q.Cols), slack*float64(q.Rows)/float64(q.Cols), q.Transposed(), q); err != nil {
			return err
		}
	}
	return checkProduct("the residual", a, testmat.Frobenius(a), u, m, v.Transposed())
}

// checkEigenpairs checks a sample of the columns.
func checkEigenpairs(a matrix.Dense, values []complex128, vectors matrix.Dense, left bool) error {
	var columns []int
	var sample []complex128
	for j := 0; j < len(values); j += 1 + len(values)/12 {
		if imag(values[j]) == 0 {
			columns, sample = append(columns, j), append(sample, values[j])
		} else if imag(values[j]) > 0 {
			columns, sample = append(columns, j, j+1), append(sample, values[j:j+2]...)
		}
	}
	chosen := testmat.Build(a.Rows, len(columns), func(i, j int) float64 { return vectors.At(i, columns[j]) })
	if testmat.Frobenius(chosen) < 0.5 {
		return fmt.Errorf("the vectors are missing")
	}
	return within("the residual", testmat.ScaleOf(a).Eigenpairs(sample, chosen, left))
}

// checkValues checks the sums of the eigenvalues and of their squares against traces.
func checkValues(a matrix.Dense, values []complex128) error {
	var sum, squares complex128
	for i, value := range values {
		sum, squares = sum+value-complex(a.At(i, i), 0), squares+value*value
		for j, x := range a.Row(i) {
			squares -= complex(x*a.At(j, i), 0)
		}
	}
	norm := testmat.Frobenius(a)
	return within("the error in a trace", max(cmplx.Abs(sum)/norm, cmplx.Abs(squares)/norm/norm)/float64(a.Rows)/testmat.Eps)
}

// checkSingularValues checks the sum of their squares.
func checkSingularValues(a matrix.Dense, values []float64) error {
	norm := 0.0
	for _, value := range values {
		norm = math.Hypot(norm, value)
	}
	return within("the error in the norm", math.Abs(norm/testmat.Frobenius(a)-1)/float64(max(a.Rows, a.Cols))/testmat.Eps)
}

func diagonal(values []float64) matrix.Dense {
	return testmat.Diagonal(len(values), len(values), func(i int) float64 { return values[i] })
}

func complexes(re, im []float64) []complex128 {
	values := make([]complex128, len(re))
	for i := range values {
		values[i] = complex(re[i], im[i])
	}
	return values
}
