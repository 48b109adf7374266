package index

import (
	"context"
	"slices"

	"jarvis/index/internal/spread"
)

// gather runs find on all cores, and returns its results in the order of the
// files' paths. Background indexing waits meanwhile.
func gather[T any](ctx context.Context, s *Snapshot, files []*file, find func(*file) []T) []T {
	defer s.workspace.backlog.hold()()
	slices.SortFunc(files, byPath)
	results := make([][]T, len(files))
	spread.Each(len(files), workers, func(i int) {
		if ctx.Err() == nil {
			results[i] = find(files[i])
		}
	})
	return slices.Concat(results...)
}
