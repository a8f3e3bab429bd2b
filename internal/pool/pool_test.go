package pool

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestEveryTaskRunsOnce(t *testing.T) {
	for _, size := range []int{1, 2, 3, 64} {
		var team Team
		team.Resize(size)
		for n := range 200 {
			runs, busy := make([]int, n), make([]atomic.Int32, size)
			var faults atomic.Int32
			team.Run(n, func(member, i int) {
				if busy[member].Add(1) != 1 || i == 0 && member != 0 {
					faults.Add(1)
				}
				runs[i]++
				busy[member].Add(-1)
			})
			require.Zero(t, faults.Load())
			for i := range runs {
				require.Equal(t, 1, runs[i])
			}
			if n%50 == 0 {
				team.Stop()
			}
		}
		team.Stop()
	}
}

func TestSleepingWorkersWake(t *testing.T) {
	var team Team
	team.Resize(2)
	defer team.Stop()
	team.Start()
	require.Eventually(t, func() bool { return team.sleepers.Load() == 1 }, time.Minute, time.Millisecond)

	// The two tasks can finish only if they run at the same time.
	meeting, members := make(chan struct{}), make([]int, 2)
	team.Run(2, func(member, i int) {
		if members[i] = member; i == 0 {
			<-meeting
		} else {
			meeting <- struct{}{}
		}
	})
	require.Equal(t, []int{0, 1}, members)
}
