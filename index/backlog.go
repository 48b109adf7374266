package index

import (
	"context"
	"runtime"
	"sync"
)

var workers = runtime.GOMAXPROCS(0)

// The backlog holds the files that nobody has learnt yet. Working through it
// only makes queries quicker: a query learns what it needs by itself.
type backlog struct {
	wake chan struct{}

	mu      sync.Mutex
	waiting map[string]*file // only the newest version of a path is worth learning
	order   []string
}

func newBacklog() *backlog {
	return &backlog{wake: make(chan struct{}, workers), waiting: map[string]*file{}}
}

func (b *backlog) add(files []*file) {
	b.mu.Lock()
	for _, f := range files {
		if b.waiting[f.path] == nil {
			b.order = append(b.order, f.path)
		}
		b.waiting[f.path] = f
	}
	b.mu.Unlock()
	for range min(len(files), workers) {
		select {
		case b.wake <- struct{}{}:
		default:
		}
	}
}

func (b *backlog) next() *file {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.order) == 0 {
		b.order = nil
		return nil
	}
	f := b.waiting[b.order[0]]
	delete(b.waiting, f.path)
	b.order = b.order[1:]
	return f
}

func (b *backlog) work(ctx context.Context, learn func(*file) *facts) {
	for ctx.Err() == nil {
		if f := b.next(); f != nil {
			learn(f)
			continue
		}
		select {
		case <-b.wake:
		case <-ctx.Done():
		}
	}
}
