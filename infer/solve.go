package infer

import (
	"cmp"
	"errors"
	"slices"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/svd"
)

// eigenpairs are leading eigenvalues with their right and left vectors in
// rows. A conjugate pair has real and imaginary parts in two.
type eigenpairs struct {
	values []complex128
	u, w   matrix.Dense
	// runnerUp is about the modulus of the next eigenvalue, if that stands clear of the rest.
	runnerUp float64
}

func (e eigenpairs) rank() int { return len(e.values) }

// largest returns the largest modulus, or 0 if there is none.
func (e eigenpairs) largest() (size float64) {
	for _, value := range e.values {
		size = max(size, modulus(value))
	}
	return size
}

func (f *fitter) searchedEigenpairs(search *eig.Search) (e eigenpairs, err error) {
	e.runnerUp = search.RunnerUp()
	e.values, e.u, e.w, err = search.Result(f.job)
	return e, err
}

// countValues returns how many values the plan finds, for half the work of their pairs of vectors.
func (f *fitter) countValues(plan krylov.Plan) (found int, err error) {
	err = f.solve(plan, func() error {
		search := eig.NewSearch(plan, eig.Options{Right: true})
		err := krylov.Run(f.job, plan.Operator(), search.Solvers()...)
		found = search.Found()
		return err
	}, func(matrix.Dense) error {
		found = plan.K // the dense solver would save nothing
		return nil
	})
	return found, err
}

// eigenpairs carries out a plan.
func (f *fitter) eigenpairs(plan krylov.Plan) (e eigenpairs, err error) {
	err = f.solve(plan, func() (err error) {
		search := eig.NewSearch(plan, bothSides)
		if err = krylov.Run(f.job, plan.Operator(), search.Solvers()...); err == nil {
			e, err = f.searchedEigenpairs(search)
		}
		return err
	}, func(a matrix.Dense) (err error) {
		e, err = f.denseEigenpairs(a, plan.K, plan.Floor)
		return err
	})
	return e, err
}

// ordered returns the first rank of them by falling real part, as in Notation
// 1, cut to length n. Each real vector has length 1, u its largest entry
// positive, and w the sign that makes wᵀu positive.
func (e eigenpairs) ordered(rank, n int) eigenpairs {
	order := make([]int, min(rank, len(e.values)))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(real(e.values[j]), real(e.values[i])) })
	sorted := eigenpairs{runnerUp: e.runnerUp, u: matrix.NewDense(len(order), n), w: matrix.NewDense(len(order), n)}
	for k, from := range order {
		u, w := sorted.u.Row(k), sorted.w.Row(k)
		copy(u, e.u.Row(from))
		copy(w, e.w.Row(from))
		sorted.values = append(sorted.values, e.values[from])
		if imag(e.values[from]) == 0 {
			kernel.Normalize(u)
			if kernel.Normalize(w); kernel.Dot(u, w) < 0 {
				kernel.Scale(w, -1, w)
			}
		}
	}
	return sorted
}

// widestBlock is as many vectors as cost little more in a pass than one. Beyond
// that, a polynomial of higher degree gains more than a wider block.
const widestBlock = 4

// plan returns one for the k leading values of op. Its MaxProducts counts
// passes, beyond the few that each wanted value takes.
func (f *fitter) plan(op *krylov.Scaled, k int, opts matrix.KrylovOptions) krylov.Plan {
	if rows, _ := op.Dims(); f.opts.Solver == KrylovSolver && rows < 100+3*k {
		opts.MaxBasis = max(1, rows-k-1)
	}
	block := min(k, widestBlock)
	if opts.MaxProducts > 0 {
		opts.MaxProducts = opts.MaxProducts*block + 8*(k-block)
	}
	plan := krylov.NewPlan(op, k, opts)
	plan.Block, plan.Trusted = block, true
	plan.Begin()
	return plan
}

// solve runs byKrylov, or byDense on the entries of the operator if that is the
// choice, or if the Krylov basis turns out to fill the space.
func (f *fitter) solve(plan krylov.Plan, byKrylov func() error, byDense func(matrix.Dense) error) error {
	defer f.job.Release(f.job.Mark())
	if f.opts.Solver != DenseSolver && !plan.FillsSpace() {
		if err := byKrylov(); !errors.Is(err, krylov.ErrFillsSpace) {
			return err
		}
	}
	a, err := krylov.Entries(f.job, plan.Operator())
	if err != nil {
		return err
	}
	dense.Ldexp(a, plan.Operator().Exp)
	return byDense(a)
}

var bothSides = eig.Options{Left: true, Right: true}

// denseEigenpairs finds all the eigenvalues, and vectors for the k largest that reach the floor.
func (f *fitter) denseEigenpairs(a matrix.Dense, k int, floor float64) (eigenpairs, error) {
	opts := bothSides
	opts.Workers = f.opts.Workers
	spectrum, err := eig.NewSpectrum(f.job.Context(), a, opts)
	if err != nil {
		return eigenpairs{}, err
	}
	var chosen []int
	values := append(spectrum.Values(), 0)
	for j, value := range values[:k] {
		if modulus(value) >= floor {
			chosen = append(chosen, j)
		}
	}
	d, err := spectrum.Vectors(f.job.Context(), chosen, opts)
	return eigenpairs{d.Values, d.RightVectors().Transposed(), d.LeftVectors().Transposed(), modulus(values[len(d.Values)])}, err
}

// bestFit returns the best approximation of the given rank, from leading singular triplets.
func bestFit(d svd.Decomposition, rank int) lowRank {
	p := lowRank{l: dense.Cols(d.U, 0, rank).Transposed(), r: dense.Cols(d.V, 0, rank).Transposed()}
	for k := range rank {
		kernel.Scale(p.l.Row(k), d.S[k], p.l.Row(k))
	}
	return p
}

func (f *fitter) denseBestFit(a matrix.Dense, rank int) (lowRank, error) {
	d, err := svd.Decompose(f.job.Context(), a, svd.Options{Workers: f.opts.Workers})
	if err != nil {
		return lowRank{}, err
	}
	return bestFit(d, rank), nil
}

func (f *fitter) searchedBestFit(search *svd.Search, rank int) (lowRank, error) {
	d, err := search.Result(f.job)
	if err != nil {
		return lowRank{}, err
	}
	return bestFit(d, rank), nil
}
