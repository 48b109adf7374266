// Package news tells the model what has happened without it: the user's
// reviews, conflicts with their typing, and changes to files that it has read.
//
// It is told each thing once, or again if a compaction has taken that from it.
package news

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index/text"
)

// Awareness is what the events in its memory show the model to know.
type Awareness struct {
	Instructions []string // the files
	conflicts    []string
	reviews      []event.Event     // the user's decisions that it has not heard of
	Seen         map[string]string // as in an event.ToolEnd
}

// AwarenessOf reads the events that a model is shown.
func AwarenessOf(events []event.Event) Awareness {
	known := Awareness{Seen: map[string]string{}}
	for _, e := range events {
		switch data := e.Data.(type) {
		case event.Context:
			known.Instructions, known.conflicts = append(known.Instructions, data.Instructions...), append(known.conflicts, data.Conflicts...)
			known.reviews = slices.DeleteFunc(known.reviews, func(review event.Event) bool { return review.Seq <= data.Reviews })
		case event.DraftUpdate:
			if reviewVerbs[data.Cause] != "" {
				known.reviews = append(known.reviews, e)
			}
		case event.ToolEnd:
			maps.Copy(known.Seen, data.Seen)
		}
	}
	return known
}

// Tell reports reviews and conflicts, and notes in message that they have been.
func (known Awareness) Tell(pending draft.Draft, message *event.Context) string {
	var news strings.Builder
	for _, e := range known.reviews {
		review := e.Data.(event.DraftUpdate)
		news.WriteString(describeReview(review))
		message.Reviews = e.Seq
	}
	if conflicts := pending.Conflicts().Only(draft.NotAmong(known.conflicts)); len(conflicts) > 0 {
		fmt.Fprintf(&news, "\nThe user changed lines that you had edited, so these edits are set aside and your reads show their text:\n%s", strings.ToValidUTF8(conflicts.Show(), "\uFFFD"))
		message.Conflicts = conflicts.IDs()
	}
	return news.String()
}

// reviewVerbs has the causes that the model hears of.
var reviewVerbs = map[string]string{
	event.Accepted: "accepted %s of yours", event.Rejected: "rejected %s of yours", event.Imported: "imported %s into your draft",
	event.Undone: "undid a landing of yours, with %s", event.Redone: "brought back a landing of yours, with %s",
}

func describeReview(review event.DraftUpdate) string {
	description := "\nThe user " + fmt.Sprintf(reviewVerbs[review.Cause], text.Count(len(review.Hunks), "hunk")) + " in " + strings.Join(review.Paths, ", ") + ":\n"
	for _, excerpt := range review.Excerpts {
		description += "  " + excerpt + "\n"
	}
	if review.Reason != "" {
		description += "Their reason: " + review.Reason + "\n"
	}
	return description
}
