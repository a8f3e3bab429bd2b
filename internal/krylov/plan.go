package krylov

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// Prepare checks what a caller passed to a Krylov solver, and plans for it.
func Prepare(a matrix.Operator, k int, o matrix.KrylovOptions) (Plan, error) {
	op, err := Adapt(a)
	if err != nil {
		return Plan{}, err
	}
	rows, cols := a.Dims()
	if err := check(o, k, rows, cols); err != nil {
		return Plan{}, err
	}
	o.Start = o.Start.Transposed()
	return NewPlan(&Scaled{Operator: op}, k, o), nil
}

// ErrFillsSpace stops a solver whose basis would have to take in the whole space.
var ErrFillsSpace = errors.New("the basis would fill the space")

func check(o matrix.KrylovOptions, k, rows, cols int) error {
	switch {
	case k < 1 || k > min(rows, cols):
		return fmt.Errorf("%w: k is %d, but must be from 1 to %d", matrix.ErrRange, k, min(rows, cols))
	case k > matrix.MaxDenseEntries/4/max(rows, cols) && k > 4:
		return fmt.Errorf("%w: a basis for %d vectors of length %d is past the limit of %d entries; ask for fewer",
			matrix.ErrTooLarge, k, max(rows, cols), matrix.MaxDenseEntries)
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return fmt.Errorf("%w: Tolerance is %v, but must be from 0 to below 1", matrix.ErrRange, o.Tolerance)
	case !(o.Floor >= 0) || o.MaxBasis < 0 || o.MaxProducts < 0:
		return fmt.Errorf("%w: Floor, MaxBasis and MaxProducts must not be negative", matrix.ErrRange)
	case o.Start.Rows == 0 && o.Start.Cols == 0:
		return nil
	case o.Start.Rows != cols:
		return fmt.Errorf("%w: Start has %d rows, but a vector has %d entries", matrix.ErrShape, o.Start.Rows, cols)
	}
	if err := o.Start.Check(); err != nil {
		return fmt.Errorf("starting guess: %w", err)
	}
	return nil
}

// A Plan decides when a solver looks at its Ritz values, how many vectors it
// keeps, and when it stops.
//
// A small basis is cheap to orthogonalise against, and is enough when the
// wanted values stand well clear of the rest. So the basis starts small, and
// grows when convergence turns out to be slow.
type Plan struct {
	matrix.KrylovOptions
	K int
	// Block is the number of vectors that advance together. A Krylov space holds
	// at most that many copies of a repeated value.
	Block int
	// Trusted says that Start, now in rows, is known to lead to the wanted values.
	Trusted bool
	// Residual, if positive, is the residual to reach, in place of Tolerance.
	Residual float64
	// LeftStart, if set, is Start for the left side of an eigenproblem.
	LeftStart matrix.Dense

	op          *Scaled
	order       int
	limit, most int // of the basis, now and in the usual course
	reserve     int // what a default MaxBasis may grow to, rather than fail
	restarts    int
	milestone   reading
	steps, due  int
	last        reading
}

type reading struct {
	steps  int
	excess float64 // log of the residual over its target
}

// NewPlan plans for the k leading values of a. It takes Start in rows.
func NewPlan(a *Scaled, k int, o matrix.KrylovOptions) Plan {
	rows, cols := a.Dims()
	p := Plan{KrylovOptions: o, K: k, Block: min(k, 2), op: a, order: min(rows, cols)}
	if k >= 8 && a.RowCost() < 8*k {
		p.Block = 4 // the basis costs more to read than the matrix, and a block shares the reading
	}
	if p.Tolerance == 0 {
		p.Tolerance = min(1e-12, 10*float64(max(rows, cols))*dense.Eps)
	}
	if p.MaxProducts == 0 {
		p.MaxProducts = 20_000 + 20*min(p.order, 10_000)
	}
	if p.MaxBasis == 0 {
		affordable := 1 << 25 / max(rows, cols)
		p.MaxBasis, p.reserve = 2*k+max(20, min(50, affordable)), affordable
	}
	p.Begin()
	return p
}

// Begin starts the plan afresh, with the present Block.
func (p *Plan) Begin() {
	p.most = max(p.MaxBasis, p.K+1+2*p.Block)
	p.limit = min(p.most, p.K+1+max(4*p.Block, p.K, min(p.op.RowCost()/8, p.K+10*p.Block)))
	p.steps, p.due, p.last, p.milestone = 0, (p.K+p.Block-1)/p.Block+3, reading{}, reading{}
}

// FillsSpace reports whether the basis could take in nearly every direction,
// so that the dense solver is the better way.
func (p *Plan) FillsSpace() bool { return p.most+p.Block >= p.order }

// Room returns the number of vectors that a basis must have room for.
func (p *Plan) Room() int { return p.limit + p.Block }

// Operator returns the matrix that the plan is for.
func (p *Plan) Operator() *Scaled { return p.op }

// NewBasis returns an empty basis for the right or the left vectors.
func (p *Plan) NewBasis(left bool) *Basis {
	rows, length := p.op.Dims()
	if left {
		length = rows
	}
	return &Basis{store: matrix.Dense{Cols: length}, random: rand.NewPCG(p.Seed, 0x6b72796c6f76)}
}

// StartBasis fills the first block. A little noise in the guesses keeps one
// that lacks a leading vector from passing as converged.
func (p *Plan) StartBasis(job *work.Job, b *Basis) {
	noise := min(math.Sqrt(p.Tolerance), 0.1/math.Sqrt(float64(p.order)))
	if p.Trusted {
		noise = dense.Eps
	}
	b.Len = 0
	b.Reserve(job, p.Room())
	b.start(job, p.Block, p.Start, noise)
}

// Enlarge returns a projection with room for the whole basis, padded with zeros if it had to grow.
func (p *Plan) Enlarge(job *work.Job, projection matrix.Dense) matrix.Dense {
	if projection.Rows >= p.Room() {
		return projection
	}
	larger := job.Matrix(p.Room(), p.Room())
	larger.View(0, 0, projection.Rows, projection.Cols).Copy(projection)
	return larger
}

// Accept checks the largest measured residual. Estimates hold for one side at a
// time, so for an ill-conditioned value it can be far above the target.
func (p *Plan) Accept(residual, norm float64) error {
	if residual <= max(100*p.Tolerance, 0x1p-26)*norm {
		return nil
	}
	return fmt.Errorf("%w: the measured residual is %.1e of the matrix's norm; either a value is so ill-conditioned that the two sides "+
		"disagree on it, and then ask for one side only, or ApplyTranspose is not the transpose of a linear Apply", matrix.ErrNoConvergence, residual/norm)
}

// CouldDoBetter reports that a measured residual misses the tolerance, and that the dense solver is within reach.
func (p *Plan) CouldDoBetter(residual, norm float64) bool {
	return residual > (20*p.Tolerance+100*dense.Eps)*norm && p.order <= p.reserve
}

// Step counts a step that has brought the projection to the given order, and
// reports whether it is time to look at the Ritz values.
func (p *Plan) Step(order int) bool {
	p.steps++
	return order+p.Block > p.limit || p.steps >= p.due && order >= p.K
}

// Target returns the residual to reach, given the smallest wanted value and ‖A‖.
func (p *Plan) Target(smallest, norm float64) float64 {
	target := p.Tolerance * smallest
	if p.Residual > 0 {
		target = math.Ldexp(p.Residual, -p.op.Exp)
	}
	return max(target, 4*dense.Eps*norm)
}

// ScaledFloor returns Floor in the units of the scaled operator.
func (p *Plan) ScaledFloor() float64 { return math.Ldexp(p.Floor, -p.op.Exp) }

// ClearBelowFloor reports whether a value a tenth above the floor would have
// grown out of the random start by now. The rest of the spectrum is at least
// as large as the next Ritz value. Early ones fall short of it, but the new
// part of each image, which coupling holds, is already about that long. The
// steps that went into the values found so far do not count.
func (p *Plan) ClearBelowFloor(found int, next float64, coupling matrix.Dense) bool {
	spread, _ := dense.Norms(coupling)
	growth := max(1.05, 1.1*p.ScaledFloor()/max(next, spread/math.Sqrt(float64(p.Block))))
	return float64(p.steps-found/p.Block)*math.Log(growth) >= math.Log(30*math.Sqrt(float64(p.order)))
}

// Review takes a residual that has not met its target, at a projection of the
// given order. It returns the number of Ritz vectors to keep, which is all of
// them while there is room.
func (p *Plan) Review(order int, residual, target float64) (keep int, err error) {
	if p.steps*p.Block >= p.MaxProducts {
		return 0, fmt.Errorf("%w: after %d products the residual is still %.1e times its target, because the wanted values lie close to others; "+
			"raise MaxBasis, MaxProducts or Tolerance, set Floor, or choose a k that ends at a gap",
			matrix.ErrNoConvergence, p.steps*p.Block, residual/target)
	}
	now := reading{p.steps, math.Log(residual / target)}
	rate := (p.last.excess - now.excess) / float64(now.steps-p.last.steps) // gain in each step
	wait := max(2, p.steps/2)
	if p.last.steps > 0 && rate > 0 && now.excess > 0 {
		wait = int(min(math.Ceil(now.excess/rate), float64(2*p.steps)))
	}
	full := order+p.Block > p.limit
	// Nothing is gained until the wanted vectors have grown out of a random start.
	if full && float64(p.steps) > 4+math.Log(float64(p.order)) && !(rate > 0.5) {
		p.limit = min(p.most, 2*p.limit)
	}
	p.last, p.due = now, p.steps+wait
	if p.stagnates(now) && p.most < p.reserve {
		if p.most = min(2*p.most, p.reserve); p.FillsSpace() {
			return 0, ErrFillsSpace
		}
	}
	if order+p.Block <= p.limit {
		return order, nil
	}
	// Restarts that all keep the same number can fall into a cycle.
	tenths := [...]int{4, 5, 3, 6}[p.restarts%4]
	if p.restarts++; rate > 0.5 {
		tenths = 2
	}
	return min(p.K+(p.limit-p.K)*tenths/10, p.limit-p.Block-1), nil
}

// stagnates reports, once in many restarts, that they have not gained a digit.
func (p *Plan) stagnates(now reading) bool {
	if (now.steps-p.milestone.steps)*p.Block < 10*p.most && p.milestone.steps > 0 {
		return false
	}
	stuck := p.milestone.steps > 0 && p.milestone.excess-now.excess < math.Ln10
	p.milestone = now
	return stuck
}

// Lingers reports that there have been many restarts.
func (p *Plan) Lingers() bool { return p.restarts > 20 }

// Widen looks among converged values, in order, for one with as many copies as
// the block could have found. If there is one, it widens the block and returns
// true, and the solver must start again. Copies of the last value do not
// matter, unless the floor has cut the list short. A block of one cannot tell.
func (p *Plan) Widen(values []complex128, norm float64) bool {
	alike := func(x, y complex128, tolerance float64) bool {
		return cmplx.Abs(x-y) <= tolerance*cmplx.Abs(x)+100*dense.Eps*norm
	}
	for _, value := range values {
		copies, last := 0, false
		for _, other := range values {
			if alike(value, other, math.Sqrt(p.Tolerance)) {
				copies++
			}
		}
		if least := values[len(values)-1]; len(values) >= p.K {
			last = alike(value, least, 4*p.Tolerance) || alike(value, cmplx.Conj(least), 4*p.Tolerance)
		}
		if copies >= p.Block && p.Block > 1 && p.Block < p.K && !last {
			p.Block = min(p.K, 2*copies)
			p.Start = matrix.Dense{}
			p.Begin()
			return true
		}
	}
	return false
}
