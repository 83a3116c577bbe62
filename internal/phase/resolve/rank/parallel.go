package rank

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel does jobs 0 to n-1. Each goroutine calls start once, for a worker with a state of its own.
func inParallel(n int, start func() func(job int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			work := start()
			for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
				work(job)
			}
		})
	}
	group.Wait()
}
