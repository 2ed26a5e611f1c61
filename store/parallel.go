package store

import (
	"runtime"
	"sync"
)

// inParallel calls fn for each index below n, on every core when n is large.
func inParallel(n int, fn func(i int)) {
	inRanges(n, func(from, to int) {
		for i := from; i < to; i++ {
			fn(i)
		}
	})
}

// inRanges is inParallel with one call for each core's share.
func inRanges(n int, fn func(from, to int)) {
	workers := min(runtime.GOMAXPROCS(0), n/64+1)
	var group sync.WaitGroup
	for w := 1; w < workers; w++ {
		group.Go(func() { fn(w*n/workers, (w+1)*n/workers) })
	}
	fn(0, n/workers)
	group.Wait()
}
