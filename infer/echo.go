package infer

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/krylov"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// When Hᵢⱼ and Hⱼᵢ are correlated, noise that leaves a node comes back to it:
// H² has a mean D, which biases λ by about D/λ. So the calibrated method solves
//
//	(M − D/λ)·u = λu,
//
// which is the ordinary eigenproblem of this operator, for the vector (u, c·u/λ):
//
//	[ M    −D/c ]
//	[ c·I    0  ]
//
// With c near √|D| the two halves are balanced.
type echoless struct {
	*observed
	c        float64
	feedback []float64 // −D/c
}

func (f *fitter) withoutEcho(echo []float64) echoless {
	e := echoless{f.observed, math.Sqrt(kernel.Norm(echo) / math.Sqrt(float64(f.n))), make([]float64, f.n)}
	if e.c > 0 {
		kernel.Scale(e.feedback, -1/e.c, echo)
	}
	return e
}

// Dims implements [krylov.Operator].
func (e echoless) Dims() (rows, cols int) { return 2 * e.n, 2 * e.n }

// RowCost implements [krylov.Operator].
func (e echoless) RowCost() int { return e.observed.RowCost() / 2 }

// Multiply implements [krylov.Operator].
func (e echoless) Multiply(job *work.Job, direct, transposed krylov.Request) {
	n := e.n
	top := func(r krylov.Request) krylov.Request {
		return krylov.Request{In: dense.Cols(r.In, 0, n), Out: dense.Cols(r.Out, 0, n)}
	}
	e.observed.Multiply(job, top(direct), top(transposed))
	job.Ranges(n, 1<<13, func(_ *work.Job, lo, hi int) {
		halves := func(x []float64) (upper, lower []float64) { return x[lo:hi], x[n+lo : n+hi] }
		for v := range direct.In.Rows {
			x, y := halves(direct.In.Row(v))
			upper, lower := halves(direct.Out.Row(v))
			kernel.Multiply(lower, y, e.feedback[lo:hi])
			kernel.Axpy(upper, 1, lower)
			kernel.Scale(lower, e.c, x)
		}
		for v := range transposed.In.Rows {
			x, y := halves(transposed.In.Row(v))
			upper, lower := halves(transposed.Out.Row(v))
			kernel.Axpy(upper, e.c, y)
			kernel.Multiply(lower, x, e.feedback[lo:hi])
		}
	})
}

// guesses extends the vectors of an earlier solution, of either length, to
// guesses for this operator. If there are too many, each is the sum of several.
func (e echoless) guesses(job *work.Job, from eigenpairs, most int) (right, left matrix.Dense) {
	count, fed := min(from.rank(), most), job.Buffer(e.n)
	right, left = job.Matrix(count, 2*e.n), job.Matrix(count, 2*e.n)
	for k, value := range from.values {
		u, w := from.u.Row(k)[:e.n], from.w.Row(k)[:e.n]
		x, y := right.Row(k%count), left.Row(k%count)
		kernel.Axpy(x, 1, u)
		kernel.Axpy(y, 1, w)
		if value != 0 {
			kernel.Multiply(fed, w, e.feedback)
			kernel.Axpy(x[e.n:], e.c*real(1/value), u)
			kernel.Axpy(y[e.n:], real(1/value), fed)
		}
	}
	return right, left
}
