package infer

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
)

// A summary is what the sums of the noise's squares say about it.
type summary struct {
	rowSums, colSums []float64 // of S
	echo             []float64 // D = C·1, the diagonal of the mean of H²
	skewSums         []float64 // the row sums of the squares of (Ĥ − Ĥᵀ)/2
	skew             skewImages
	onDiagonal       []float64 // of S

	// The eigenvalues of the noise fill a disc whose radius is the square root of
	// the spectral radius of S. One step of the power method gives that exactly if
	// S has rank 1; refined says that there have been two.
	radius  float64
	refined bool
	// size is the number of nodes that the loudest noise is spread over.
	size        float64
	reciprocity float64 // τ, the correlation of Hᵢⱼ with Hⱼᵢ
}

// summarize takes one pass over the noise, and serves some other products in it.
func (f *fitter) summarize(z *noise, others ...noiseProduct) summary {
	ones, sums := dense.Vector(f.job.Buffer(f.n)), f.job.ResultMatrix(4, f.n)
	for i := range ones.Data {
		ones.Data[i] = 1
	}
	into := func(row int) krylov.Request { return krylov.Request{In: ones, Out: dense.Rows(sums, row, row+1)} }
	z.multiply(f.job, append(others, noiseProduct{mix: mix{s: 1}, direct: into(0), transposed: into(1)}, noiseProduct{mix: mix{c: 1}, direct: into(2)})...)

	s := summary{rowSums: sums.Row(0), colSums: sums.Row(1), echo: sums.Row(2), skewSums: sums.Row(3), onDiagonal: z.diagonal, size: float64(f.n)}
	for i := range s.skewSums {
		s.skewSums[i] = max(0, (s.rowSums[i]+s.colSums[i])/4-(s.echo[i]+z.diagonal[i])/2)
	}
	if total := kernel.Dot(s.rowSums, ones.Data); total > 0 {
		s.reciprocity = min(1, max(-1, kernel.Dot(s.echo, ones.Data)/total))
		s.takePowerStep(s.rowSums, s.colSums, total)
	}
	return s
}

// takePowerStep sets the radius and the size from right and left iterates of S,
// given the inner product of one with the iterate before the other.
func (s *summary) takePowerStep(right, left []float64, previous float64) {
	product := kernel.Dot(right, left)
	if !(product > 0 && previous > 0) {
		s.radius = 0
		return
	}
	squares := 0.0
	for i, x := range right {
		share := x * left[i] / product
		squares += share * share
	}
	// Two steps can miss one loud diagonal entry, which is itself an eigenvalue of the noise.
	s.radius, s.size = math.Sqrt(max(product/previous, kernel.MaxAbs(s.onDiagonal))), 1/squares
}

// refine takes a second power step, if it has not been taken, in one pass with some other products.
func (f *fitter) refine(r *residual, others ...noiseProduct) {
	if r.refined {
		if len(others) > 0 {
			r.noise.multiply(f.job, others...)
		}
		return
	}
	defer f.job.Release(f.job.Mark())
	right, left := request(f.job, dense.Vector(r.rowSums)), request(f.job, dense.Vector(r.colSums))
	r.noise.multiply(f.job, append(others, noiseProduct{mix: mix{s: 1}, direct: right, transposed: left})...)
	r.takePowerStep(right.Out.Row(0), left.Out.Row(0), kernel.Dot(r.colSums, right.Out.Row(0)))
	r.refined = true
}

// threshold returns how many noise radii a component must reach. The largest
// eigenvalue of noise passes the radius by about 1/√size if the entries are
// independent, and by 1/∛size if they are symmetric. The constants come from
// simulation, and the lower limit keeps the solver away from the disc.
func (s *summary) threshold() float64 {
	return min(max(1+2.3/math.Sqrt(s.size)+0.8*s.reciprocity*s.reciprocity/math.Cbrt(s.size), 1.2), 1.4)
}

// loudest returns the row with the most of the squares of the noise, its share, and that of the diagonal.
func (s *summary) loudest() (row int, rowShare, diagonalShare float64) {
	var total, diagonal float64
	for i, sum := range s.rowSums {
		if total, diagonal = total+sum, diagonal+s.onDiagonal[i]; sum > s.rowSums[row] {
			row = i
		}
	}
	return row, s.rowSums[row] / total, diagonal / total
}

// plainEdge returns the eigenvalue that M itself has for a component at so many radii, echo included.
func (s *summary) plainEdge(radii float64) float64 {
	return s.radius * (radii + max(s.reciprocity, 0)/radii)
}
