package gemm_test

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

func operands(a matrix.Dense) []gemm.Operand {
	return []gemm.Operand{gemm.N(testmat.Padded(a)), gemm.T(testmat.Padded(a.Transposed()))}
}

func TestProductsMatchTheDefinitionWithEqualBits(t *testing.T) {
	for seed, size := range [][3]int{{1, 1, 1}, {7, 33, 2}, {70, 300, 9}, {200, 5, 530}, {13, 1100, 40}, {131, 129, 257}} {
		m, n, k := size[0], size[1], size[2]
		rng := testmat.Rand(seed)
		a, b := testmat.Gaussian(rng, m, k), testmat.Gaussian(rng, k, n)
		want, limit := testmat.Mul(a, b), float64(k)*testmat.Eps*testmat.Frobenius(a)*testmat.Frobenius(b)
		var first matrix.Dense
		for _, workers := range []int{1, 3} {
			job, err := work.Begin(work.Lowered(context.Background()), work.Settings{Workers: workers})
			require.NoError(t, err)
			for _, left := range operands(a) {
				for _, right := range operands(b) {
					c := testmat.Build(m, n, func(_, _ int) float64 { return math.NaN() })
					if gemm.Mul(job, c, left, right); first.Rows == 0 {
						first = c.Clone()
					}
					require.LessOrEqual(t, testmat.Distance(want, c), limit)
					require.Zero(t, testmat.Distance(first, c))
					gemm.MulAdd(job, c, -1, left, right)
					require.LessOrEqual(t, testmat.Frobenius(c), limit)
				}
			}
			gram := matrix.NewDense(m, m)
			gemm.Gram(job, gram, want)
			require.Less(t, testmat.Distance(testmat.Mul(want, want.Transposed()), gram), 1e-13*testmat.Frobenius(gram))
			job.End()
		}
	}
}
