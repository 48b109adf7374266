package index

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// gather runs find on all cores, and returns its results in the order of the
// files' paths. Background indexing waits meanwhile.
func gather[T any](ctx context.Context, s *Snapshot, files []*file, find func(*file) []T) []T {
	defer s.workspace.backlog.hold()()
	slices.SortFunc(files, byPath)
	results := make([][]T, len(files))
	var taken atomic.Int64
	var fault atomic.Value
	work := func() {
		defer func() {
			if p := recover(); p != nil {
				fault.Store(fmt.Sprintf("%v\n%s", p, debug.Stack()))
			}
		}()
		for i := taken.Add(1) - 1; i < int64(len(files)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
			results[i] = find(files[i])
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, len(files)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if p := fault.Load(); p != nil {
		panic(p) // in the caller's goroutine, where it costs one request and not the process
	}
	return slices.Concat(results...)
}
