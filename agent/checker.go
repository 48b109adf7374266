package agent

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"jarvis/agent/check"
	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/shadow"
	"jarvis/index/text"
)

// Failures are read from this much of a check's output, and so much is kept in its result.
const maxParsedOutput, maxKeptOutput = 2 << 20, 8000

// A checker runs checks in a shadow, and none twice on the same content.
type checker struct {
	agent    *Agent
	settings Settings
	owner    string                 // of the shadow
	need     shadow.Need            // of a check; without the changes, it is always a clean shadow
	announce func(event.Data) error // may be nil
	runs     []pastRun
}

type pastRun struct {
	command string
	view    shadow.View
	outcome
}

func (k *checker) remember(command string, view shadow.View, ended outcome) {
	const maxRemembered = 32
	k.runs = append(k.runs[max(len(k.runs)+1-maxRemembered, 0):], pastRun{command, view, ended})
}

// contentOf is the same for views that have the same text.
func contentOf(v shadow.View) string {
	// The index knows nothing of modes and links.
	forms := v.Draft.Clean().Only(func(h draft.Hunk) bool { return h.Kind == draft.Reform || h.Form.IsLink() || h.Was.IsLink() })
	return fmt.Sprintf("%016x", v.Draft.Over(v.Snapshot).Fingerprint()) + strings.Join(forms.IDs(), "")
}

// choose returns the user's own checks if they have set some, and else those that choice gives.
func (k *checker) choose(v shadow.View, choice func() ([]check.Check, error)) ([]check.Check, error) {
	var checks []check.Check
	for _, command := range k.settings.Verify.Commands {
		custom, _ := check.Custom(command).On(v.Snapshot)
		checks = append(checks, custom)
	}
	if len(checks) > 0 {
		return checks, nil
	}
	return choice()
}

// verify runs the checks that some changed paths call for, and more. A failure is compared with the view before the change.
func (k *checker) verify(ctx context.Context, before, after shadow.View, changed []string, more []check.Check) (event.CheckResult, error) {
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

func (k *checker) runAll(ctx context.Context, checks []check.Check, v shadow.View) (event.CheckResult, error) {
	result := event.CheckResult{Status: event.NotChecked, Checks: []event.Check{}, Content: contentOf(v)}
	for _, c := range checks {
		ran, err := k.run(ctx, c, v, false)
		if err != nil {
			return result, err
		}
		result.Checks = append(result.Checks, ran)
	}
	if choice, _ := k.agent.Sandbox(k.settings); choice.Kind == shadow.None {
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

func keyOf(f event.Failure) string {
	return check.Failure{Path: f.Path, Line: f.Line, Test: f.Test, Message: f.Message}.Key()
}

// compare marks the failures that the view before the change has too.
func (k *checker) compare(ctx context.Context, c check.Check, failed *event.Check, before shadow.View) error {
	c, exists := c.On(before.Draft.Over(before.Snapshot))
	if !exists {
		return nil
	}
	earlier, err := k.run(ctx, c, before, true)
	if err != nil || earlier.Status != event.Failed {
		return err
	}
	if failed.Note != "" && earlier.Note != "" { // both ran out of time
		failed.Status = event.NotChecked
		return nil
	}
	all := len(failed.Failures) > 0 || saysNothingNew(failed.Output, earlier.Output)
	for i, f := range failed.Failures {
		failed.Failures[i].Already = slices.ContainsFunc(earlier.Failures, func(old event.Failure) bool { return keyOf(old) == keyOf(f) })
		all = all && failed.Failures[i].Already
	}
	if all {
		failed.Status = event.AlreadyFailing
	} else if len(failed.Failures) == 0 {
		failed.Note = strings.TrimSpace(failed.Note + " It also fails without the changes, with other output.")
	}
	return nil
}

var number = regexp.MustCompile(`[0-9]+`)

// saysNothingNew compares output in which no failure was recognised. Times, counts and line numbers may differ.
func saysNothingNew(output, earlier string) bool {
	known := text.Lines(number.ReplaceAllString(earlier, "0"))
	return !slices.ContainsFunc(text.Lines(number.ReplaceAllString(output, "0")), func(line string) bool { return !slices.Contains(known, line) })
}

func (k *checker) run(ctx context.Context, c check.Check, v shadow.View, baseline bool) (event.Check, error) {
	result := event.Check{Command: c.Command, Status: event.NotChecked}
	command, ended, known := k.recall(c, v)
	if known {
		result.Command = command
	} else {
		var err error
		if ended, err = k.execute(ctx, c.Command, v, baseline); errors.Is(err, context.DeadlineExceeded) {
			result.Status, result.Note = event.Failed, fmt.Sprintf("it was stopped after %s ([limits].command_timeout_ms)", k.settings.Limits.MaxCommandTimeout)
		} else if err != nil {
			return result, err
		}
	}
	switch cannot := c.CannotRun(ended.code, ended.output); {
	case result.Note != "":
	case ended.code == 0:
		result.Status = event.Passed
		return result, nil
	case c.FoundNoTests(ended.code):
		result.Note = noTests
	case cannot != "":
		result.Note = cannot
	default:
		result.Status = event.Failed
		for _, f := range c.Failures(v.Draft.Over(v.Snapshot), ended.output) {
			result.Failures = append(result.Failures, event.Failure{Path: f.Path, Line: f.Line, Test: f.Test, Message: f.Message})
		}
	}
	result.Output = strings.ToValidUTF8(text.Cut(ended.output, maxKeptOutput, "to keep it short"), "\uFFFD")
	return result, nil
}

// recall finds an earlier run that says how a check would end.
func (k *checker) recall(c check.Check, v shadow.View) (command string, ended outcome, found bool) {
	for _, past := range slices.Backward(k.runs) {
		covered, same := c.CoveredBy(past.command)
		if (same || past.command == c.Command || covered && past.code == 0) && contentOf(past.view) == contentOf(v) {
			return past.command, past.outcome, true
		}
	}
	return "", outcome{}, false
}

func (k *checker) execute(ctx context.Context, command string, v shadow.View, baseline bool) (outcome, error) {
	if k.announce != nil {
		if err := k.announce(event.CheckStart{Command: command, Baseline: baseline}); err != nil {
			return outcome{}, err
		}
	}
	need := k.need
	if baseline {
		need = shadow.Clean
	}
	s, err := k.agent.shadows.Take(ctx, k.owner, k.settings.Settings, need)
	if err != nil {
		return outcome{}, err
	}
	defer s.Return()
	output, redact := text.Excerpt{Limit: maxParsedOutput}, guard.Redactor(k.settings.Environ)
	c := shadow.Command{Text: "exec 2>&1; " + command, Output: func(_, piece string) { output.Add(redact(text.WithoutColour(piece))) }}
	if err := s.Show(ctx, v, c); err != nil {
		return outcome{}, err
	}
	run, err := s.Start(c)
	if err != nil {
		return outcome{}, err
	}
	timed, cancel := context.WithTimeout(ctx, k.settings.Limits.MaxCommandTimeout)
	defer cancel()
	code, err := run.Finish(timed)
	ended := outcome{code, output.Text("to keep it short")}
	if err == nil {
		k.remember(command, v, ended)
	}
	return ended, errors.Join(err, s.Discard(ctx, v))
}
