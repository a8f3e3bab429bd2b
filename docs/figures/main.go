// Command figures draws the manual's convergence figures, from what the solvers
// tell an observer. Run it at the top of the module:
//
//	go run ./docs/figures
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"

	"github.com/eigenci/eigenci/eig"
	"github.com/eigenci/eigenci/hessenberg"
	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/infer/simulate"
	"github.com/eigenci/eigenci/internal/report"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
	"github.com/eigenci/eigenci/svd"
)

var ctx = context.Background()

type observer = func(matrix.Iteration)

func must[T any](result T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return result
}

func gaussian(n int) matrix.Dense { return testmat.Gaussian(rand.New(rand.NewPCG(1, 1)), n, n) }

// trace runs a solver, and returns the logarithms of its residuals.
func trace(name string, run func(observer)) report.Curve {
	curve := report.Curve{Name: name}
	run(func(it matrix.Iteration) {
		curve.X, curve.Y = append(curve.X, float64(it.Step)), append(curve.Y, math.Log10(max(it.Residual, 1e-17)))
	})
	return curve
}

func hessenbergCurves() []report.Curve {
	return []report.Curve{trace("Gaussian, n = 40", func(o observer) { must(hessenberg.Reduce(ctx, gaussian(40), hessenberg.Options{Observe: o})) })}
}

func qrCurves() []report.Curve {
	h := must(hessenberg.Reduce(ctx, gaussian(12), hessenberg.Options{}))
	return []report.Curve{trace("Gaussian, n = 12", func(o observer) { must(qr.FromHessenberg(ctx, h.H(), h.Q(), qr.Options{Observe: o})) })}
}

func inverseIterationCurves() (curves []report.Curve) {
	spectrum := must(eig.NewSpectrum(ctx, gaussian(200), eig.Options{}))
	for _, j := range []int{0, 100, 199} {
		curves = append(curves, trace(fmt.Sprint("value ", j), func(o observer) {
			must(spectrum.Vectors(ctx, []int{j}, eig.Options{Right: true, Observe: o}))
		}))
	}
	return curves
}

func jacobiCurves() []report.Curve {
	cold := work.WithTuning(ctx, func(t *work.Tuning) { t.WarmStartOrder = 1000 })
	run := func(ctx context.Context) func(observer) {
		return func(o observer) {
			must(svd.Decompose(ctx, gaussian(100), svd.Options{Observe: func(it matrix.Iteration) { it.Step++; o(it) }}))
		}
	}
	return []report.Curve{trace("plain, n = 100", run(cold)), trace("warm start", run(ctx))}
}

func krylovCurves() (curves []report.Curve) {
	for _, gap := range []float64{4, 2, 1.3} {
		curves = append(curves, trace(fmt.Sprintf("gap %v : 1", gap), func(o observer) {
			must(eig.Leading(ctx, testmat.Spiked(500, gap), 1, eig.Options{Observe: o}))
		}))
	}
	return curves
}

// fitCurves tells the two eigenproblems apart by the count of products, which starts again.
func fitCurves() []report.Curve {
	a := must(simulate.NewPopulation(ctx, must(simulate.Find("weak")).Setting, 1)).Draw(0)
	all := trace("", func(o observer) { must(infer.Fit(ctx, a, infer.Options{Rank: 2, Observe: o})) })
	curves := []report.Curve{{Name: "step 1: M"}, {Name: "step 2: without the echo"}}
	for i, k := 0, 0; i < len(all.X); i++ {
		if i > 0 && all.X[i] < all.X[i-1] {
			if k++; k == len(curves) {
				break
			}
		}
		curves[k].X, curves[k].Y = append(curves[k].X, all.X[i]), append(curves[k].Y, all.Y[i])
	}
	return curves
}

func main() {
	for _, f := range []struct {
		page, x, y string
		curves     []report.Curve
	}{
		{"hessenberg", "columns reduced", "norm below the subdiagonal", hessenbergCurves()},
		{"qr", "sweeps", "last subdiagonal entry", qrCurves()},
		{"eigenvectors", "solves", "residual", inverseIterationCurves()},
		{"svd", "sweep", "cosines removed", jacobiCurves()},
		{"krylov", "products", "residual", krylovCurves()},
		{"inference", "products", "residual", fitCurves()},
	} {
		chart := report.Curves(f.y+" by "+f.x, f.x, "log₁₀ "+f.y, f.curves)
		must(0, os.WriteFile("docs/img/"+f.page+".svg", []byte(chart.Standalone()), 0o644))
	}
}
