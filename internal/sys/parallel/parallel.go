// Package parallel spreads work that waits on other programs over the processors.
package parallel

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// Map returns the result of work for each item, in their order. A panic in work reaches the caller, where it can be recovered.
func Map[T, R any](items []T, work func(T) R) []R {
	results, panics := make([]R, len(items)), make([]string, len(items))
	slots := make(chan struct{}, runtime.NumCPU())
	var running sync.WaitGroup
	for i, item := range items {
		slots <- struct{}{}
		running.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					panics[i] = fmt.Sprintf("%v\n%s", r, debug.Stack())
				}
				<-slots
			}()
			results[i] = work(item)
		})
	}
	running.Wait()
	if first := cmp.Or(panics...); first != "" {
		panic(first)
	}
	return results
}

// Do runs some tasks side by side.
func Do(tasks ...func()) {
	Map(tasks, func(task func()) struct{} {
		task()
		return struct{}{}
	})
}
