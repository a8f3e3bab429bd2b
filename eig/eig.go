// Package eig finds eigenvalues and left and right eigenvectors of real square
// matrices.
//
// [Values] and [Decompose] give them all. [NewSpectrum] gives all the values
// and then the vectors of those chosen. Each balances the matrix, reduces it to
// Hessenberg form and runs QR; a symmetric matrix gets real values and an
// orthonormal basis. Every pair has ‖Au − λu‖ within a few n·ε·‖A‖.
//
// [Leading] gives a few, by Krylov-Schur, from products with the matrix alone.
//
// Read solve.go for the outline of the dense solver, and then balance.go,
// substitute.go and inverse.go. Krylov-Schur is in arnoldi.go.
package eig

import (
	"context"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Workspace lets a loop of small problems run without allocating. The zero
// value is ready. It serves one call at a time, and a call's result lives in
// it until the next.
type Workspace = work.Workspace

// Options adjusts the functions of this package. The zero value is the usual
// choice, and asks for no vectors.
type Options struct {
	// Left and Right ask for the eigenvectors of that side.
	Left, Right bool
	// Condition asks for the eigenvalues' condition numbers, and so for the vectors of both sides.
	Condition bool
	// NoBalance turns off the scaling of rows and columns. It is seldom needed:
	// balancing is checked on the original matrix, and dropped where it does harm.
	NoBalance bool

	// LargestReal makes [Leading] choose by real part, not by modulus.
	LargestReal bool
	// Krylov adjusts the iteration of [Leading].
	Krylov matrix.KrylovOptions

	// Workers is the number of goroutines; 0 means GOMAXPROCS. It does not affect the result.
	Workers int
	// Workspace, if set, supplies the memory.
	Workspace *Workspace
	// Progress, if set, is called now and then on the caller's goroutine.
	Progress func(matrix.Progress)
	// Observe, if set, is called there for each step of the iteration.
	Observe func(matrix.Iteration)
}

func (o Options) begin(ctx context.Context) (*work.Job, error) {
	return work.Begin(ctx, work.Settings{Workers: o.Workers, Workspace: o.Workspace, Progress: o.Progress, Observe: o.Observe})
}

func (o Options) wants(s side) bool {
	return o.Condition || s == right && o.Right || s == left && o.Left
}

// Values returns the eigenvalues of a, in the order of [Decomposition.Values].
func Values(ctx context.Context, a matrix.Dense, opts Options) ([]complex128, error) {
	opts.Left, opts.Right, opts.Condition = false, false, false
	d, err := Decompose(ctx, a, opts)
	return d.Values, err
}

// Decompose returns the eigenvalues of a, and the vectors that opts asks for.
// It does not change a.
//
// Where a value repeats and has a full set of eigenvectors, they come out
// independent. Values within rounding of each other, on the scale of ‖A‖, count as repeated.
func Decompose(ctx context.Context, a matrix.Dense, opts Options) (Decomposition, error) {
	largest, err := dense.InspectSquare(a)
	if err != nil {
		return Decomposition{}, err
	}
	job, err := opts.begin(ctx)
	if err != nil {
		return Decomposition{}, err
	}
	defer job.End()
	d, err := problem{a: a, largest: largest}.solve(job, opts)
	if err != nil {
		return Decomposition{}, err
	}
	return d.complete(job, opts)
}
