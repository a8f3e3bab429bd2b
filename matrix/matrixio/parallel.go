package matrixio

import (
	"sync"
	"sync/atomic"
)

// inBatches cuts the items below n into batches of the given size, runs job on
// each, and returns the error of the first that fails. Jobs start in order, so
// the error is the same at any worker count.
func inBatches(n, size, workers int, job func(lo, hi int) error) error {
	jobs := (n + size - 1) / size
	errs := make([]error, jobs)
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(jobs, workers) {
		running.Add(1)
		go func() {
			defer running.Done()
			for k := next.Add(1) - 1; k < int64(jobs); k = next.Add(1) - 1 {
				if errs[k] = job(int(k)*size, min(int(k+1)*size, n)); errs[k] != nil {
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
