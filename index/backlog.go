package index

import (
	"context"
	"runtime"
	"sync"
	"time"
)

var workers = runtime.GOMAXPROCS(0)

// The backlog holds the files that nobody has learnt yet. Working through it
// only makes queries quicker: a query learns what it needs by itself.
type backlog struct {
	mu       sync.Mutex
	ready    sync.Cond
	waiting  map[string]*file // only the newest version of a path is worth learning
	order    []string
	deferred map[string]*time.Timer
	busy     int // files being learnt
	holds    int // queries that are running
}

func newBacklog() *backlog {
	b := &backlog{waiting: map[string]*file{}, deferred: map[string]*time.Timer{}}
	b.ready.L = &b.mu
	return b
}

func (b *backlog) add(files []*file) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, f := range files {
		if timer := b.deferred[f.path]; timer != nil {
			timer.Stop()
			delete(b.deferred, f.path)
		}
		// One is queued even if all are known already, so that a restart ends in a call of emptied too.
		if _, complete := f.lesson(); complete && len(b.order) > 0 {
			continue
		}
		if f.restless && f.language == nil { // such as a log, which is not worth digesting until it is quiet
			b.deferLocked(f)
		} else {
			b.queue(f)
		}
	}
}

func (b *backlog) deferLocked(f *file) {
	var timer *time.Timer
	timer = time.AfterFunc(clockTick, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.deferred[f.path] == timer {
			delete(b.deferred, f.path)
			b.queue(f)
		}
	})
	b.deferred[f.path] = timer
}

func (b *backlog) queue(f *file) {
	if b.waiting[f.path] == nil {
		b.order = append(b.order, f.path)
	}
	b.waiting[f.path] = f
	b.ready.Signal()
}

// size returns the number of files that are waiting or being learnt.
func (b *backlog) size() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.order) + b.busy
}

// hold keeps the workers from starting on another file, until release is called.
func (b *backlog) hold() (release func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.holds++
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.holds--; b.holds == 0 && len(b.order) > 0 {
			b.ready.Broadcast()
		}
	}
}

// work learns files until ctx ends. Whoever finishes the last one calls emptied.
func (b *backlog) work(ctx context.Context, learn func(*file), emptied func()) {
	defer context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.ready.Broadcast()
	})()
	b.mu.Lock()
	defer b.mu.Unlock()
	for ctx.Err() == nil {
		if len(b.order) == 0 || b.holds > 0 {
			b.ready.Wait()
			continue
		}
		f := b.waiting[b.order[0]]
		delete(b.waiting, f.path)
		b.order = b.order[1:]
		b.busy++
		b.mu.Unlock()
		learn(f)
		b.mu.Lock()
		if len(b.order) == 0 && b.busy == 1 { // still busy, so that "ready" means that the cache is written too
			b.order, b.waiting = nil, map[string]*file{}
			b.mu.Unlock()
			emptied()
			b.mu.Lock()
		}
		b.busy--
	}
}

func (b *backlog) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, timer := range b.deferred {
		timer.Stop()
	}
}
