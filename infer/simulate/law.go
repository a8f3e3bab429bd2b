package simulate

import (
	"math"
	"math/rand/v2"

	"github.com/eigenci/eigenci/matrix"
)

func (l Law) draw(rng *rand.Rand) float64 {
	switch l {
	case Bernoulli:
		return float64(int(rng.Uint64()>>63)*2 - 1)
	case StudentT: // a normal over the root of χ² with 3 degrees of freedom
		z := rng.NormFloat64()
		return rng.NormFloat64() / math.Sqrt(z*z+2*rng.ExpFloat64())
	}
	return rng.NormFloat64()
}

// fill draws every entry. One by one, that would take nearly as long as the fit.
func (l Law) fill(a matrix.Dense, rng *rand.Rand) {
	switch l {
	case Gaussian:
		fillNormal(a.Data, rng)
	case Bernoulli:
		var bits uint64
		for k := range a.Data {
			if bits >>= 1; k%64 == 0 {
				bits = rng.Uint64()
			}
			a.Data[k] = float64(int(bits&1)*2 - 1)
		}
	default:
		for k := range a.Data {
			a.Data[k] = l.draw(rng)
		}
	}
}

func bell(z float64) float64 { return math.Exp(-z * z / 2) }

// layers holds the half-widths of Marsaglia and Tsang's ziggurat: 256 boxes of
// equal area that cover the bell curve, from the bottom up. The first stands for the tail too.
var layers = func() (widths [257]float64) {
	const tail, area = 3.6541528853610088, 0.00492867323399
	widths[0], widths[1] = area/bell(tail), tail
	for i := 1; i < 255; i++ {
		widths[i+1] = math.Sqrt(-2 * math.Log(area/widths[i]+bell(widths[i])))
	}
	return widths
}()

// fillNormal picks a point in a box, which 99 times in 100 lies plainly under the curve.
func fillNormal(x []float64, rng *rand.Rand) {
	source := rand.NewPCG(rng.Uint64(), rng.Uint64())
	for k := 0; k < len(x); {
		bits := source.Uint64()
		box := int(bits & 255)
		wide, narrow := layers[box], layers[box+1]
		switch x[k] = float64(int64(bits)>>8) * 0x1p-55 * wide; {
		case math.Abs(x[k]) < narrow:
			k++
		case box == 0:
			x[k] = math.Copysign(normalBeyond(narrow, rng), x[k])
			k++
		case bell(wide)+rng.Float64()*(bell(narrow)-bell(wide)) < bell(x[k]):
			k++
		}
	}
}

// normalBeyond draws from the tail, by inverting its distribution.
func normalBeyond(edge float64, rng *rand.Rand) float64 {
	return math.Sqrt2 * math.Erfcinv(max((1-rng.Float64())*math.Erfc(edge/math.Sqrt2), 0x1p-52))
}
