package matrixio

import (
	"sync"
	"sync/atomic"
)

// inParallel runs job(0), …, job(jobs-1) and returns the error of the first
// that fails. Jobs start in order, so the error is the same at any worker count.
func inParallel(jobs, workers int, job func(k int) error) error {
	errs := make([]error, jobs)
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(jobs, workers) {
		running.Add(1)
		go func() {
			defer running.Done()
			for k := next.Add(1) - 1; k < int64(jobs); k = next.Add(1) - 1 {
				if errs[k] = job(int(k)); errs[k] != nil {
					next.Store(int64(jobs))
				}
			}
		}()
	}
	running.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// chunkBytes is roughly the amount of text in one parallel job.
const chunkBytes = 1 << 18
