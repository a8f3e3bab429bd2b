package matrixio

import (
	"math"
	"math/bits"
)

// safeDigits is the number of decimal digits that always fit an int64. A
// uint64 holds one more.
const safeDigits = 18

// eachByte times b is a word with b in all its bytes.
const eachByte = 0x0101010101010101

var smallPowers = [8]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// scanDigits appends the digits at s[i:] to n, eight at a time, and returns
// the index after them. A result that does not fit wraps around.
func scanDigits(s string, i int, n uint64) (uint64, int) {
	for ; i+8 <= len(s); i += 8 {
		word := loadWord(s[i:i+8]) ^ '0'*eachByte
		// A digit is now a byte below 10, to which 118 can be added without setting its top bit.
		if others := (word + 118*eachByte | word) & (128 * eachByte); others != 0 {
			digits := bits.TrailingZeros64(others) / 8 & 7
			return n*smallPowers[digits] + joinDigits(word<<8<<(56-8*digits)), i + digits
		}
		n = n*1e8 + joinDigits(word)
	}
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		n = n*10 + uint64(s[i]-'0')
	}
	return n, i
}

// loadWord returns eight bytes, the first lowest. It compiles to one load.
func loadWord(s string) uint64 {
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// joinDigits returns the number whose digits are the bytes of word, the lowest
// first. Each product joins neighbours: into pairs, then fours, then all eight.
func joinDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	word = word * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return word * (10000<<32 + 1) >> 32
}

// scanCount scans a whole number with no sign at s[i:]. One too long for int64
// comes back as its largest value, which every limit refuses.
func scanCount(s string, i int) (int64, int) {
	n, end := scanDigits(s, i, 0)
	if end-i > safeDigits {
		return math.MaxInt64, end
	}
	return int64(n), end
}

// parseCount is scanCount for the whole of s.
func parseCount(s string) (int64, bool) {
	n, end := scanCount(s, 0)
	return n, end > 0 && end == len(s)
}
