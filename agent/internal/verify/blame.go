package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/internal/check"
	"jarvis/agent/internal/lazy"
	"jarvis/agent/phrase"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
	"jarvis/index/text"
)

// KeyOf is the same for a failure that has only moved.
func KeyOf(f event.Failure) string {
	return check.Failure{Path: f.Path, Line: f.Line, Test: f.Test, Message: f.Message}.Key()
}

// compare marks the failures that the view before the change has too.
func (k *Checker) compare(ctx context.Context, c check.Check, failed *event.Check, before shadow.View) error {
	c, exists := c.On(before.Draft.Over(before.Snapshot))
	if !exists {
		return nil
	}
	earlier, err := k.run(ctx, c, before, true)
	if err != nil || earlier.Status != event.Failed {
		return err
	}
	if failed.Note != "" && earlier.Note != "" { // neither ran to its end
		failed.Status = event.NotChecked
		return nil
	}
	all := len(failed.Failures) > 0 || saysNothingNew(failed.Output, earlier.Output)
	for i, f := range failed.Failures {
		failed.Failures[i].Already = slices.ContainsFunc(earlier.Failures, func(old event.Failure) bool { return KeyOf(old) == KeyOf(f) })
		all = all && failed.Failures[i].Already
	}
	switch {
	case all && check.NeverBegan(failed.Output):
		failed.Status, failed.Note = event.NotChecked, "no test ran, since some do not load, with or without the changes; install the project and its dependencies, or set [verify].commands"
	case all && check.StoppedEarly(failed.Output):
		failed.Status, failed.Note = event.NotChecked, "a test that fails without the changes too stopped the run, so those after it did not run; mend it, or skip it in [verify].commands"
	case all:
		failed.Status = event.AlreadyFailing
		if k.Shadows.HidesPath(k.Settings) {
			failed.Note = strings.TrimSpace(failed.Note + " If it passes outside Jarvis, the cause may be that the mirror lies in a hidden folder; set XDG_CACHE_HOME to a path with no dot, and run `jarvis stop`.")
		}
	case len(failed.Failures) == 0:
		failed.Note = strings.TrimSpace(failed.Note + " It also fails without the changes, with other output.")
	}
	return nil
}

var number = lazy.Pattern(`[0-9]+`)

// saysNothingNew compares output in which no failure was recognised. Times, counts and line numbers may differ.
func saysNothingNew(output, earlier string) bool {
	known := text.Lines(number().ReplaceAllString(earlier, "0"))
	return !slices.ContainsFunc(text.Lines(number().ReplaceAllString(output, "0")), func(line string) bool { return !slices.Contains(known, line) })
}

// Report tells a model of the failures that are new, or whose keys are among its targets. It returns "" if there are none.
func Report(result event.CheckResult, targets []string) string {
	var out strings.Builder
	for _, c := range result.Checks {
		var old []string
		due := c.Status == event.Failed
		for _, f := range c.Failures {
			if slices.Contains(targets, KeyOf(f)) {
				due = true
			} else if f.Already {
				old = append(old, text.Abridge(phrase.Failure(f), 200))
			}
		}
		if due {
			fmt.Fprintf(&out, "Jarvis ran `%s` on your changes, and it failed:\n%s", c.Command, tool.WithNotes(c.Output+"\n", c.Note))
			if len(old) > 0 {
				fmt.Fprintf(&out, "These fail without your changes too:\n  %s\n", strings.Join(old, "\n  "))
			}
		}
	}
	return out.String()
}
