package agent

import (
	"context"

	"jarvis/agent/event"
)

// A long log is read in pieces, so that no frame grows with it.
const maxEventsRead = 256

// Events returns a conversation's next events after a number, waiting until there is
// one. The log is the only queue, so a slow reader costs the daemon nothing.
func (a *Agent) Events(ctx context.Context, id string, after int64) ([]event.Event, error) {
	for {
		c, err := a.lookUp(id)
		if err != nil && id != "" {
			c, err = a.named(id)
		}
		if err != nil {
			return nil, err
		}
		grown := c.grown.next()
		if events, err := c.eventsAfter(after, maxEventsRead); len(events) > 0 || err != nil {
			return untilImages(events), err
		}
		if err := c.recover(); err != nil {
			return nil, err
		}
		select {
		case <-grown:
		case <-a.poll():
			_ = a.catchUp() // a lost store is for its writers to report
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// untilImages ends a list after the first event with images, since few of those fill a frame.
func untilImages(events []event.Event) []event.Event {
	for i, e := range events {
		_, images := promptOf(e.Data)
		if result, _ := e.Data.(event.ToolEnd); len(images)+len(result.Images) > 0 {
			return events[:i+1]
		}
	}
	return events
}
