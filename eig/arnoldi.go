package eig

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/gemm"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// An arnoldi is Stewart's Krylov-Schur iteration, a block of vectors at a time.
// With the basis in the rows of V, and the block to be multiplied next in W,
//
//	A·Vᵀ = Vᵀ·H + Wᵀ·Eᵀ.
//
// That stays true, with fewer vectors, for any leading part of a Schur form of
// H. So a restart moves the wanted values to the top and cuts off the rest, and
// the wanted vectors have converged when their rows of E are small.
type arnoldi struct {
	plan     krylov.Plan
	side     side // left works on Aᵀ
	priority func(complex128) float64

	basis  *krylov.Basis
	order  int          // of H
	images matrix.Dense // [Hᵀ E]: row j is A·vⱼ in terms of the basis
	wanted []complex128 // at the last look

	// Once done: the top of the Schur form, and its vectors in terms of the basis.
	done       bool
	t, weights matrix.Dense
	target     float64
	runnerUp   float64 // the largest modulus among the other Ritz values
}

// byModulus has a bias, far below any tolerance, that settles ties in the package's order.
func byModulus(value complex128) float64  { return cmplx.Abs(value) + 0x1p-38*real(value) }
func byRealPart(value complex128) float64 { return real(value) }

func newArnoldi(plan krylov.Plan, s side, priority func(complex128) float64) *arnoldi {
	return &arnoldi{plan: plan, side: s, priority: priority, basis: plan.NewBasis(s == left)}
}

// Next implements [krylov.Solver].
func (a *arnoldi) Next(job *work.Job) (r krylov.Request, transposed bool) {
	if a.done {
		return r, false
	}
	if a.basis.Len == 0 {
		a.order, a.images = 0, matrix.Dense{}
		a.plan.StartBasis(job, a.basis)
	}
	a.basis.Reserve(job, a.plan.Room())
	a.images = a.plan.Enlarge(job, a.images)
	end := a.basis.Len
	return krylov.Request{In: a.basis.Rows(a.order, end), Out: a.basis.Rows(end, end+a.plan.Block)}, a.side == left
}

// Absorb implements [krylov.Solver].
func (a *arnoldi) Absorb(job *work.Job) error {
	block := a.plan.Block
	if err := a.basis.Extend(job, a.images.View(a.order, 0, block, a.basis.Len+block)); err != nil {
		return err
	}
	if a.order += block; !a.plan.Step(a.order) {
		return nil
	}
	return a.review(job)
}

// review finishes, restarts or goes on.
func (a *arnoldi) review(job *work.Job) error {
	if err := a.examine(job); err != nil {
		return err
	}
	if a.done && a.plan.Widen(a.values(), a.basis.Scale) {
		if a.plan.FillsSpace() {
			return krylov.ErrFillsSpace
		}
		a.done, a.basis.Len = false, 0
	}
	return nil
}

// values returns those that have converged, by falling priority.
func (a *arnoldi) values() []complex128 {
	values := (&qr.Working{T: a.t}).Values(make([]complex128, a.t.Rows))
	slices.SortStableFunc(values, func(x, y complex128) int { return cmp.Compare(a.priority(y), a.priority(x)) })
	return values
}

func (a *arnoldi) examine(job *work.Job) error {
	defer job.Release(job.Mark())
	job.Nested++
	schur, err := a.schurForm(job)
	if job.Nested--; err != nil {
		return err
	}
	floor, coupling := a.plan.ScaledFloor(), a.images.View(0, a.order, a.order, a.plan.Block)
	wanted, sorted := a.gather(job, schur, a.plan.K, floor)
	values := schur.Values(work.Scratch[complex128](job, a.order))
	a.wanted = append(a.wanted[:0], values[:wanted]...)
	smallest := a.basis.Scale
	for _, value := range values[:wanted] {
		smallest = min(smallest, cmplx.Abs(value))
	}
	a.target = a.plan.Target(smallest, a.basis.Scale)
	residual, _ := dense.Norms(gemm.New(job, gemm.N(dense.Rows(schur.Zt, 0, wanted)), gemm.N(coupling)))
	job.Observe("Krylov", a.plan.Operator().Products, wanted, residual)
	a.runnerUp = 0
	for _, value := range values[wanted:] {
		a.runnerUp = max(a.runnerUp, cmplx.Abs(value))
	}
	if sorted && residual <= a.target && (wanted >= a.plan.K || a.plan.ClearBelowFloor(wanted, a.runnerUp, coupling)) {
		a.done, a.t, a.weights = true, schur.T.View(0, 0, wanted, wanted).Clone(), dense.Rows(schur.Zt, 0, wanted).Clone()
		return nil
	}
	keep, err := a.plan.Review(a.order, max(residual, a.target), a.target)
	if err == nil && keep < a.order {
		keep, _ = a.gather(job, schur, keep, 0)
		a.restart(job, schur, keep)
	}
	return err
}

// schurForm returns that of H. If H is symmetric but for rounding, it is
// diagonal, so that a symmetric A gets real values and orthogonal vectors.
func (a *arnoldi) schurForm(job *work.Job) (qr.Working, error) {
	m := a.order
	ht := a.images.View(0, 0, m, m)
	w := qr.Working{T: job.Transposed(ht), Zt: job.Matrix(m, m)}
	skew := job.Clone(ht)
	dense.Add(skew, -1, w.T)
	if a.basis.Local = dense.MaxAbs(skew) <= 64*dense.Eps*a.basis.Scale; !a.basis.Local {
		err := w.Triangularize(job)
		a.splitNoisePairs(w)
		return w, err
	}
	dense.Add(w.T, 0.5, skew)
	values, order := job.Buffer(m), dense.Indices(job, m)
	err := w.Diagonalize(job, values)
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Compare(a.priority(complex(values[j], 0)), a.priority(complex(values[i], 0)))
	})
	sorted := qr.Working{T: job.Matrix(m, m), Zt: skew}
	for k, i := range order {
		sorted.T.Set(k, k, values[i])
		copy(sorted.Zt.Row(k), w.Zt.Row(i))
	}
	return sorted, err
}

// splitNoisePairs makes real again a repeated value that noise has turned into a pair.
func (a *arnoldi) splitNoisePairs(w qr.Working) {
	for k, noise := 1, a.noise(); k < a.order; k++ {
		if max(math.Abs(w.T.At(k, k-1)), math.Abs(w.T.At(k-1, k))) <= noise {
			w.T.Set(k, k-1, 0)
		}
	}
}

// gather moves the best count values above the floor to the top, and returns
// the rows that they fill. If two could not be swapped, it is some leading part.
func (a *arnoldi) gather(job *work.Job, schur qr.Working, count int, floor float64) (rows int, sorted bool) {
	values, selected := schur.Values(work.Scratch[complex128](job, a.order)), work.Scratch[bool](job, a.order)
	for _, k := range best(values, count, floor, a.steadyPriority) {
		selected[k] = true
	}
	rows, err := schur.Gather(job, selected)
	if err != nil {
		for rows = 0; rows < count; {
			rows += schur.BlockOrder(rows)
		}
	}
	return rows, err == nil
}

// steadyPriority favours, in a long iteration, the values that it was already
// converging. Else rounding would move the choice among tied values for ever.
func (a *arnoldi) steadyPriority(value complex128) float64 {
	known := func(old complex128) bool { return size(value-old) <= 0x1p-20*size(old) }
	if a.plan.Lingers() && slices.ContainsFunc(a.wanted, known) {
		return a.priority(value) + 0x1p-34*size(value)
	}
	return a.priority(value)
}

// noise returns the uncertainty in the entries of the converged Schur form.
func (a *arnoldi) noise() float64 {
	return max(a.target/2, 2*math.Sqrt(float64(a.basis.Rows(0, 1).Cols))*dense.Eps*a.basis.Scale)
}

// best returns the indices of the values of highest priority, enough to make up
// count, with one index for a pair. It leaves out those below the floor.
func best(values []complex128, count int, floor float64, priority func(complex128) float64) (heads []int) {
	scores := make([]float64, len(values))
	heads = make([]int, 0, len(values))
	for k := 0; k < len(values); k += width(values[k]) {
		if scores[k] = priority(values[k]); floor == 0 || cmplx.Abs(values[k]) >= floor {
			heads = append(heads, k)
		}
	}
	slices.SortStableFunc(heads, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	for i, k := range heads {
		if count -= width(values[k]); count <= 0 {
			return heads[:i+1]
		}
	}
	return heads
}

// restart keeps the first Schur vectors, and the block that is to be multiplied next.
func (a *arnoldi) restart(job *work.Job, schur qr.Working, keep int) {
	kept := dense.Rows(schur.Zt, 0, keep)
	coupling := gemm.New(job, gemm.N(kept), gemm.N(a.images.View(0, a.order, a.order, a.plan.Block)))
	a.images.SetZero()
	a.images.View(0, 0, keep, keep).CopyTransposed(schur.T.View(0, 0, keep, keep))
	a.images.View(0, keep, keep, a.plan.Block).Copy(coupling)
	a.basis.Compress(job, kept)
	a.order = keep
}

// tighten goes on to the least residual that rounding allows.
func (a *arnoldi) tighten(job *work.Job) error {
	a.done, a.plan.Tolerance, a.plan.Residual = false, dense.Eps, 0
	return a.review(job)
}

// combine returns the vectors with the given coordinates in the converged Schur vectors.
func (a *arnoldi) combine(job *work.Job, coordinates matrix.Dense) matrix.Dense {
	vectors := job.ResultMatrix(coordinates.Rows, a.basis.Rows(0, 1).Cols)
	a.basis.Combine(job, vectors, gemm.New(job, gemm.N(coordinates), gemm.N(a.weights)))
	return vectors
}

// subspace returns the converged Schur vectors.
func (a *arnoldi) subspace(job *work.Job) matrix.Dense {
	return a.combine(job, matrix.Identity(a.t.Rows))
}
