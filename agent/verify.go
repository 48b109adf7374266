package agent

import (
	"cmp"
	"context"
	"slices"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/internal/verify"
	"jarvis/agent/prompt"
	"jarvis/agent/shadow"
)

// Verification says how changes are checked.
type Verification struct {
	Auto     bool     // at the end of a turn that changed files
	Commands []string // in place of those that the manifests suggest
	Repairs  int      // how often a turn's failures go back to the model
}

func (a *Agent) newChecker(s Settings, owner string, need shadow.Need, announce func(event.Data) error) *verify.Checker {
	return &verify.Checker{
		Shadows: a.shadows, Settings: s.Settings, Commands: s.Verify.Commands, Timeout: s.Limits.MaxCommandTimeout, Owner: owner, Need: need, Announce: announce,
	}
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
	if fingerprint := verify.Fingerprint(after); err != nil || fingerprint == t.checked || fingerprint == verify.Fingerprint(before) {
		return false, err
	}
	result, err := t.check(ctx, before, after, slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.edited, after.Draft.Clean().Paths())))))
	if err != nil {
		return false, err
	}
	report := verify.Report(result, t.targets)
	if report != "" { // even if it failed before, since the turn was begun to mend that
		result.Status = event.Failed
	}
	if t.checked = result.Fingerprint; len(t.mends) > 0 && result.Status != event.NotChecked {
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

// check runs the checks that some changed paths call for. If they cannot run, the work stands all the same, and the result says why.
func (t *turn) check(ctx context.Context, before, after shadow.View, changed []string) (event.CheckResult, error) {
	note := t.obstacle()
	if note == "" {
		result, err := t.checker.Changes(ctx, before, after, changed, t.mends)
		if err == nil || ctx.Err() != nil {
			return result, ctx.Err()
		}
		note = t.redact(err.Error())
	}
	return event.CheckResult{Status: event.NotChecked, Checks: []event.Check{}, Fingerprint: verify.Fingerprint(after), Note: note}, nil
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
	result, err := a.newChecker(settings, c.id, shadow.Clean, nil).Changes(ctx, shadow.View{Snapshot: whole.Snapshot}, after, after.Draft.Paths(), nil)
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
	standing, fingerprint := event.CheckResult{Status: event.NotChecked, Checks: []event.Check{}}, ""
	if len(r.Checks) > 0 {
		fingerprint = verify.Fingerprint(now)
	}
	for _, result := range slices.Backward(r.Checks) {
		if result.Fingerprint == fingerprint {
			result.Hunks = nil
			return result
		}
		if standing.Status == event.NotChecked && result.Status != event.NotChecked && len(result.Hunks) == 0 {
			standing = event.CheckResult{Status: event.OutOfDate, Checks: result.Checks}
		}
	}
	return standing
}
