package render

import (
	"fmt"
	"slices"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Checks draws each check, with its failures or else its output.
func (t *Terminal) Checks(result wire.CheckResult) {
	const maxFailures = 20
	if len(result.Checks) == 0 {
		t.Printf("%s\n", t.Standing(result))
	}
	for _, c := range result.Checks {
		t.Printf("%s %s\n", t.verdict(c.Status)(phrase.Status(c.Status)+":"), Clean(c.Command))
		t.Indented(t.Warn, c.Note)
		for _, f := range c.Failures[:min(len(c.Failures), maxFailures)] {
			line := text.Abridge(phrase.Failure(f), 3*MaxPreview)
			if f.Path != "" {
				line = fmt.Sprintf("%s:%d: %s", f.Path, f.Line, line)
			}
			if f.Already && slices.ContainsFunc(c.Failures, func(f event.Failure) bool { return !f.Already }) {
				line += " (already failing)"
			}
			t.Indented(fmt.Sprint, line)
		}
		if len(c.Failures) > maxFailures {
			t.Indented(t.Faint, fmt.Sprintf("and %d more, which --json lists", len(c.Failures)-maxFailures))
		} else if len(c.Failures) == 0 && c.Status != event.NotChecked {
			t.Indented(t.Faint, c.Output)
		}
	}
}

func (t *Terminal) verdict(status string) func(...any) string {
	switch status {
	case event.Passed:
		return t.Good
	case event.Failed:
		return t.Bad
	}
	return t.Warn
}

// Standing says in one line how a draft has fared.
func (t *Terminal) Standing(result wire.CheckResult) string {
	return t.verdict(result.Status)(Clean(phrase.Checks(result)))
}
