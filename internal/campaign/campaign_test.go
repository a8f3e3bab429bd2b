package campaign

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
	"github.com/eigenci/eigenci/svd"
)

var (
	matrices = flag.Int("matrices", 600, "the number of matrices in the campaign")
	first    = flag.Int("first", 0, "the number of the first, which is also its seed")
)

// subject returns matrix number seed. Most are small, because faults show there
// as well, and one in three is near overflow or underflow.
func subject(seed int) (family string, a matrix.Dense, rng *rand.Rand) {
	rng = testmat.Rand(seed)
	f, n := testmat.Families[seed%len(testmat.Families)], 1+int(math.Pow(40, rng.Float64()))-rng.IntN(2)
	if rng.IntN(400) == 0 {
		n = 130 + rng.IntN(60)
	}
	a = f.New(rng, n)
	if extreme := rng.IntN(6); extreme < 2 {
		largest := 0.0
		for _, x := range a.Data {
			largest = max(largest, math.Abs(x))
		}
		_, exp := math.Frexp(largest)
		target := [...]int{1023 - int(math.Ceil(math.Log2(float64(n)))), -1000 - rng.IntN(40)}[extreme]
		a = testmat.Build(n, n, func(i, j int) float64 { return math.Ldexp(a.At(i, j), target-exp) })
	}
	return f.Name, a, rng
}

// A trial returns the largest residual or loss of orthogonality of one solver, in units of n·ε.
type trial func(ctx context.Context, a matrix.Dense, rng *rand.Rand) (float64, error)

// errDeclined stands for an error that a solver is allowed to give.
var errDeclined = errors.New("declined")

func mayDecline(err error, kinds ...error) error {
	for _, kind := range kinds {
		if errors.Is(err, kind) {
			return errDeclined
		}
	}
	return err
}

func formError(a matrix.Dense, f qr.Form) float64 {
	return max(testmat.ScaleOf(a).Factored(f.Z, f.T, f.Z), testmat.Orthogonality(f.Z))
}

func vectorError(a matrix.Dense, d eig.Decomposition) float64 {
	scale := testmat.ScaleOf(a)
	return max(scale.Eigenpairs(d.Values, d.RightVectors(), false), scale.Eigenpairs(d.Values, d.LeftVectors(), true))
}

func tripletError(a matrix.Dense, d svd.Decomposition) float64 {
	return max(testmat.ScaleOf(a).Triplets(d.U, d.S, d.V), testmat.Orthogonality(d.U), testmat.Orthogonality(d.V))
}

func someBlock(a matrix.Dense, rng *rand.Rand) matrix.Dense {
	side := 1 + rng.IntN(a.Rows)
	return [...]matrix.Dense{a, a, a.View(0, 0, side, a.Cols), a.View(0, 0, a.Rows, side)}[rng.IntN(4)]
}

// smallBasis makes even a small matrix go through restarts.
func smallBasis(a matrix.Dense, rng *rand.Rand) (k int, opts matrix.KrylovOptions) {
	return 1 + rng.IntN(min(a.Rows, a.Cols, 5)), matrix.KrylovOptions{MaxBasis: 16 + rng.IntN(8), MaxProducts: 1000}
}

var trials = map[string]trial{
	"hessenberg.Reduce": func(ctx context.Context, a matrix.Dense, _ *rand.Rand) (float64, error) {
		r, err := hessenberg.Reduce(ctx, a, hessenberg.Options{Workers: 1})
		if err != nil {
			return 0, err
		}
		return formError(a, qr.Form{T: r.H(), Z: r.Q()}), nil
	},
	"qr.Schur and Reorder": func(ctx context.Context, a matrix.Dense, rng *rand.Rand) (float64, error) {
		f, err := qr.Schur(ctx, a, qr.Options{Workers: 1})
		if err != nil {
			return 0, err
		}
		selected := make([]bool, a.Rows)
		for k := range selected {
			selected[k] = rng.IntN(3) == 0
		}
		g, err := qr.Reorder(ctx, f, selected, qr.Options{Workers: 1})
		if err != nil {
			return formError(a, f), mayDecline(err, matrix.ErrIllConditioned)
		}
		return max(formError(a, f), formError(a, g)), nil
	},
	"eig.Decompose": func(ctx context.Context, a matrix.Dense, _ *rand.Rand) (float64, error) {
		d, err := eig.Decompose(ctx, a, eig.Options{Condition: true, Workers: 1})
		if err == nil {
			_, err = eig.Values(ctx, a, eig.Options{Workers: 1})
		}
		return vectorError(a, d), err
	},
	"eig.Spectrum": func(ctx context.Context, a matrix.Dense, rng *rand.Rand) (float64, error) {
		s, err := eig.NewSpectrum(ctx, a, eig.Options{Workers: 1})
		if err != nil {
			return 0, err
		}
		d, err := s.Vectors(ctx, rng.Perm(a.Rows)[:min(a.Rows, 4)], eig.Options{Left: true, Right: true, Workers: 1})
		if err != nil {
			return 0, err
		}
		return vectorError(a, d), nil
	},
	"svd.Decompose": func(ctx context.Context, a matrix.Dense, rng *rand.Rand) (float64, error) {
		a = someBlock(a, rng)
		d, err := svd.Decompose(ctx, a, svd.Options{Workers: 1})
		return tripletError(a, d), err
	},
	"eig.Leading": func(ctx context.Context, a matrix.Dense, rng *rand.Rand) (float64, error) {
		k, opts := smallBasis(a, rng)
		d, err := eig.Leading(ctx, a, k, eig.Options{Right: true, Krylov: opts, Workers: 1})
		if err != nil {
			return 0, mayDecline(err, matrix.ErrNoConvergence)
		}
		return testmat.ScaleOf(a).Eigenpairs(d.Values, d.RightVectors(), false), nil
	},
	"svd.Truncated": func(ctx context.Context, a matrix.Dense, rng *rand.Rand) (float64, error) {
		a = someBlock(a, rng)
		k, opts := smallBasis(a, rng)
		d, err := svd.Truncated(ctx, a, k, svd.Options{Krylov: opts, Workers: 1})
		if err != nil {
			return 0, mayDecline(err, matrix.ErrNoConvergence)
		}
		return tripletError(a, d), nil
	},
	// These matrices are not from the model, so all that is asked is finite intervals or a reason.
	"infer.Fit": func(ctx context.Context, a matrix.Dense, rng *rand.Rand) (float64, error) {
		opts := infer.Options{Rank: rng.IntN(min(a.Rows, 3) + 1), Method: infer.Method(rng.IntN(2)), Workers: 1}
		m, err := infer.Fit(ctx, a, opts)
		if err != nil {
			return 0, mayDecline(err, matrix.ErrNoConvergence, matrix.ErrOverflow)
		}
		for l := range m.Rank() {
			entries, err := m.Entries(l)
			for _, e := range entries {
				if e.HasInterval() && !(e.High-e.Low < math.Inf(1)) {
					err = fmt.Errorf("%+v gives %+v", opts, e)
				}
			}
			if err != nil {
				return 0, err
			}
		}
		return 0, nil
	},
}

type record struct {
	runs, declined int
	worst          float64
}

func attempt(ctx context.Context, run trial, seed int) (units float64, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	defer func() {
		if r := recover(); r != nil {
			stack := make([]byte, 2000)
			err = fmt.Errorf("panic: %v\n%s", r, stack[:runtime.Stack(stack, false)])
		}
	}()
	_, a, rng := subject(seed)
	return run(ctx, a, rng)
}

func TestCampaign(t *testing.T) {
	records, seeds := map[string]record{}, make(chan int)
	var lock sync.Mutex
	var running sync.WaitGroup
	try := func(ctx context.Context, name, thresholds string, seed int) {
		units, err := attempt(ctx, trials[name], seed)
		lock.Lock()
		defer lock.Unlock()
		r := records[name]
		if r.runs, r.worst = r.runs+1, max(r.worst, units); err == errDeclined {
			r.declined, err = r.declined+1, nil
		}
		if records[name] = r; err != nil || !(units < testmat.Bound) {
			family, a, _ := subject(seed)
			t.Errorf("%s, matrix %d (%s, n = %d), %s thresholds: %.3g·n·ε, error %v", name, seed, family, a.Rows, thresholds, units, err)
		}
	}
	for range runtime.GOMAXPROCS(0) {
		running.Add(1)
		go func() {
			defer running.Done()
			for seed := range seeds {
				for name := range trials {
					try(context.Background(), name, "default", seed)
					try(work.Lowered(context.Background()), name, "lowered", seed)
				}
			}
		}()
	}
	count := testmat.Trials(*matrices)
	for seed := range count {
		seeds <- *first + seed
	}
	close(seeds)
	running.Wait()
	for name, r := range records {
		require.Equal(t, 2*count, r.runs)
		t.Logf("%-21s %d runs, %d declined, worst %.2f·n·ε", name, r.runs, r.declined, r.worst)
	}
}
