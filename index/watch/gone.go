package watch

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// UntilGone calls gone once a file, or its folder, has been removed or replaced. With no watch to spare, it notices only a file that is gone already.
func UntilGone(file string, gone func()) (stop func()) {
	var watching sync.WaitGroup
	stop = watching.Wait
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		_ = watcher.Add(filepath.Dir(file)) // a missing folder shows below
		stop = func() { _ = watcher.Close(); watching.Wait() }
		watching.Go(func() {
			for range watcher.Errors { //nolint:revive // unread, they would block the events
			}
		})
		watching.Go(func() {
			for e := range watcher.Events {
				if (e.Name == file || e.Name == filepath.Dir(file)) && e.Has(fsnotify.Remove|fsnotify.Rename) {
					gone()
				}
			}
		})
	}
	if _, err := os.Stat(file); err != nil {
		gone()
	}
	return stop
}
