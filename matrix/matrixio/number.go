package matrixio

import (
	"math"
	"strconv"
	"strings"
)

// parseFloat is scanFloat for the whole of s.
func parseFloat(s string, point byte) (float64, bool) {
	v, end := scanFloat(s, 0, point)
	return v, end > 0 && end == len(s)
}

// scanFloat scans a decimal number, NaN or an infinity at s[i:], correctly
// rounded, and returns the index after it, or i if there is none. The exponent
// may be Fortran's D. A number past float64's range is infinite.
func scanFloat(s string, i int, point byte) (float64, int) {
	negative, start := scanSign(s, i)
	mantissa, end := scanDigits(s, start, 0)
	digits, decimals := end-start, 0
	if end < len(s) && s[end] == point {
		fraction := end + 1
		mantissa, end = scanDigits(s, fraction, mantissa)
		decimals = end - fraction
	}
	if digits += decimals; digits == 0 {
		return scanNotFinite(s, i)
	}
	if digits > safeDigits+1 {
		digits -= leadingZeros(s[start:end])
	}
	var exponent int64
	if end < len(s) && isExponentMark(s[end]) {
		exponent, end = scanExponent(s, end)
	}
	nearest, sure := roundDecimal(mantissa, exponent-int64(decimals))
	if !sure || digits > safeDigits+1 {
		nearest = math.Float64bits(roundSlowly(s[start:end], point))
	}
	return math.Float64frombits(negative<<63 | nearest), end
}

// scanSign returns 1 for a minus at s[i:] and else 0, and the index after any
// sign. Signs are hard to predict, so the minus is arithmetic and not a branch.
func scanSign(s string, i int) (negative uint64, end int) {
	if i >= len(s) {
		return 0, i
	}
	if s[i] == '+' {
		return 0, i + 1
	}
	negative = (uint64(s[i]^'-') - 1) >> 63
	return negative, i + int(negative)
}

// leadingZeros counts the zeros before the first other digit of a mantissa.
func leadingZeros(mantissa string) (zeros int) {
	for i := 0; i < len(mantissa) && mantissa[i]-'1' > 8; i++ {
		if mantissa[i] == '0' {
			zeros++
		}
	}
	return zeros
}

func isExponentMark(c byte) bool { return c|0x20 == 'e' || c|0x20 == 'd' }

// scanExponent scans "e-7" or "D+02" at s[mark:]. With no digits, it ends at mark.
func scanExponent(s string, mark int) (exponent int64, end int) {
	negative, start := scanSign(s, mark+1)
	if exponent, end = scanCount(s, start); end == start {
		return 0, mark
	}
	return (1 - 2*int64(negative)) * min(exponent, math.MaxInt64/2), end
}

// roundSlowly hands a valid number to strconv.
func roundSlowly(number string, point byte) float64 {
	plain := append(make([]byte, 0, 32), number...)
	for i, c := range plain {
		if c == point {
			plain[i] = '.'
		} else if isExponentMark(c) {
			plain[i] = 'e'
		}
	}
	v, _ := strconv.ParseFloat(string(plain), 64) // the only error is overflow, to ±Inf
	return v
}

// scanNotFinite is scanFloat for what has no digits.
func scanNotFinite(s string, i int) (float64, int) {
	negative, start := scanSign(s, i)
	for _, word := range [...]string{"infinity", "inf", "nan"} {
		switch end := start + len(word); {
		case end > len(s) || !strings.EqualFold(s[start:end], word):
		case word == "nan":
			return math.NaN(), end
		default:
			return math.Inf(-int(negative)), end
		}
	}
	return 0, i
}
