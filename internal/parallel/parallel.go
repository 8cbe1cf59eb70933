// Package parallel spreads work that waits on other programs over the processors.
package parallel

import (
	"runtime"
	"sync"
)

// Map returns the result of work for each item, in their order.
func Map[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	slots := make(chan struct{}, runtime.NumCPU())
	var running sync.WaitGroup
	for i, item := range items {
		slots <- struct{}{}
		running.Go(func() {
			results[i] = work(item)
			<-slots
		})
	}
	running.Wait()
	return results
}
