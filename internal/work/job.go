// Package work gives one call of a solver its context, workers, memory and
// thresholds, as a single [Job] that is passed down through every step.
package work

import (
	"context"
	"fmt"
	"sync"

	"github.com/eigenci/eigenci/internal/pool"
	"github.com/eigenci/eigenci/matrix"
)

// MaxWorkers is the largest number of workers that a call may ask for.
const MaxWorkers = 1024

// A Workspace is memory that calls can use again and again. The zero value is
// ready. It serves one call at a time, and the results of a call live in it,
// so they are valid only until its next use.
type Workspace struct{ job Job }

// Settings are the options that all solvers share.
type Settings struct {
	Workers   int
	Workspace *Workspace
	Progress  func(matrix.Progress)
	Observe   func(matrix.Iteration)
}

// A Job is the state of one call, as one goroutine sees it.
type Job struct {
	Tuning
	ctx      context.Context
	progress func(matrix.Progress)
	observe  func(matrix.Iteration)
	// Nested counts the solvers that the present one is a step of. Only the outermost reports.
	Nested int

	scratch  arena
	results  arena
	borrowed bool // from the spares, so results must not live in it

	team    pool.Team
	crew    []*Job // the workers' own jobs
	sharing bool   // within a task, where further work stays on this goroutine
}

// spares saves small calls the cost of new scratch memory. Nothing in it can
// affect a result.
var spares = sync.Pool{New: func() any { return &Job{borrowed: true} }}

// Begin starts a job. The caller must [Job.End] it.
func Begin(ctx context.Context, s Settings) (*Job, error) {
	if s.Workers < 0 || s.Workers > MaxWorkers {
		return nil, fmt.Errorf("%w: %d workers; ask for 1 to %d, or 0 for one per processor", matrix.ErrRange, s.Workers, MaxWorkers)
	}
	if ctx == nil {
		ctx = context.Background()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var j *Job
	if s.Workspace != nil {
		j = &s.Workspace.job
	} else {
		j = spares.Get().(*Job)
	}
	j.Tuning, j.ctx, j.progress = tuningOf(ctx), ctx, s.Progress
	j.observe, j.Nested, j.scratch.top, j.results.top, j.sharing = s.Observe, 0, Mark{}, Mark{}, false
	j.team.Resize(s.Workers)
	return j, nil
}

// End stops the workers and gives up the scratch memory.
func (j *Job) End() {
	j.team.Stop()
	j.ctx, j.progress, j.observe = nil, nil, nil
	if j.borrowed {
		j.scratch.shed()
		for _, member := range j.crew {
			member.scratch.shed()
		}
		spares.Put(j)
	}
}

// Err returns the context's error once it is cancelled. From then on
// [Job.Parallel] skips its tasks, so every result is void: a solver checks Err
// in each loop that depends on the data, and once more before it returns.
func (j *Job) Err() error { return j.ctx.Err() }

// Context returns the context of the call.
func (j *Job) Context() context.Context { return j.ctx }

// Report passes progress on to the caller. Within a task it does nothing.
func (j *Job) Report(stage string, done, total int) {
	if j.progress != nil && !j.sharing && j.Nested == 0 {
		j.progress(matrix.Progress{Stage: stage, Done: done, Total: total})
	}
}

// Observed reports whether anyone would see a call of [Job.Observe].
func (j *Job) Observed() bool { return j.observe != nil && !j.sharing && j.Nested == 0 }

// Observe passes one step of an iteration on to the caller.
func (j *Job) Observe(stage string, step, left int, residual float64) {
	if j.Observed() {
		j.observe(matrix.Iteration{Stage: stage, Step: step, Left: left, Residual: residual})
	}
}

// Workers returns the number of goroutines that [Job.Parallel] can use.
func (j *Job) Workers() int {
	if j.sharing {
		return 1
	}
	return j.team.Size()
}

// Parallel runs task for each i below n, and waits. Each task gets the job of
// the goroutine that runs it, and the scratch memory that it takes is released
// when it returns. Task 0 starts first, on the caller.
func (j *Job) Parallel(n int, task func(j *Job, i int)) {
	if j.Workers() == 1 || n == 1 {
		for i := range n {
			j.run(task, i)
		}
		return
	}
	for len(j.crew) < j.team.Size()-1 {
		j.crew = append(j.crew, &Job{sharing: true})
	}
	j.sharing = true
	j.team.Run(n, func(member, i int) {
		own := j
		if member > 0 {
			own = j.crew[member-1]
			own.Tuning, own.ctx = j.Tuning, j.ctx
		}
		own.run(task, i)
	})
	j.sharing = false
}

// InOrderIfObserved is [Job.Parallel] for tasks that an observer should see.
func (j *Job) InOrderIfObserved(n int, task func(j *Job, i int)) {
	if !j.Observed() {
		j.Parallel(n, task)
		return
	}
	for i := range n {
		j.run(task, i)
	}
}

func (j *Job) run(task func(*Job, int), i int) {
	if j.Err() == nil {
		mark := j.Mark()
		task(j, i)
		j.Release(mark)
	}
}

// Ranges cuts 0 to n into pieces of the given size and runs task on each, as
// [Job.Parallel] does.
func (j *Job) Ranges(n, size int, task func(j *Job, lo, hi int)) {
	j.Parallel((n+size-1)/size, func(j *Job, i int) { task(j, i*size, min(n, (i+1)*size)) })
}

// Shares reports whether a step of so many multiply-adds is worth sharing out.
func (j *Job) Shares(multiplyAdds float64) bool {
	return multiplyAdds >= j.ParallelWork && j.Workers() > 1
}
