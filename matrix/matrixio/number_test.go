package matrixio

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func requireAsStrconv(t *testing.T, number string) {
	want, _ := strconv.ParseFloat(number, 64)
	got, end := scanFloat(number+" 12345678", 0, '.')
	if end != len(number) || math.Float64bits(got) != math.Float64bits(want) {
		require.Failf(t, "misread", "%s gave %v, from %d bytes", number, got, end)
	}
}

func TestEveryPowerAndLengthRoundsCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for q := -350; q <= 330; q++ {
		for shift := range 64 {
			mantissa := random.Uint64() >> shift
			requireAsStrconv(t, strconv.FormatUint(mantissa, 10)+"e"+strconv.Itoa(q))
		}
	}
}

func TestNumbersNearMidpointsRoundCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for k := range 3000 {
		low := math.Float64frombits(random.Uint64N(math.Float64bits(math.MaxFloat64)))
		switch k % 3 {
		case 1: // midpoints that have few digits
			low = math.Ldexp(1+random.Float64(), 48+k%16)
		case 2: // the last number before a power of two
			low = math.Nextafter(math.Ldexp(1, k%2000-1000), 0)
		}
		midpoint := big.NewFloat(low).SetPrec(64)
		midpoint.Add(midpoint, big.NewFloat(math.Nextafter(low, math.Inf(1)))).SetMantExp(midpoint, -1)
		for digits := 15; digits <= 20; digits++ {
			requireAsStrconv(t, midpoint.Text('g', digits))
		}
	}
}

func TestPrintedNumbersNeedNoFallback(t *testing.T) {
	for _, x := range gaussian(1, 10_000).Data {
		requireAsStrconv(t, strconv.FormatFloat(x/1000, 'f', -1, 64))
	}
	nearest, sure := roundDecimal(31415926535897931, -16)
	assert.True(t, sure)
	assert.Equal(t, math.Pi, math.Float64frombits(nearest))
	_, sure = roundDecimal(1<<53+1, 0)
	assert.False(t, sure, "a midpoint")
}

func TestDigitsEndAtAnyOtherByte(t *testing.T) {
	const digits = "9876543210123456789"
	for length := 1; length <= len(digits); length++ {
		want, err := strconv.ParseUint(digits[:length], 10, 64)
		require.NoError(t, err)
		for other := range 256 {
			if other < '0' || other > '9' {
				got, end := scanDigits(digits[:length]+string([]byte{byte(other)})+digits, 0, 0)
				require.Equal(t, [2]uint64{want, uint64(length)}, [2]uint64{got, uint64(end)})
			}
		}
	}
}
