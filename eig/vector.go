package eig

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/matrix"
)

// width returns the number of rows that the vector of a value takes.
func width(value complex128) int {
	if imag(value) == 0 {
		return 1
	}
	return 2
}

// A vector is real if im is nil.
type vector struct{ re, im []float64 }

// rowVector returns the vector for the given value that starts at row j.
func rowVector(rows matrix.Dense, j int, value complex128) vector {
	data := rows.Data[j*rows.Stride:]
	if imag(value) == 0 {
		return vector{re: data[:rows.Cols]}
	}
	return vector{data[:rows.Cols], data[rows.Stride:][:rows.Cols]}
}

func (v vector) at(i int) complex128 {
	if v.im == nil {
		return complex(v.re[i], 0)
	}
	return complex(v.re[i], v.im[i])
}

func (v vector) set(i int, x complex128) {
	if v.re[i] = real(x); v.im != nil {
		v.im[i] = imag(x)
	}
}

func (v vector) copy(from vector) {
	copy(v.re, from.re)
	copy(v.im, from.im)
}

func (v vector) norm() float64 {
	if v.im == nil {
		return kernel.Norm(v.re)
	}
	return math.Hypot(kernel.Norm(v.re), kernel.Norm(v.im))
}

func (v vector) scale(alpha float64) {
	kernel.Scale(v.re, alpha, v.re)
	kernel.Scale(v.im, alpha, v.im)
}

func (v vector) conjugate() { kernel.Scale(v.im, -1, v.im) }

// dot returns vᴴx, where both are real or both complex.
func (v vector) dot(x vector) complex128 {
	if v.im == nil {
		return complex(kernel.Dot(v.re, x.re), 0)
	}
	return complex(kernel.Dot(v.re, x.re)+kernel.Dot(v.im, x.im), kernel.Dot(v.re, x.im)-kernel.Dot(v.im, x.re))
}

// add adds alpha·x, where all are real or v and x are both complex.
func (v vector) add(alpha complex128, x vector) {
	kernel.Axpy(v.re, real(alpha), x.re)
	if v.im != nil {
		kernel.Axpy(v.re, -imag(alpha), x.im)
		kernel.Axpy(v.im, imag(alpha), x.re)
		kernel.Axpy(v.im, real(alpha), x.im)
	}
}

// normalize gives v length 1, and makes its largest entry real and positive.
// Its squares must be in range.
func (v vector) normalize() {
	if v.im == nil {
		kernel.Normalize(v.re)
		return
	}
	pivot, first, second := 0, 0.0, 0.0
	for i, re := range v.re {
		if square := re*re + v.im[i]*v.im[i]; square > first {
			pivot, first, second = i, square, first
		} else if square > second {
			second = square
		}
	}
	squares := kernel.Dot(v.re, v.re) + kernel.Dot(v.im, v.im)
	modulus := math.Sqrt(first / squares)
	cos, sin := v.re[pivot]*(modulus/first), v.im[pivot]*(modulus/first)
	for i, re := range v.re {
		v.re[i], v.im[i] = cos*re+sin*v.im[i], cos*v.im[i]-sin*re
	}
	const margin = 0x1p-50
	if second > first*(1-2*margin) {
		modulus *= 1 + margin // or rounding in the turn could make another entry the largest
	}
	v.re[pivot], v.im[pivot] = modulus, 0
}

func (v vector) reverse() {
	slices.Reverse(v.re)
	slices.Reverse(v.im)
}

// randomize fills v with a real vector of length 1 that depends only on seed.
func (v vector) randomize(seed int) {
	source := rand.NewPCG(1, uint64(seed))
	for i := range v.re {
		v.re[i] = float64(int64(source.Uint64()))
	}
	clear(v.im)
	v.scale(1 / v.norm())
}

// size is within √2 of the modulus, and much cheaper.
func size(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }

func times(x float64, z complex128) complex128 { return complex(x*real(z), x*imag(z)) }

// reciprocal returns 1/z, where |z|² neither overflows nor underflows.
func reciprocal(z complex128) complex128 {
	scale := 1 / (real(z)*real(z) + imag(z)*imag(z))
	return complex(real(z)*scale, -imag(z)*scale)
}
