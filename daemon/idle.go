package daemon

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"jarvis/index/syntax"
)

func (d *daemon) visit() {
	select {
	case d.visited <- struct{}{}:
	default:
	}
}

// stopWhenIdle also gives memory back after each piece of work.
func (d *daemon) stopWhenIdle(ctx context.Context) {
	limit := cmp.Or(d.IdleExit, 30*time.Minute)
	const afterWork = 2 * time.Second
	var rested <-chan time.Time
	for {
		changed := d.agent.Changed()
		select {
		case <-rested: // a turn leaves much garbage, and nothing would collect it while the daemon idles
			if !d.agent.Busy() {
				syntax.ReleaseMemory()
				debug.FreeOSMemory()
			}
		case <-time.After(limit):
			if !d.agent.Busy() && len(d.agent.Editors()) == 0 {
				d.stop(fmt.Errorf("no turn and no editor for %s", limit))
			}
		case <-d.visited:
		case <-changed:
			rested = time.After(afterWork)
		case <-ctx.Done():
			return
		}
	}
}

// shrink gives memory back. From here on the heap is mostly the index, which has few pointers, so collecting often is cheap.
func shrink() {
	debug.SetGCPercent(40)
	debug.FreeOSMemory()
}
