package agent

import (
	"context"
	"encoding/json"

	"jarvis/agent/event"
	"jarvis/agent/internal/edit"
)

// A Polled editor cannot report typing, and has to be asked.
type Polled interface {
	Editor
	// Poll tells the index of unsaved typing in some files, and in those that had any before.
	Poll(ctx context.Context, names []string)
}

func (a *Agent) polled() (all []Polled) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, editor := range a.editors {
		if polled, is := editor.(Polled); is {
			all = append(all, polled)
		}
	}
	return all
}

// pollEditors comes before some files are used. Their names are worked out only if there is an editor to ask.
func (a *Agent) pollEditors(ctx context.Context, names func() []string) {
	for _, editor := range a.polled() {
		editor.Poll(ctx, names())
	}
}

// filesOf returns those that a call names.
func filesOf(call event.Call) []string {
	var arguments struct{ Path, Diff string }
	_ = json.Unmarshal(call.Arguments, &arguments) // then it names none
	names := []string{arguments.Path}
	patches, _ := edit.ParsePatch(arguments.Diff)
	for _, patch := range patches {
		names = append(names, patch.From, patch.To)
	}
	return names
}
