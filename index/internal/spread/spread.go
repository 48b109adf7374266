// Package spread shares a query's work among the cores.
package spread

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do for every number below n, on up to so many goroutines, of which the caller's is one.
// A panic goes on in the caller's, where it costs one request and not the process.
func Each(n, goroutines int, do func(i int)) {
	var taken atomic.Int64
	var fault atomic.Value
	work := func() {
		defer func() {
			if p := recover(); p != nil {
				fault.Store(fmt.Sprintf("%v\n%s", p, debug.Stack()))
			}
		}()
		for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
			do(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(goroutines, n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if p := fault.Load(); p != nil {
		panic(p)
	}
}
