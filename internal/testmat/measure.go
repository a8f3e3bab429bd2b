package testmat

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/eigenci/eigenci/matrix"
)

// Eps is the distance from 1 to the next float64.
const Eps = 0x1p-52

// Bound is the most that a residual or a loss of orthogonality may be, in units of n·ε.
const Bound = 30

// Mul returns A·B by the definition.
func Mul(a, b matrix.Dense) matrix.Dense {
	c := matrix.NewDense(a.Rows, b.Cols)
	for i := range a.Rows {
		sum := c.Row(i)
		for k, x := range a.Row(i) {
			if x != 0 {
				for j, y := range b.Row(k)[:len(sum)] {
					sum[j] += x * y
				}
			}
		}
	}
	return c
}

// Frobenius returns ‖A‖_F, for entries of moderate size.
func Frobenius(a matrix.Dense) float64 { return Distance(a, matrix.NewDense(a.Dims())) }

// Distance returns ‖A − B‖_F, for entries of moderate size.
func Distance(a, b matrix.Dense) float64 {
	sum := 0.0
	for i := range a.Rows {
		for j, x := range a.Row(i) {
			sum += (x - b.At(i, j)) * (x - b.At(i, j))
		}
	}
	return math.Sqrt(sum)
}

// A Scale measures errors against one matrix, after dividing it and all that
// goes with it by a power of two.
type Scale struct {
	a    matrix.Dense
	exp  int
	unit float64 // n·ε·‖A‖_F, and what subnormal results may lose
}

// ScaleOf returns the scale of A.
func ScaleOf(a matrix.Dense) Scale {
	data := a.Clone().Data
	_, exp := math.Frexp(max(slices.Max(data), -slices.Min(data)))
	s, n := Scale{exp: exp}, float64(max(a.Rows, a.Cols))
	s.a = s.shrink(a)
	s.unit = n*Eps*Frobenius(s.a) + n*math.Ldexp(math.SmallestNonzeroFloat64, -exp)/Bound
	return s
}

func (s Scale) shrink(a matrix.Dense) matrix.Dense {
	return Build(a.Rows, a.Cols, func(i, j int) float64 { return math.Ldexp(a.At(i, j), -s.exp) })
}

func (s Scale) units(err float64) float64 {
	if err == 0 {
		return 0
	}
	return err / s.unit
}

// Residual returns the norm of a residual of A in units of n·ε·‖A‖_F.
func (s Scale) Residual(norm float64) float64 { return s.units(math.Ldexp(norm, -s.exp)) }

// Factored returns ‖A − U·M·Vᵀ‖_F in units of n·ε·‖A‖_F.
func (s Scale) Factored(u, m, v matrix.Dense) float64 {
	return s.units(Distance(s.a, Mul(Mul(u, s.shrink(m)), v.Transposed())))
}

// Eigenpairs returns the largest ‖A·x − λx‖ in units of n·ε·‖A‖_F, or the largest
// ‖xᴴA − λxᴴ‖ if left is set. The vectors are in real columns, a pair in two.
func (s Scale) Eigenpairs(values []complex128, vectors matrix.Dense, left bool) (worst float64) {
	a, sign := s.a, 1.0
	if left {
		a, sign = a.Transposed(), -1
	}
	images := Mul(a, vectors)
	for j, value := range values {
		if imag(value) < 0 {
			continue
		}
		entry := func(m matrix.Dense, i int) complex128 {
			return complex(m.At(i, j), when(imag(value) > 0, func() float64 { return sign * m.At(i, j+1) }))
		}
		lambda, norm := complex(math.Ldexp(real(value), -s.exp), math.Ldexp(imag(value), -s.exp)), 0.0
		for i := range a.Rows {
			norm = math.Hypot(norm, cmplx.Abs(entry(images, i)-lambda*entry(vectors, i)))
		}
		worst = max(worst, s.units(norm))
	}
	return worst
}

// Triplets returns the largest ‖A·v − σu‖ or ‖Aᵀ·u − σv‖ in units of n·ε·‖A‖_F.
func (s Scale) Triplets(u matrix.Dense, values []float64, v matrix.Dense) (worst float64) {
	for _, side := range [][2]matrix.Dense{{Mul(s.a, v), u}, {Mul(u.Transposed(), s.a).Transposed(), v}} {
		for j, value := range values {
			want := Scaled(side[1].View(0, j, side[1].Rows, 1), func(_, _ int) float64 { return math.Ldexp(value, -s.exp) })
			worst = max(worst, s.units(Distance(side[0].View(0, j, want.Rows, 1), want)))
		}
	}
	return worst
}

// Orthogonality returns ‖QᵀQ − I‖_F in units of n·ε.
func Orthogonality(q matrix.Dense) float64 {
	return Distance(Mul(q.Transposed(), q), matrix.Identity(q.Cols)) / (float64(q.Rows) * Eps)
}

// Unmatched pairs each wanted value with a value of got within its tolerance,
// one to one, and returns those that are left over.
func Unmatched(want []complex128, tolerances []float64, got []complex128) (missing []complex128) {
	owner := make([]int, len(got)) // 1 + the index into want
	var place func(i int, tried []bool) bool
	place = func(i int, tried []bool) bool {
		for j, value := range got {
			if !tried[j] && cmplx.Abs(value-want[i]) <= tolerances[i] {
				if tried[j] = true; owner[j] == 0 || place(owner[j]-1, tried) {
					owner[j] = i + 1
					return true
				}
			}
		}
		return false
	}
	for i := range want {
		if !place(i, make([]bool, len(got))) {
			missing = append(missing, want[i])
		}
	}
	return missing
}
