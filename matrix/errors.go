package matrix

import "errors"

// The kinds of failure that the library reports. Every error from eigenci,
// other than a context's or a reader's own, wraps one of them: test for it
// with [errors.Is], and read the message for the place and the remedy.
var (
	// ErrEmpty reports a matrix with no rows or no columns.
	ErrEmpty = errors.New("empty matrix")
	// ErrShape reports sizes that do not fit each other or the job, such as
	// data shorter than its stated shape, or a matrix that must be square.
	ErrShape = errors.New("wrong shape")
	// ErrNotFinite reports a NaN or an infinity in the input.
	ErrNotFinite = errors.New("not finite")
	// ErrRange reports an index, rank, level or other option out of range.
	ErrRange = errors.New("out of range")
	// ErrTooLarge reports input past a documented limit on size.
	ErrTooLarge = errors.New("too large")
	// ErrOverflow reports a result that float64 cannot hold.
	ErrOverflow = errors.New("result overflows float64")
	// ErrNoConvergence reports an iteration that used up its budget.
	ErrNoConvergence = errors.New("no convergence")
	// ErrIllConditioned reports a step that cannot be taken accurately.
	ErrIllConditioned = errors.New("ill-conditioned")
)
