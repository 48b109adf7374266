package agent

import (
	"context"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/learn"
	"jarvis/agent/prompt"
	"jarvis/index/text"
)

// Rules come when the user expects nothing, so they wait in a draft of their own. Accepting a turn's never lands one unseen.
const rulesID = "jarvis-rules"

// suggest proposes a rule as a hunk on the instruction file. It waits for review in every mode.
// It does so once: if the rule is not in the file now, the user has rejected it or taken it out.
func (a *Agent) suggest(ctx context.Context, rule string, settings Settings) error {
	if _, err := a.Create(ctx, Opening{ID: rulesID, Client: "Rules from your reviews"}); err != nil && KindOf(err) != Conflict {
		return err
	}
	c, err := a.named(rulesID)
	if err != nil {
		return err
	}
	done, err := c.edit()
	if err != nil {
		return err
	}
	defer done()
	if log, err := c.read(); err != nil || slices.ContainsFunc(log.stored, func(e event.Event) bool {
		update, _ := e.Data.(event.DraftUpdate)
		return learn.IsSameRule(update.Rule, rule)
	}) {
		return err
	}
	snapshot, pending, err := c.view(ctx)
	if err != nil {
		return err
	}
	path, err := snapshot.Resolve(append(prompt.InstructionFiles(snapshot.Root()), "AGENTS.md")[0])
	if err != nil || settings.Policy.IsSensitive(path) || guard.CheckWrite(path) != nil { // it may be a link
		return err
	}
	content, err := pending.Reader(draft.In(snapshot))(path)
	if err != nil || strings.Contains(content.Text, rule) {
		return err
	}
	changes := draft.Changes{Contents: map[string]draft.Content{path: withRule(content, rule)}}
	return c.propose(event.DraftUpdate{Rule: rule}, changes, snapshot, pending, Caller{Environ: settings.Environ})
}

// withRule adds an item to the list that ends a file, or begins one.
func withRule(file draft.Content, rule string) draft.Content {
	if file.Absent {
		file = draft.Content{Form: draft.NewForm()}
	}
	ending := text.Ending(file.Text)
	if lines := text.Lines(file.Text); len(lines) > 0 {
		last := lines[len(lines)-1]
		if !strings.HasSuffix(last, "\n") {
			file.Text += ending
		}
		if strings.TrimSpace(last) != "" && !strings.HasPrefix(last, "- ") {
			file.Text += ending
		}
	}
	file.Text += "- " + rule + ending
	return file
}
