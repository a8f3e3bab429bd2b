package work

import "context"

// Tuning holds the sizes at which the solvers change method. The defaults
// come from timing each alternative with bench/peers; docs/speed.md says how.
type Tuning struct {
	// ParallelWork is the least number of multiply-adds worth sharing out.
	ParallelWork float64

	// Householder reflectors are applied in blocks of Panel, while more than
	// BlockedOrder columns remain.
	Panel, BlockedOrder int

	// QR uses many shifts and early deflation on blocks above MultishiftOrder,
	// and chases at most TrainBulges bulges together.
	MultishiftOrder, TrainBulges int

	// Back-substitution finds about VectorPanel eigenvectors at a time, in tiles
	// of VectorTile rows or more.
	VectorPanel, VectorTile int

	// Jacobi sweeps pair blocks of JacobiBlock rows, and start from the Gram
	// matrix's eigenvectors at WarmStartOrder and above.
	JacobiBlock, WarmStartOrder int
}

var defaultTuning = Tuning{
	ParallelWork: 4e5,
	Panel:        24, BlockedOrder: 64,
	MultishiftOrder: 128, TrainBulges: 12,
	VectorPanel: 64, VectorTile: 24,
	JacobiBlock: 24, WarmStartOrder: 6,
}

var loweredTuning = Tuning{
	ParallelWork: 1,
	Panel:        3, BlockedOrder: 4,
	MultishiftOrder: 7, TrainBulges: 2,
	VectorPanel: 5, VectorTile: 3,
	JacobiBlock: 2, WarmStartOrder: 3,
}

type tuningKey struct{}

// WithTuning returns a context whose jobs use the default thresholds as changed by adjust.
func WithTuning(ctx context.Context, adjust func(*Tuning)) context.Context {
	t := tuningOf(ctx)
	adjust(&t)
	return context.WithValue(ctx, tuningKey{}, &t)
}

// Lowered returns a context under which even tiny inputs take the blocked and parallel paths.
func Lowered(ctx context.Context) context.Context {
	return context.WithValue(ctx, tuningKey{}, &loweredTuning)
}

func tuningOf(ctx context.Context) Tuning {
	if t, ok := ctx.Value(tuningKey{}).(*Tuning); ok {
		return *t
	}
	return defaultTuning
}
