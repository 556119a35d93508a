// Package parallel spreads independent jobs over the cores. It must not know what they are.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Do runs some jobs and waits for them.
func Do(jobs ...func()) { Each(len(jobs), func(i int) { jobs[i]() }) }

// Each runs job(0) to job(count-1) and waits for them. A panic in a job is raised
// again in the caller's goroutine, which alone has someone above it who can recover.
func Each(count int, job func(i int)) {
	var next atomic.Int64
	var panicked atomic.Value
	work := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			job(i)
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		workers.Go(func() {
			defer func() {
				if caught := recover(); caught != nil {
					panicked.Store(fmt.Sprintf("%v\n%s", caught, debug.Stack()))
				}
			}()
			work()
		})
	}
	work()
	workers.Wait()
	if panicked.Load() != nil {
		panic(panicked.Load())
	}
}
