package team

import (
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/internal/lazy"
	"jarvis/index"
	"jarvis/index/text"
)

// A Report is a worker's last message.
type Report struct {
	Blocked bool
	Text    string // "" if the message is not in the form that workers are told
}

// Models dress the word up, as **DONE:** or "Status: done".
var reportForm = lazy.Pattern(`(?ims)^[\s#*_>]*(?:status[\s:*_]+)?(done|blocked)[*_ ]*(?:[:：.!—–-]|$)[*_]*(.*)`)

// ReadReport reads a worker's last message.
func ReadReport(message string) Report {
	parts := reportForm().FindStringSubmatch(message)
	if parts == nil {
		return Report{}
	}
	return Report{strings.EqualFold(parts[1], "blocked"), strings.TrimSpace(parts[2])}
}

// Sort parts a worker's changes into those that its subtask covers, and the reason against any others. A rename needs both of its ends covered.
func (s Subtask) Sort(changes draft.Draft) (covered draft.Draft, reason string) {
	var strayed draft.Draft
	for _, f := range changes {
		if !s.covers(f.Path) {
			strayed = append(strayed, f)
		}
	}
	if len(strayed) == 0 {
		return changes, ""
	}
	return changes.Only(draft.NotAmong(strayed.IDs())), "Your changes to " + index.Sample(strayed.Paths()) + " are outside your paths, and were taken out.\n" +
		"Finish without them. If you cannot, end with BLOCKED, and name the paths that you need."
}

// The inspector's other reasons. The first line of each is shown to the user.
const (
	BadForm    = "Your last message was not a report.\nEnd with one that starts with DONE: or BLOCKED: and goes on to say what you did."
	OutOfSteps = "You ran out of steps.\nFinish what matters most, then report."
)

const maxShown = 8000

// Clashed is the reason against changes that conflict with others.
func Clashed(conflicts draft.Draft) string {
	return "Your edits to " + index.Sample(conflicts.Paths()) + " conflict with another worker's or the user's.\n" +
		"Yours are set aside, and your reads now show theirs. Read again, and make your change on top of theirs:\n" +
		strings.ToValidUTF8(text.Cut(conflicts.Show(), maxShown, "to keep it short"), "\uFFFD")
}
