package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/prompt"
	"jarvis/agent/shadow"
	"jarvis/index/text"
)

// Verification says how changes are checked.
type Verification struct {
	Auto     bool     // at the end of a turn that changed files
	Commands []string // in place of those that the manifests suggest
	Repairs  int      // how often a turn's failures go back to the model
}

// verify checks what the turn has changed, and reports whether the model has been asked to repair it.
func (t *turn) verify(ctx context.Context) (repair bool, err error) {
	if len(t.edited) == 0 || !t.Settings.Verify.Auto {
		return false, nil
	}
	c := t.conversation
	after, err := c.shadowView(ctx)
	if err != nil {
		return false, err
	}
	before, err := t.withoutChanges(ctx, after)
	if content := contentOf(after); err != nil || content == t.checked || content == contentOf(before) {
		return false, err
	}
	result := event.CheckResult{Status: event.NotChecked, Checks: []event.Check{}, Content: contentOf(after), Note: t.obstacle()}
	if result.Note == "" {
		changed := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.edited, after.Draft.Clean().Paths()))))
		if ran, err := t.checker.verify(ctx, before, after, changed, t.mends); ctx.Err() != nil {
			return false, ctx.Err()
		} else if err != nil { // the work stands all the same
			result.Note = t.redact(err.Error())
		} else {
			result = ran
		}
	}
	report := t.report(result)
	if report != "" { // even if it failed before, since the turn was begun to mend that
		result.Status = event.Failed
	}
	if t.checked = result.Content; len(t.mends) > 0 && result.Status != event.NotChecked {
		t.agent.noteMended(result, t.mends)
	}
	if err := c.append(result); err != nil {
		return false, err
	}
	if report == "" || t.repairs >= t.Settings.Verify.Repairs {
		return false, nil
	}
	t.repairs++
	return true, c.append(event.Context{Content: prompt.Wrap(report, prompt.Repair)})
}

// obstacle says why Jarvis may not run checks by itself, or "".
func (t *turn) obstacle() string {
	if setting := t.Settings.Disabled["shell.exec"]; setting != "" {
		return "commands are turned off by " + setting
	}
	if choice, err := t.agent.Sandbox(t.Settings); err != nil {
		return err.Error()
	} else if choice.Kind == shadow.None {
		return "there is no sandbox here, so checks run only when you ask, with `jarvis verify`"
	}
	return ""
}

// withoutChanges returns the user's files as they would be without the draft, and without what has landed in this turn.
func (t *turn) withoutChanges(ctx context.Context, now shadow.View) (shadow.View, error) {
	landings, err := t.agent.filesOf(ctx, t.agent.history().where(func(s Step) bool {
		return s.Kind == Landed && s.Conversation == t.conversation.id && s.Number > t.began
	}))
	reversed, _ := draft.ReverseAll(landings, draft.In(now.Snapshot))
	return shadow.View{Snapshot: now.Snapshot, Draft: reversed}, err
}

// report describes the failures that are the turn's to repair, or returns "".
func (t *turn) report(result event.CheckResult) string {
	var out strings.Builder
	for _, c := range result.Checks {
		var old []string
		due := c.Status == event.Failed
		for _, f := range c.Failures {
			if slices.Contains(t.targets, keyOf(f)) {
				due = true
			} else if f.Already {
				old = append(old, text.Abridge(f.Text(), 200))
			}
		}
		if due {
			fmt.Fprintf(&out, "Jarvis ran `%s` on your changes, and it failed:\n%s", c.Command, withNotes(c.Output+"\n", c.Note))
			if len(old) > 0 {
				fmt.Fprintf(&out, "These fail without your changes too:\n  %s\n", strings.Join(old, "\n  "))
			}
		}
	}
	return out.String()
}

// Verify checks the selected hunks alone, on the user's present files.
func (a *Agent) Verify(ctx context.Context, selection Selection, settings Settings) (event.CheckResult, error) {
	c, err := a.reviewed(selection)
	if c == nil {
		return event.CheckResult{}, cmp.Or(err, a.nothingPending())
	}
	whole, err := c.shadowView(ctx)
	if err != nil {
		return event.CheckResult{}, err
	}
	chosen, err := selection.pick(whole.Snapshot, whole.Draft)
	switch {
	case err != nil:
		return event.CheckResult{}, err
	case len(chosen) == 0:
		return event.CheckResult{}, a.nothingPending()
	case len(chosen.Clean()) == 0:
		return event.CheckResult{}, Conflict.Errorf("a conflict cannot be checked, and your own changes conflict with %s", places(chosen))
	}
	after := shadow.View{Snapshot: whole.Snapshot, Draft: chosen.Clean()}
	k := checker{agent: a, settings: settings, owner: c.id, need: shadow.Clean}
	result, err := k.verify(ctx, shadow.View{Snapshot: whole.Snapshot}, after, after.Draft.Paths(), nil)
	if err != nil {
		return result, err
	}
	if ids := after.Draft.IDs(); len(ids) < len(whole.Draft.Clean().IDs()) {
		result.Hunks = ids
	}
	return result, c.append(result)
}

// standing returns how a draft has fared in its checks, as it is now.
func (r Record) standing(now shadow.View) event.CheckResult {
	standing, content := event.CheckResult{Status: event.NotChecked, Checks: []event.Check{}}, ""
	if len(r.Checks) > 0 {
		content = contentOf(now)
	}
	for _, result := range slices.Backward(r.Checks) {
		if result.Content == content {
			result.Hunks = nil
			return result
		}
		if standing.Status == event.NotChecked && result.Status != event.NotChecked && len(result.Hunks) == 0 {
			standing = event.CheckResult{Status: event.OutOfDate, Checks: result.Checks}
		}
	}
	return standing
}
