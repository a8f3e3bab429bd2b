package krylov

import (
	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// A Solver is an iteration that pauses for each product.
type Solver interface {
	// Next returns the product that it needs, and whether that is with Aᵀ. The
	// request is empty once it has finished.
	Next() (r Request, transposed bool)
	// Absorb goes on, now that the request has been served.
	Absorb(job *work.Job) error
}

// Run takes the solvers to their ends, with one pass over A for each step of them all.
func Run(job *work.Job, a Operator, solvers ...Solver) error {
	var waiting []Solver
	var requests [2][]Request // with A and with Aᵀ
	for passes := 0; ; passes++ {
		waiting, requests[0], requests[1] = waiting[:0], requests[0][:0], requests[1][:0]
		for _, s := range solvers {
			if r, transposed := s.Next(); r.In.Rows > 0 {
				side := 0
				if transposed {
					side = 1
				}
				waiting, requests[side] = append(waiting, s), append(requests[side], r)
			}
		}
		if len(waiting) == 0 {
			return job.Err()
		}
		job.Report("Krylov passes", passes, 0)
		serve(job, a, requests)
		for _, s := range waiting {
			if err := job.Err(); err != nil {
				return err
			}
			if err := s.Absorb(job); err != nil {
				return err
			}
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
