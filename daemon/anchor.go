package daemon

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"jarvis/index/watch"
)

// An anchor is a file or folder without which the daemon cannot go on.
// It is held open, or another that took its name could also take its inode.
type anchor struct{ *os.File }

func (d *daemon) anchor(paths ...string) error {
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		d.anchors = append(d.anchors, anchor{file})
	}
	return nil
}

func (d *daemon) releaseAnchors() {
	for _, a := range d.anchors {
		_ = a.Close() // it was only read
	}
}

func (a anchor) holds() bool {
	held, _ := a.Stat()
	named, _ := os.Stat(a.Name())
	return os.SameFile(held, named) // false if either failed
}

// stopIfAdrift reports whether it did. The next client starts a daemon on what is there then.
func (d *daemon) stopIfAdrift() bool {
	for _, a := range d.anchors {
		if !a.holds() {
			d.stop(fmt.Errorf("%s was deleted or moved", a.Name()))
			return true
		}
	}
	return false
}

// awaitLoss returns when the socket or an anchor has gone, or ctx ends. It watches, since an idle daemon never wakes.
func (d *daemon) awaitLoss(ctx context.Context, socket string) {
	lost := func() bool {
		_, err := os.Stat(socket)
		return d.stopIfAdrift() || err != nil
	}
	// A folder that is held open gives no event of its own removal, so its parent is watched.
	if err := watch.Until(ctx, lost, socket, d.place.Lock(), d.store.Path(), filepath.Dir(d.Root)); err != nil {
		d.logger.Warn("cannot watch the socket and the workspace's folder", "error", err)
		<-ctx.Done()
	}
}
