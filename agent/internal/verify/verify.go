// Package verify runs a project's checks in a shadow, and tells the failures
// that some changes caused from those that were there before.
//
// No check runs twice on the same content, and what one writes is thrown away.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/internal/check"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
	"jarvis/index"
	"jarvis/index/text"
)

// Failures are read from this much of a check's output, and so much is kept in its result.
const maxParsedOutput, maxKeptOutput = 2 << 20, 8000

// A Checker runs checks for one owner, one at a time.
type Checker struct {
	Shadows  *shadow.Pool
	Settings shadow.Settings
	Commands []string               // in place of those that the manifests suggest
	Timeout  time.Duration          // of one check
	Owner    string                 // of the shadow
	Need     shadow.Need            // of a check; without the changes, it is always a clean shadow
	Announce func(event.Data) error // may be nil

	runs []pastRun
}

// An Outcome is how a command ended.
type Outcome struct {
	Code   int
	Output string // head and tail
}

type pastRun struct {
	command string
	view    shadow.View
	Outcome
}

// Remember notes how a command ended on a view, so that it need not run again as a check.
func (k *Checker) Remember(command string, view shadow.View, ended Outcome) {
	const maxRemembered = 32
	k.runs = append(k.runs[max(len(k.runs)+1-maxRemembered, 0):], pastRun{command, view, ended})
}

// Forget is for when something that no view shows has changed.
func (k *Checker) Forget() { k.runs = nil }

// Fingerprint is the same for views that have the same text.
func Fingerprint(v shadow.View) string {
	// The index knows nothing of modes and links.
	forms := v.Draft.Clean().Only(func(h draft.Hunk) bool { return h.Kind == draft.Reform || h.Form.IsLink() || h.Was.IsLink() })
	return fmt.Sprintf("%016x", v.Draft.Over(v.Snapshot).Fingerprint()) + strings.Join(forms.IDs(), "")
}

// choose returns the user's own checks if they have set some, and else those that choice gives.
func (k *Checker) choose(v shadow.View, choice func() ([]check.Check, error)) ([]check.Check, error) {
	var checks []check.Check
	for _, command := range k.Commands {
		custom, _ := check.Custom(command).On(v.Snapshot)
		checks = append(checks, custom)
	}
	if len(checks) > 0 {
		return checks, nil
	}
	return choice()
}

// Changes runs the checks that some changed paths call for, and more. A failure is compared with the view before the change.
func (k *Checker) Changes(ctx context.Context, before, after shadow.View, changed []string, more []check.Check) (event.CheckResult, error) {
	seen := after.Draft.Over(after.Snapshot)
	checks, err := k.choose(after, func() ([]check.Check, error) {
		return check.Select(ctx, before.Draft.Over(before.Snapshot), seen, changed)
	})
	if err != nil {
		return event.CheckResult{}, err
	}
	for _, c := range more {
		if !slices.ContainsFunc(checks, func(chosen check.Check) bool { return chosen.Command == c.Command }) {
			checks = append([]check.Check{c}, checks...) // first, since it may cover the others
		}
	}
	result, err := k.runAll(ctx, checks, after)
	if len(checks) == 0 {
		result.Note = "Jarvis knows no test or build that these changes affect, and [verify].commands is not set"
	}
	for i := 0; err == nil && i < len(checks); i++ {
		if result.Checks[i].Status == event.Failed {
			err = k.compare(ctx, checks[i], &result.Checks[i], before)
		}
	}
	result.Status = overall(result.Checks)
	return result, err
}

// Project runs all of a project's checks on the user's own files, and returns them too.
func (k *Checker) Project(ctx context.Context, snapshot *index.Snapshot) ([]check.Check, event.CheckResult, error) {
	view := shadow.View{Snapshot: snapshot}
	checks, _ := k.choose(view, func() ([]check.Check, error) { return check.Project(snapshot), nil })
	if len(checks) == 0 {
		return nil, event.CheckResult{}, errors.New("there is no Go, Python, Node, Cargo or Maven project here; name your own checks in [verify].commands")
	}
	result, err := k.runAll(ctx, checks, view)
	return checks, result, err
}

func (k *Checker) runAll(ctx context.Context, checks []check.Check, v shadow.View) (event.CheckResult, error) {
	result := event.CheckResult{Status: event.NotChecked, Checks: []event.Check{}, Fingerprint: Fingerprint(v)}
	for _, c := range checks {
		ran, err := k.run(ctx, c, v, false)
		if err != nil {
			return result, err
		}
		result.Checks = append(result.Checks, ran)
	}
	if choice, _ := k.Shadows.Choose(k.Settings); choice.Kind == shadow.None {
		result.Note = "with no sandbox"
	}
	result.Status = overall(result.Checks)
	return result, nil
}

// overall is the worst status of some checks. One that found no tests does not count.
func overall(checks []event.Check) string {
	for _, status := range []string{event.Failed, event.AlreadyFailing, event.NotChecked, event.Passed} {
		if slices.ContainsFunc(checks, func(c event.Check) bool { return c.Status == status && c.Note != noTests }) {
			return status
		}
	}
	return event.NotChecked
}

const noTests = "it found no tests"

func (k *Checker) run(ctx context.Context, c check.Check, v shadow.View, baseline bool) (event.Check, error) {
	result := event.Check{Command: c.Command, Status: event.NotChecked}
	command, ended, known := k.recall(c, v)
	if known {
		result.Command = command
	} else {
		var err error
		if ended, err = k.execute(ctx, c.Command, v, baseline); errors.Is(err, context.DeadlineExceeded) {
			result.Status, result.Note = event.Failed, fmt.Sprintf("it was stopped after %s ([limits].command_timeout_ms)", k.Timeout)
		} else if err != nil {
			return result, err
		}
	}
	switch cannot := c.CannotRun(ended.Code, ended.Output); {
	case result.Note != "":
	case ended.Code == 0:
		result.Status = event.Passed
		return result, nil
	case c.FoundNoTests(ended.Code):
		result.Note = noTests
	case cannot != "":
		result.Note = cannot
	default:
		result.Status = event.Failed
		for _, f := range c.Failures(v.Draft.Over(v.Snapshot), ended.Output) {
			result.Failures = append(result.Failures, event.Failure{Path: f.Path, Line: f.Line, Test: f.Test, Message: f.Message})
		}
		if len(result.Failures) == 0 {
			result.Note = tool.Signalled(ended.Code)
		}
	}
	result.Output = strings.ToValidUTF8(text.Cut(ended.Output, maxKeptOutput, "to keep it short"), "\uFFFD")
	return result, nil
}

// recall finds an earlier run that says how a check would end.
func (k *Checker) recall(c check.Check, v shadow.View) (command string, ended Outcome, found bool) {
	for _, past := range slices.Backward(k.runs) {
		covered, same := c.CoveredBy(past.command)
		if (same || past.command == c.Command || covered && past.Code == 0) && Fingerprint(past.view) == Fingerprint(v) {
			return past.command, past.Outcome, true
		}
	}
	return "", Outcome{}, false
}

func (k *Checker) execute(ctx context.Context, command string, v shadow.View, baseline bool) (Outcome, error) {
	if k.Announce != nil {
		if err := k.Announce(event.CheckStart{Command: command, Baseline: baseline}); err != nil {
			return Outcome{}, err
		}
	}
	need := k.Need
	if baseline {
		need = shadow.Clean
	}
	s, err := k.Shadows.Take(ctx, k.Owner, k.Settings, need)
	if err != nil {
		return Outcome{}, err
	}
	defer s.Return()
	output, redact := text.Excerpt{Limit: maxParsedOutput}, guard.Redactor(k.Settings.Environ)
	c := shadow.Command{Text: "exec 2>&1; " + command, Output: func(_, piece string) { output.Add(redact(text.WithoutColour(piece))) }}
	if err := s.Show(ctx, v, c); err != nil {
		return Outcome{}, err
	}
	run, err := s.Start(c)
	if err != nil {
		return Outcome{}, err
	}
	timed, cancel := context.WithTimeout(ctx, k.Timeout)
	defer cancel()
	code, err := run.Finish(timed)
	ended := Outcome{code, output.Text("to keep it short")}
	if err == nil {
		k.Remember(command, v, ended)
	}
	return ended, errors.Join(err, s.Discard(ctx, v))
}
