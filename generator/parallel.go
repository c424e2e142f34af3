package generator

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel works through items on every core, and returns the error of the earliest that failed.
func inParallel[T any](items []T, work func(int, T) error) error {
	errs := make([]error, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	// Long-lived workers, as growing a new goroutine's stack for each item costs more than small items do.
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				errs[i] = work(i, items[i])
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs...)
}

// mapParallel is inParallel for work that has a result, and keeps the order.
func mapParallel[In, Out any](items []In, work func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	return results, inParallel(items, func(i int, item In) (err error) {
		results[i], err = work(item)
		return err
	})
}
