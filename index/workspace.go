// Package index is the world model: a live picture of a workspace's files,
// unsaved buffers included, and of the code in them.
//
// One goroutine applies changes and publishes immutable snapshots. Sync passes
// a barrier first, so a snapshot shows every write that finished before it was
// asked for. The package knows nothing of models or editors.
package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"jarvis/index/internal/ignore"
	"jarvis/index/lineage"
	"jarvis/index/syntax"
	"jarvis/index/watch"
)

// Limits bound the work that a workspace can cause.
type Limits struct {
	Files         int // in the workspace
	ParsedBytes   int // in a file that is parsed
	SearchedBytes int // in a file that is searched
}

// DefaultLimits suit a large repository.
var DefaultLimits = Limits{Files: 500_000, ParsedBytes: 2 << 20, SearchedBytes: 16 << 20}

// Options configure a Workspace.
type Options struct {
	StateDir string // a private folder outside the workspace
	// CacheFile, if set, makes a restart quick. One written under another CacheVersion is not used.
	CacheFile, CacheVersion string
	Limits                  Limits
	// Lazy leaves every file unread until a query needs it.
	Lazy bool
	// Rested, if set, is called after each large piece of background work. The index has much garbage then.
	Rested func()
}

// A burst of events is applied as one change. Later events do not extend the wait.
const settleTime = 20 * time.Millisecond

// ErrClosed is returned after Close.
var ErrClosed = errors.New("the workspace is closed")

// A Workspace follows one root folder.
type Workspace struct {
	root      string
	limits    Limits
	lazy      bool
	rested    func()
	buffers   buffers
	backlog   *backlog
	cache     cache
	catalog   atomic.Pointer[catalog]
	published atomic.Pointer[Snapshot]
	syncs     chan chan<- *Snapshot
	closed    <-chan struct{}
	close     context.CancelFunc
	running   sync.WaitGroup

	// Only the writer goroutine uses these.
	watcher *watch.Watcher
	outer   ignore.Outer
	rules   *ignore.Rules
	latest  *Snapshot

	overfullUntil time.Time // when a workspace with too many files is worth counting again
}

// Open starts following root, which must be a real, absolute path. It returns at once.
func Open(root string, options Options) (*Workspace, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the workspace %s is not a folder", root)
	}
	ctx, cancel := context.WithCancel(context.Background())
	w := &Workspace{
		root:    root,
		limits:  options.Limits,
		lazy:    options.Lazy,
		rested:  options.Rested,
		buffers: buffers{wake: make(chan struct{}, 1)},
		backlog: newBacklog(),
		cache:   cache{file: options.CacheFile, version: fmt.Sprint(options.CacheVersion, options.Limits)},
		syncs:   make(chan chan<- *Snapshot),
		closed:  ctx.Done(),
		close:   cancel,
		watcher: watch.New(options.StateDir + "/markers"),
	}
	w.running.Go(func() { w.write(ctx) })
	for range workers + 1 { // so that no core idles while one waits for the disk
		w.running.Go(func() { w.backlog.work(ctx, w.learn, w.rest) })
	}
	return w, nil
}

// Root returns the workspace's real path.
func (w *Workspace) Root() string { return w.root }

// Close stops all work on the workspace. Its snapshots stay readable.
func (w *Workspace) Close() {
	w.close()
	w.running.Wait()
	w.watcher.Close()
	w.backlog.close()
	w.cache.save(w.published.Load(), 1)
}

// rest runs when the backlog has emptied. Its work grows with the workspace, so it waits until a share of that has changed.
func (w *Workspace) rest() {
	snapshot, old := w.published.Load(), w.catalog.Load()
	changed := 0
	if old != nil {
		changed = len(old.unlearnt)
		snapshot.disk.eachChange(old.disk, func(*file) { changed++ })
	}
	var cataloguing sync.WaitGroup
	if old == nil || changed > max(snapshot.disk.count/100, 20) && snapshot.disk != old.disk {
		cataloguing.Go(func() { w.catalog.Store(newCatalog(snapshot.disk)) })
	}
	saved := w.cache.save(snapshot, max(snapshot.disk.count/20, 20))
	cataloguing.Wait()
	if saved || old == nil {
		if syntax.ReleaseMemory(); w.rested != nil {
			w.rested()
		}
	}
}

// Sync returns a snapshot that shows every write and buffer change made before the call.
func (w *Workspace) Sync(ctx context.Context) (*Snapshot, error) {
	reply := make(chan *Snapshot, 1)
	select {
	case w.syncs <- reply:
	case <-w.closed:
		return nil, ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case snapshot := <-reply:
		if snapshot.refusal != nil {
			return nil, snapshot.refusal
		}
		return snapshot, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// write is the one goroutine that changes the picture.
func (w *Workspace) write(ctx context.Context) {
	w.cache.startLoading()
	w.outer = ignore.FindOuter(ctx, w.root)
	w.latest = &Snapshot{workspace: w, superseded: make(chan struct{})}
	w.publish()
	var settled <-chan time.Time
	for {
		select {
		case reply := <-w.syncs:
			w.watcher.Barrier()
			w.publish()
			reply <- w.latest
		case <-w.watcher.Wake():
			if settled == nil {
				settled = time.After(settleTime)
			}
		case <-settled:
			settled = nil
			w.publish()
		case <-w.buffers.wake:
			w.publish()
		case <-ctx.Done():
			return
		}
	}
}

// publish applies what has been reported, and replaces the latest snapshot if anything differs.
func (w *Workspace) publish() {
	old := w.latest
	changed, missed := w.watcher.Take()
	previousRules := w.rules
	w.rules = w.outer.Rules(previousRules)

	scan := scanner{workspace: w, named: w.relative(changed)}
	disk := scan.tree(old.disk, missed || w.rules != previousRules)
	covers, coversChanged := w.buffers.covers(w, old.covers, scan.named, missed)
	if disk == old.disk && !coversChanged {
		return
	}
	w.cache.restore(scan.fresh)
	w.latest = &Snapshot{
		workspace:  w,
		disk:       disk,
		covers:     covers,
		refusal:    scan.refusal,
		watches:    w.watcher.Count(),
		watchFault: w.watcher.Fault(),
		superseded: make(chan struct{}),
	}
	w.published.Store(w.latest)
	if len(scan.fresh) > 0 && !w.lazy {
		w.backlog.add(scan.fresh)
	}
	close(old.superseded)
}

func (w *Workspace) relative(absolute map[string]struct{}) map[string]bool {
	paths := make(map[string]bool, len(absolute))
	for name := range absolute {
		if path, ok := lineage.Rel(name, w.root); ok {
			paths[path] = true
		}
	}
	return paths
}

// Limits returns those in effect.
func (w *Workspace) Limits() Limits { return w.limits }
