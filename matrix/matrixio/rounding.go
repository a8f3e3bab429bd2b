package matrixio

import (
	"math/big"
	"math/bits"
)

// A power is a power of ten rounded down to 64 bits: fraction·2^exponent, with
// the top bit of fraction set.
type power struct {
	fraction uint64
	exponent int
}

// maxPower is the largest q for which 19 digits times 10^−q can be a normal float64.
const maxPower = 326

// powersOfTen holds 10^q at index maxPower+q.
var powersOfTen = tabulatePowers()

func tabulatePowers() (table [2*maxPower + 1]power) {
	var scaled, quotient, remainder big.Int
	exact, one, ten := big.NewInt(1), big.NewInt(1), big.NewInt(10)
	table[maxPower] = power{1 << 63, -63}
	for q := 1; q <= maxPower; q++ {
		length := exact.Mul(exact, ten).BitLen()
		scaled.Lsh(exact, 64).Rsh(&scaled, uint(length))
		table[maxPower+q] = power{scaled.Uint64(), length - 64}
		quotient.QuoRem(scaled.Lsh(one, uint(length+63)), exact, &remainder)
		table[maxPower-q] = power{quotient.Uint64(), -length - 63}
	}
	return table
}

// roundDecimal returns the bits of the float64 nearest to mantissa·10^q, if it
// can be sure of them. It is the first step of Eisel and Lemire's method.
//
// The high word of the product with the tabulated power is short of the truth
// by less than 2: under 1 for the power's rounding, and under 1 for the low
// word. It has 10 or 11 bits to spare, so only about one number in 700 is too
// near a midpoint to call. Subnormal and huge results are not called either.
func roundDecimal(mantissa uint64, q int64) (nearest uint64, sure bool) {
	if mantissa == 0 || q < -maxPower || q > maxPower {
		return 0, mantissa == 0
	}
	p, shift := powersOfTen[maxPower+q], bits.LeadingZeros64(mantissa)
	product, _ := bits.Mul64(mantissa<<(shift&63), p.fraction)
	spare := 10 + product>>63
	half := uint64(1) << (spare - 1)
	fromMidpoint := half - product&(2*half-1)
	exponent := p.exponent + 64 - shift + int(spare) + 52 + 1023
	// The leading bit of the rounded product adds the last 1 to the exponent, or 2 after a carry.
	nearest = uint64(exponent-1)<<52 + (product>>(spare-1)+1)>>1
	return nearest, fromMidpoint > 1 && 0 < exponent && exponent < 2046
}
