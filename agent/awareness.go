package agent

import (
	"maps"
	"slices"

	"jarvis/agent/event"
)

// awareness is what the events in its memory show the model to know.
type awareness struct {
	instructions []string
	conflicts    []string
	reviews      []event.Event // the user's decisions that it has not heard of
	seen         map[string]string
}

func awarenessOf(events []event.Event) awareness {
	known := awareness{seen: map[string]string{}}
	for _, e := range events {
		switch data := e.Data.(type) {
		case event.Context:
			known.instructions, known.conflicts = append(known.instructions, data.Instructions...), append(known.conflicts, data.Conflicts...)
			known.reviews = slices.DeleteFunc(known.reviews, func(review event.Event) bool { return review.Seq <= data.Reviews })
		case event.DraftUpdate:
			if reviewVerbs[data.Cause] != "" {
				known.reviews = append(known.reviews, e)
			}
		case event.ToolEnd:
			maps.Copy(known.seen, data.Seen)
		}
	}
	return known
}
