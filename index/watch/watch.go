// Package watch reports which paths under a set of folders may have changed.
//
// Its reports are hints. Whenever it may have missed something it says so, and
// the caller sweeps the whole tree instead.
package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// A marker's event normally takes microseconds. Past this, we sweep instead.
	markerTimeout = 2 * time.Second
	// Past this many changed paths a sweep is as quick, and needs no memory.
	maxChanged = 50_000
)

// A Watcher is used by one goroutine. It reads events on another of its own.
type Watcher struct {
	notify  *fsnotify.Watcher // nil if it could not start
	markers string
	serial  int
	fault   error
	inodes  map[string]Inode
	paths   map[Inode]string

	wake    chan struct{}
	arrived chan string // the names of markers whose events were read; "" after an overflow
	stopped chan struct{}

	mu      sync.Mutex // guards the fields below
	changed map[string]struct{}
	missed  bool
}

// An Inode identifies a folder wherever it is moved.
type Inode struct{ Device, Number uint64 }

// New starts a watcher that keeps its markers in a folder outside the watched tree.
// If the system refuses, it still works, by always asking for a sweep.
func New(markers string) *Watcher {
	w := &Watcher{
		markers: markers,
		inodes:  map[string]Inode{},
		paths:   map[Inode]string{},
		wake:    make(chan struct{}, 1),
		arrived: make(chan string, 1),
		stopped: make(chan struct{}),
		changed: map[string]struct{}{},
	}
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		w.fault = explain(err)
		return w
	}
	w.notify = notify
	go w.read()
	if err := errors.Join(os.RemoveAll(markers), os.MkdirAll(markers, 0o700), notify.Add(markers)); err != nil {
		w.fault = explain(err)
	}
	return w
}

// Close stops the watcher.
func (w *Watcher) Close() {
	if w.notify != nil {
		_ = w.notify.Close()
		<-w.stopped
	}
}

// Add watches one folder. Call it before reading the folder, or files made in between are missed.
func (w *Watcher) Add(dir string, inode Inode) {
	if w.notify == nil {
		return
	}
	// After a rename, fsnotify would go on reporting the folder's old path.
	if old, ok := w.paths[inode]; ok && old != dir {
		w.Remove(old)
	}
	if w.inodes[dir] != inode {
		w.Remove(dir)
	}
	switch err := w.notify.Add(dir); {
	case err == nil:
		w.inodes[dir], w.paths[inode] = inode, dir
	case !errors.Is(err, os.ErrNotExist) && !errors.Is(err, os.ErrPermission) && !errors.Is(err, syscall.ENOTDIR):
		w.fault = explain(err)
	}
}

// Remove stops watching one folder.
func (w *Watcher) Remove(dir string) {
	if inode, ok := w.inodes[dir]; ok {
		_ = w.notify.Remove(dir) // fails if the folder is gone, which ended the watch already
		delete(w.inodes, dir)
		delete(w.paths, inode)
	}
}

// Count returns the number of watched folders.
func (w *Watcher) Count() int { return len(w.inodes) }

// Fault says why some changes go unreported, or is nil.
func (w *Watcher) Fault() error { return w.fault }

// Wake receives when there is something to Take.
func (w *Watcher) Wake() <-chan struct{} { return w.wake }

// Take returns the paths reported since the last call, and whether others may have been missed.
func (w *Watcher) Take() (changed map[string]struct{}, missed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.changed) > 0 {
		changed, w.changed = w.changed, map[string]struct{}{}
	}
	missed, w.missed = w.missed, false
	return changed, missed
}

// Barrier makes the next Take account for every write that finished before the call.
func (w *Watcher) Barrier() {
	// Only inotify delivers the events of different folders in order.
	if w.fault != nil || runtime.GOOS != "linux" || !w.passMarker() {
		w.mu.Lock()
		w.missed = true
		w.mu.Unlock()
	}
}

func (w *Watcher) passMarker() bool {
	last := w.marker()
	w.serial++
	marker := w.marker()
	if syscall.Rename(last, marker) != nil && os.Symlink(".", marker) != nil { // renaming is quicker than making one
		return false
	}
	timeout := time.NewTimer(markerTimeout)
	defer timeout.Stop()
	for {
		select {
		case name := <-w.arrived:
			if name == marker || name == "" {
				return name == marker
			}
		case <-timeout.C:
			return false
		}
	}
}

func (w *Watcher) marker() string { return filepath.Join(w.markers, strconv.Itoa(w.serial)) }

func (w *Watcher) read() {
	defer close(w.stopped)
	for {
		select {
		case event, ok := <-w.notify.Events:
			switch {
			case !ok:
				return
			case filepath.Dir(event.Name) != w.markers:
				w.record(event.Name)
			case event.Has(fsnotify.Create):
				w.announce(event.Name)
			}
		case _, ok := <-w.notify.Errors:
			if !ok {
				return
			}
			w.record("")
			w.announce("")
		}
	}
}

// record notes a changed path; "" means that events were lost.
func (w *Watcher) record(path string) {
	w.mu.Lock()
	if path == "" || len(w.changed) >= maxChanged {
		w.missed = true
	} else {
		w.changed[path] = struct{}{}
	}
	w.mu.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// announce replaces whatever an abandoned barrier left unread.
func (w *Watcher) announce(marker string) {
	select {
	case <-w.arrived:
	default:
	}
	w.arrived <- marker
}

func explain(err error) error {
	const effect = "each query checks every file, which is slower"
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("the system's limit on watched folders is reached, so %s; raise fs.inotify.max_user_watches with sysctl, then run `jarvis stop`", effect)
	case errors.Is(err, syscall.EMFILE):
		return fmt.Errorf("the system's limit on watchers or open files is reached, so %s; raise fs.inotify.max_user_instances or `ulimit -n`, then run `jarvis stop`", effect)
	}
	return fmt.Errorf("files cannot be watched (%w), so %s; mend the cause, then run `jarvis stop`", err, effect)
}
