// Package pool runs batches of tasks on a few goroutines.
//
// Waking a sleeping thread costs tens of microseconds, as much as the smallest
// jobs worth sharing. So between batches a worker polls for a while before it
// sleeps, and the caller takes tasks too: it never waits for a worker that has
// not begun.
package pool

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Team is the calling goroutine and its workers. The workers start with the
// first batch and end with [Team.Stop]. Only one goroutine may call its methods.
type Team struct {
	size     int
	current  atomic.Pointer[batch]
	sleepers atomic.Int32
	alarm    chan struct{} // nil until the workers start
	running  sync.WaitGroup
}

// A batch hands out its tasks from both ends: the caller's from the front and
// the workers' from the back. So two threads meet the same data batch after
// batch, and find it in their own caches.
type batch struct {
	task       func(member, i int) // nil tells the workers to stop
	ends       atomic.Uint64       // tasks front to back−1 are free; front is the low half
	unfinished atomic.Int32
}

const (
	pollsPerYield = 1 << 12
	pollingTime   = 500 * time.Microsecond
)

// Resize sets the number of members, the caller included. Zero asks for one
// per processor. The team must be stopped.
func (t *Team) Resize(members int) {
	if members == 0 {
		members = runtime.GOMAXPROCS(0)
	}
	t.size = members
}

// Size returns the number of members, the caller included.
func (t *Team) Size() int { return t.size }

// Run calls task(member, i) for each i below n and waits for them all. Member
// 0 is the caller, and always runs task 0.
func (t *Team) Run(n int, task func(member, i int)) {
	if t.size <= 1 || n <= 1 {
		for i := range n {
			task(0, i)
		}
		return
	}
	b := &batch{task: task}
	b.ends.Store(uint64(n)<<32 | 1)
	b.unfinished.Store(int32(n - 1))
	t.publish(b)
	t.Start()
	task(0, 0)
	b.work(0)
	for polls := 1; b.unfinished.Load() > 0; polls++ {
		if polls%pollsPerYield == 0 {
			runtime.Gosched()
		}
	}
}

// Start launches the workers, if they are not running.
func (t *Team) Start() {
	if t.alarm != nil || t.size <= 1 {
		return
	}
	t.alarm = make(chan struct{}, t.size)
	t.running.Add(t.size - 1)
	for member := 1; member < t.size; member++ {
		go t.serve(member)
	}
}

// Stop ends the workers and waits for them. The team can be used again.
func (t *Team) Stop() {
	if t.alarm == nil {
		return
	}
	t.publish(&batch{})
	t.running.Wait()
	t.alarm = nil
	t.current.Store(nil)
}

func (t *Team) publish(b *batch) {
	t.current.Store(b)
	for range t.sleepers.Load() {
		select {
		case t.alarm <- struct{}{}:
		default: // every sleeper has a signal waiting already
		}
	}
}

func (t *Team) serve(member int) {
	defer t.running.Done()
	for b := t.await(nil); b.task != nil; b = t.await(b) {
		b.work(member)
	}
}

// await returns the first batch that it sees after last.
func (t *Team) await(last *batch) *batch {
	for since := time.Now(); ; {
		for range pollsPerYield {
			if b := t.current.Load(); b != last {
				return b
			}
		}
		if time.Since(since) < pollingTime {
			runtime.Gosched()
			continue
		}
		// Counting itself before the last look means that publish cannot miss this worker.
		t.sleepers.Add(1)
		if t.current.Load() == last {
			<-t.alarm
		}
		t.sleepers.Add(-1)
		since = time.Now()
	}
}

func (b *batch) work(member int) {
	for {
		ends := b.ends.Load()
		front, back := uint32(ends), uint32(ends>>32)
		if front >= back {
			return
		}
		i, rest := front, ends+1
		if member > 0 {
			i, rest = back-1, ends-1<<32
		}
		if b.ends.CompareAndSwap(ends, rest) {
			b.task(member, int(i))
			b.unfinished.Add(-1)
		}
	}
}
