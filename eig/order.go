package eig

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
)

// sortValues multiplies found by 2^exp and returns it in the package's order.
// It also returns where each real value, and the first of each pair, went.
func sortValues(job *work.Job, found []complex128, exp int) (sorted []complex128, place []int, err error) {
	n := len(found)
	unscaled, moduli, heads := work.Scratch[complex128](job, n), job.Buffer(n), work.Scratch[int](job, n)[:0]
	for k := 0; k < n; k += width(found[k]) {
		unscaled[k] = ldexp(found[k], exp)
		if cmplx.IsInf(unscaled[k]) {
			return nil, nil, dense.Overflow("an eigenvalue")
		}
		moduli[k], heads = cmplx.Abs(ldexp(unscaled[k], -max(0, exp))), append(heads, k)
	}
	slices.SortFunc(heads, func(i, j int) int {
		if moduli[i] != moduli[j] {
			return cmp.Compare(moduli[j], moduli[i])
		}
		return cmp.Or(cmp.Compare(real(unscaled[j]), real(unscaled[i])), i-j)
	})
	sorted, place = work.Result[complex128](job, n)[:0], work.Scratch[int](job, n)
	for _, k := range heads {
		place[k], sorted = len(sorted), append(sorted, unscaled[k])
		if width(found[k]) == 2 {
			sorted = append(sorted, cmplx.Conj(unscaled[k]))
		}
	}
	return sorted, place, nil
}

// ldexp returns value·2^exp, where the imaginary part is not negative. A
// complex value stays complex, since its vectors take two rows.
func ldexp(value complex128, exp int) complex128 {
	if exp == 0 {
		return value
	}
	re, im := math.Ldexp(real(value), exp), math.Ldexp(imag(value), exp)
	if imag(value) > 0 {
		im = max(im, math.SmallestNonzeroFloat64)
	}
	return complex(re, im)
}
