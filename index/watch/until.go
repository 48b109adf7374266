package watch

import (
	"context"

	"github.com/fsnotify/fsnotify"
)

// Until returns when done says so, or ctx ends. It asks again after each change to one of a few files or folders.
func Until(ctx context.Context, done func() bool, paths ...string) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close() //nolint:errcheck // nothing was written
	for _, path := range paths {
		if path != "" {
			_ = watcher.Add(path) // it may have gone already, which done sees
		}
	}
	for ctx.Err() == nil && !done() {
		select {
		case <-watcher.Events:
		case <-watcher.Errors:
		case <-ctx.Done():
		}
	}
	return nil
}
