package eig

import (
	"math"
	"slices"

	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// An inverter finds eigenvectors by inverse iteration on a Hessenberg form H.
// If λ is an eigenvalue to working accuracy, H − λ is as good as singular, and
// solving with it magnifies the eigenvector by about 1/ε (Golub and Van Loan, §7.6.1).
//
// Here the left vector is that of Hᵀ for λ, which is the conjugate of w.
type inverter struct {
	transform
	reduced hessenberg.Packed
	// solveShifted solves with a transpose, so the right side takes H flipped.
	h         [2]matrix.Dense
	exp       int
	norm      float64
	symmetric bool
}

// newInverter reduces b.matrix in place. Its other memory is like a result's.
func newInverter(job *work.Job, b balanced) inverter {
	n := b.matrix.Rows
	inv := inverter{transform: b.transform, exp: b.exp}
	_, inv.norm = dense.Norms(b.matrix)
	inv.reduced = hessenberg.InPlace(job, b.matrix, work.Result[float64](job, n))
	inv.h[left], inv.h[right] = b.matrix, job.PaddedResult(n, n)
	inv.reduced.CopyH(inv.h[right])
	dense.Flip(job, inv.h[right])
	return inv
}

// tolerance is the residual that a vector must meet, for a matrix of order n
// whose longest row has the given norm.
func tolerance(n int, norm float64) float64 { return 10 * float64(n) * dense.Eps * norm }

// solve overwrites b, of length 1, with the solution for one side, and returns its residual.
func (inv *inverter) solve(job *work.Job, s side, shift complex128, b vector) float64 {
	if s == right {
		defer b.reverse()
		b.reverse()
	}
	return solveShifted(job, inv.h[s], shift, b)
}

// iterate finds a vector of H, and returns its residual. A second solve with
// the same matrix would do harm if λ is ill-conditioned. Solving first with the
// conjugate transpose always helps: it leads to the least residual that any vector has.
func (inv *inverter) iterate(job *work.Job, s side, value complex128, v vector) float64 {
	v.randomize(1)
	job.Observe("inverse iteration", 1, 0, inv.solve(job, 1-s, value, v))
	v.conjugate()
	residual := inv.solve(job, s, value, v)
	job.Observe("inverse iteration", 2, 0, residual)
	return residual
}

// A grade says how well inverse iteration did.
type grade int

const (
	inaccurate grade = iota // a residual misses the tolerance
	accurate                // but the vectors of a cluster may be alike
	independent
)

// vectors writes to rows the eigenvectors of A for values, in the layout of a
// Decomposition. Each value is real or the first of a pair, and is for A/2^inv.exp.
func (inv *inverter) vectors(job *work.Job, s side, values []complex128, rows matrix.Dense) (worst grade) {
	starts := make([]int, len(values)+1)
	for i, value := range values {
		starts[i+1] = starts[i] + width(value)
	}
	n := inv.h[s].Rows
	found := job.Matrix(starts[len(values)], n)
	clusters := inv.clusters(values)
	grades := make([]grade, len(values), len(values)+1)
	job.InOrderIfObserved(len(clusters), func(job *work.Job, c int) {
		var basis []vector
		alone, apart := len(clusters[c]) == 1, true
		for _, i := range clusters[c] {
			basis = append(basis, rowVector(found, starts[i], values[i]))
			apart = apart && !alone && inv.iterateApart(job, s, values[i], basis)
			switch {
			case !apart && !(inv.iterate(job, s, values[i], basis[len(basis)-1]) <= tolerance(n, inv.norm)):
				grades[i] = inaccurate
			case !apart && !alone, imag(values[i]) != 0 && imag(values[i]) <= inv.near(): // the last may be a real value twice over
				grades[i] = accurate
			default:
				grades[i] = independent
			}
		}
	})
	inv.reduced.ApplyQToRows(job, found)
	for i, value := range values {
		inv.restore(rowVector(rows, starts[i], value), rowVector(found, starts[i], value), s)
	}
	return slices.Min(append(grades, independent))
}

// near is the distance within which two computed values may be copies of one.
func (inv *inverter) near() float64 { return 4 * tolerance(inv.h[left].Rows, inv.norm) }

// clusters groups the indices of values that may be copies of one. For a
// symmetric matrix there is one group, since all its vectors must be orthogonal.
func (inv *inverter) clusters(values []complex128) (groups [][]int) {
	for i, value := range values {
		g := slices.IndexFunc(groups, func(group []int) bool {
			first := values[group[0]]
			return inv.symmetric || width(first) == width(value) && size(first-value) <= inv.near()
		})
		if g < 0 {
			g, groups = len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], i)
	}
	return groups
}

// iterateApart makes the last of basis an eigenvector orthogonal to the
// others, and reports whether it could. It cannot if the value is defective.
func (inv *inverter) iterateApart(job *work.Job, s side, value complex128, basis []vector) bool {
	v, earlier := basis[len(basis)-1], basis[:len(basis)-1]
	n := len(v.re)
	// The shift stands a little off, so that all the copies are magnified alike.
	shift := value + complex(2*math.Sqrt(float64(n))*dense.Eps*inv.norm, 0)
	v.randomize(len(basis))
	for range 3 {
		inv.solve(job, s, shift, v)
		for range 2 {
			for _, u := range earlier {
				v.add(-u.dot(v), u)
			}
		}
		v.scale(1 / v.norm())
	}
	return inv.residual(job, s, value, v) <= tolerance(n, inv.norm)
}

// residual returns ‖H·v − λv‖, or the same with Hᵀ for the left side.
func (inv *inverter) residual(job *work.Job, s side, value complex128, v vector) float64 {
	defer job.Release(job.Mark())
	h := inv.h[left]
	r := rowVector(job.Matrix(2, h.Rows), 0, value)
	r.add(-value, v)
	for part, x := range [2][]float64{v.re, v.im} {
		y := [2][]float64{r.re, r.im}[part]
		for i := range x {
			if first := max(0, i-1); s == right {
				y[i] += kernel.Dot(h.Row(i)[first:], x[first:])
			} else {
				kernel.Axpy(y[first:], x[i], h.Row(i)[first:])
			}
		}
	}
	return r.norm()
}
