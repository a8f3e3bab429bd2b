package krylov

import (
	"cmp"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Solver is an iteration that pauses for each product.
type Solver interface {
	// Next returns the product that it needs, and whether that is with Aᵀ. The
	// request is empty once it has finished. It may keep scratch memory.
	Next(job *work.Job) (r Request, transposed bool)
	// Absorb goes on, now that the request has been served. It may run within a task.
	Absorb(job *work.Job) error
}

// shortVectors is the length below which a solver's own work is too little to share out.
const shortVectors = 1 << 13

// Run takes the solvers to their ends, with one pass over A for each step of them all.
func Run(job *work.Job, a Operator, solvers ...Solver) error {
	var waiting []Solver
	var requests [2][]Request // with A and with Aᵀ
	errs := make([]error, len(solvers))
	absorb := func(job *work.Job, i int) { errs[i] = waiting[i].Absorb(job) }
	for passes := 0; ; passes++ {
		waiting, requests[0], requests[1] = waiting[:0], requests[0][:0], requests[1][:0]
		for _, s := range solvers {
			if r, transposed := s.Next(job); r.In.Rows > 0 && transposed {
				waiting, requests[1] = append(waiting, s), append(requests[1], r)
			} else if r.In.Rows > 0 {
				waiting, requests[0] = append(waiting, s), append(requests[0], r)
			}
		}
		if len(waiting) == 0 {
			return job.Err()
		}
		job.Report("Krylov passes", passes, 0)
		serve(job, a, requests)
		if rows, cols := a.Dims(); max(rows, cols) < shortVectors && job.Shares(float64(rows)*float64(a.RowCost())*4) {
			job.InOrderIfObserved(len(waiting), absorb)
		} else {
			for i := 0; i < len(waiting) && job.Err() == nil; i++ {
				absorb(job, i)
			}
		}
		if err := cmp.Or(job.Err(), cmp.Or(errs...)); err != nil {
			return err
		}
	}
}

func serve(job *work.Job, a Operator, requests [2][]Request) {
	if a.RowCost() < wideRowCost { // then wider blocks save less than it costs to gather them
		for i := range max(len(requests[0]), len(requests[1])) {
			a.Multiply(job, nth(requests[0], i), nth(requests[1], i))
		}
		return
	}
	defer job.Release(job.Mark())
	merged := [2]Request{merge(job, requests[0]), merge(job, requests[1])}
	a.Multiply(job, merged[0], merged[1])
	for side, all := range merged {
		if row := 0; len(requests[side]) > 1 {
			for _, r := range requests[side] {
				r.Out.Copy(dense.Rows(all.Out, row, row+r.Out.Rows))
				row += r.Out.Rows
			}
		}
	}
}

func nth(requests []Request, i int) Request {
	if i < len(requests) {
		return requests[i]
	}
	return Request{}
}

func merge(job *work.Job, requests []Request) Request {
	if len(requests) < 2 {
		return nth(requests, 0)
	}
	ins := make([]matrix.Dense, len(requests))
	for i, r := range requests {
		ins[i] = r.In
	}
	in := dense.Stack(job, ins...)
	return Request{in, job.BufferMatrix(in.Rows, requests[0].Out.Cols)}
}
