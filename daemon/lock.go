package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"jarvis/daemon/internal/dial"
)

// A daemon that is exiting has closed its socket but still holds the lock.
const (
	lockPatience = 10 * time.Second
	lockRetry    = 10 * time.Millisecond
)

// ErrRunning is returned when the workspace has a daemon already.
var ErrRunning = errors.New("a daemon is already running for this workspace; `jarvis stop` ends it")

func (d *daemon) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(d.place.State, 0o700); err != nil {
		return nil, fmt.Errorf("%w; set XDG_STATE_HOME to a folder that you can write to", err)
	}
	lock := flock.New(d.place.Lock())
	for deadline := time.Now().Add(lockPatience); ctx.Err() == nil; time.Sleep(lockRetry) {
		if held, err := lock.TryLock(); held || err != nil {
			return func() { _ = lock.Close() }, err
		}
		if conn, err := dial.Existing(ctx, d.place); err == nil {
			return nil, errors.Join(ErrRunning, conn.Close())
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("a process holds %s but does not answer; end the process that %s names", d.place.Lock(), d.place.Log())
		}
	}
	return nil, ctx.Err()
}
