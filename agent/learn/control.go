package learn

import (
	"context"
	"errors"
	"fmt"

	"jarvis/agent/event"
	"jarvis/index"
)

// A Shown memory is one as the user sees it.
type Shown struct {
	Memory
	State  string
	Detail string
}

// Note says why it is withdrawn, or why no model has worded it.
func (s Shown) Note() string {
	if s.Withdrawn != "" {
		return "It is withdrawn, since " + s.Withdrawn + "."
	} else if s.Fault != "" {
		return "It stands as it was recorded, since no model could word it: " + s.Fault
	}
	return ""
}

// ErrUnknown is wrapped by the error for an id that names no memory.
var ErrUnknown = errors.New("nothing that was learnt has the id or name")

// List returns the newest memories of a kind, or if that is "" of all, and counts the rest.
func (l *Library) List(ctx context.Context, snapshot *index.Snapshot, kind string, limit int) (shown []Shown, omitted int, err error) {
	var all []*entry
	err = l.reading(ctx, func() {
		all = l.where(func(e *entry) bool { return e.Kind != Forgotten && e.Kind != "" && (kind == "" || e.Kind == kind) })
	})
	for _, e := range all[:min(len(all), limit)] {
		shown = append(shown, l.show(ctx, snapshot, e))
	}
	return shown, len(all) - len(shown), errors.Join(err, ctx.Err())
}

func (l *Library) show(ctx context.Context, snapshot *index.Snapshot, e *entry) Shown {
	state := l.state(ctx, snapshot, e)
	l.mu.Lock()
	defer l.mu.Unlock()
	e = l.entries[e.ID]
	return Shown{e.Memory, state, l.detail(e)}
}

// Get returns the memory with an id, or the newest skill with that name.
func (l *Library) Get(ctx context.Context, snapshot *index.Snapshot, id string) (Shown, error) {
	var found []*entry
	if err := l.reading(ctx, func() {
		found = l.where(func(e *entry) bool {
			return e.Kind != Forgotten && e.Kind != "" && (e.ID == id || e.Kind == event.Skill && e.Name == id)
		})
	}); err != nil {
		return Shown{}, err
	} else if len(found) == 0 {
		return Shown{}, fmt.Errorf("%w %q", ErrUnknown, id)
	}
	return l.show(ctx, snapshot, found[0]), nil
}

// Forget erases a memory's text for good, and returns what it was. What was made of it stays, and is listed.
func (l *Library) Forget(ctx context.Context, snapshot *index.Snapshot, id string) (Shown, error) {
	shown, err := l.Get(ctx, snapshot, id)
	if err != nil {
		return shown, err
	}
	left := Memory{ID: shown.ID, Kind: Forgotten}
	if shown.Kind == event.Skill { // or the next success would forge it again
		left.From = shown.From
	}
	return shown, l.store.ChangeMemory(ctx, shown.ID, func(m *Memory) { *m = left })
}
