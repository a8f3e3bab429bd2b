package matrixio

import (
	"math"
	"strconv"
	"strings"
)

// exactPowers are the powers of ten that float64 holds exactly.
var exactPowers = [...]float64{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// safeDigits is the number of decimal digits that always fit an int64.
const safeDigits = 18

// scanDigits appends the digits at s[i:] to n, and returns the index after
// them. The result wraps around after safeDigits digits.
func scanDigits(s string, i int, n int64) (int64, int) {
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		n = n*10 + int64(s[i]-'0')
	}
	return n, i
}

// scanSign returns the sign at s[i:] as ±1, and the index after it.
func scanSign(s string, i int) (int64, int) {
	switch {
	case i < len(s) && s[i] == '-':
		return -1, i + 1
	case i < len(s) && s[i] == '+':
		return 1, i + 1
	}
	return 1, i
}

// parseCount parses a whole number with no sign. One too long for int64 comes
// back as its largest value, which every limit refuses.
func parseCount(s string) (int64, bool) {
	n, end := scanDigits(s, 0, 0)
	if end > safeDigits {
		n = math.MaxInt64
	}
	return n, end > 0 && end == len(s)
}

// parseFloat parses a decimal number, NaN or an infinity, correctly rounded.
// The exponent may be Fortran's D. A number past float64's range is infinite.
func parseFloat(s string, point byte) (float64, bool) {
	sign, start := scanSign(s, 0)
	mantissa, end := scanDigits(s, start, 0)
	digits, decimals := end-start, 0
	if end < len(s) && s[end] == point {
		fraction := end + 1
		mantissa, end = scanDigits(s, fraction, mantissa)
		decimals = end - fraction
	}
	if digits += decimals; digits == 0 {
		return parseNotFinite(s[start:], int(sign))
	}
	exponent, ok := parseExponent(s[end:])
	if !ok {
		return 0, false
	}
	// With an exact mantissa and an exact power, one operation rounds correctly.
	switch power := exponent - int64(decimals); {
	case digits > safeDigits || mantissa > 1<<53 || max(power, -power) >= int64(len(exactPowers)):
		return roundLong(s, end, point), true
	case power < 0:
		return float64(sign) * float64(mantissa) / exactPowers[-power], true
	default:
		return float64(sign) * float64(mantissa) * exactPowers[power], true
	}
}

// parseExponent parses "", "e-7" or "D+02".
func parseExponent(s string) (int64, bool) {
	if s == "" {
		return 0, true
	}
	sign, start := scanSign(s, 1)
	exponent, ok := parseCount(s[start:])
	letter := s[0] | 0x20 // lower case
	return sign * min(exponent, math.MaxInt64/2), ok && (letter == 'e' || letter == 'd')
}

// roundLong hands a valid number, whose mantissa is s[:end], to strconv.
func roundLong(s string, end int, point byte) float64 {
	if point == '.' && (end == len(s) || s[end]|0x20 == 'e') {
		v, _ := strconv.ParseFloat(s, 64) // the only error is overflow, to ±Inf
		return v
	}
	plain := append(make([]byte, 0, 32), s...)
	if i := strings.IndexByte(s, point); i >= 0 {
		plain[i] = '.'
	}
	if end < len(s) {
		plain[end] = 'e'
	}
	v, _ := strconv.ParseFloat(string(plain), 64)
	return v
}

func parseNotFinite(word string, sign int) (float64, bool) {
	if strings.EqualFold(word, "inf") || strings.EqualFold(word, "infinity") {
		return math.Inf(sign), true
	}
	return math.NaN(), strings.EqualFold(word, "nan")
}
