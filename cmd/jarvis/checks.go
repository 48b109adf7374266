package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"jarvis/agent/event"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

func (a *app) verifyCommand() *cobra.Command {
	var selection wire.Selection
	return a.reviewCommand("verify", "Run the checks on pending hunks, without the others", &selection, func(ctx context.Context, c *client.Client) error {
		return showChecks(ctx, a, c, wire.DraftVerify, selection)
	})
}

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check", Short: "Run the project's checks, and show the failures in your editors", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.connected(cmd.Context(), func(c *client.Client) error { return showChecks(cmd.Context(), a, c, wire.ProjectCheck, wire.None{}) })
		},
	}
}

var withLine = regexp.MustCompile(`^(.+?):(\d+)(:\d+)?:?$`)

func (a *app) fixCommand() *cobra.Command {
	return &cobra.Command{
		Use: "fix [FILE[:LINE]]", Short: "Run a turn on what the project's checks find", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var params wire.FixParams
			if len(args) > 0 {
				if parts := withLine.FindStringSubmatch(args[0]); parts != nil {
					args[0] = parts[1]
					params.Line, _ = strconv.Atoi(parts[2])
				}
				if params.Path, err = filepath.Abs(args[0]); err != nil {
					return err
				}
			}
			return a.connected(cmd.Context(), func(c *client.Client) error {
				a.sayChecking()
				return a.remindOfReview(runTurn(cmd.Context(), a, c, wire.ProjectFix, params))
			})
		},
	}
}

func (a *app) sayChecking() {
	if a.err.isScreen {
		a.err.printf("%s\n", a.err.faint("Running the checks in the shadow…"))
	}
}

var errChecksFailed = errors.New("the checks did not pass")

// showChecks fails unless every check gave a verdict, and passed.
func showChecks[P any](ctx context.Context, a *app, c *client.Client, method wire.Method[P, wire.CheckResult], params P) error {
	a.sayChecking()
	result, err := client.Call(ctx, c, method, params)
	if err == nil {
		err = a.result(result, func() { a.out.checks(result) })
	}
	if err == nil && result.Status != event.Passed && len(result.Checks) > 0 {
		return errChecksFailed
	}
	return err
}

// checks draws each check, with its failures or else its output.
func (t *terminal) checks(result wire.CheckResult) {
	const maxFailures = 20
	if len(result.Checks) == 0 {
		t.printf("%s\n", t.standing(result))
	}
	for _, c := range result.Checks {
		t.printf("%s %s\n", t.verdict(c.Status)(event.Words(c.Status)+":"), clean(c.Command))
		t.indented(t.warn, c.Note)
		for _, f := range c.Failures[:min(len(c.Failures), maxFailures)] {
			line := text.Abridge(f.Text(), 3*maxPreview)
			if f.Path != "" {
				line = fmt.Sprintf("%s:%d: %s", f.Path, f.Line, line)
			}
			if f.Already && slices.ContainsFunc(c.Failures, func(f event.Failure) bool { return !f.Already }) {
				line += " (already failing)"
			}
			t.indented(fmt.Sprint, line)
		}
		if len(c.Failures) > maxFailures {
			t.indented(t.faint, fmt.Sprintf("and %d more, which --json lists", len(c.Failures)-maxFailures))
		} else if len(c.Failures) == 0 && c.Status != event.NotChecked {
			t.indented(t.faint, c.Output)
		}
	}
}

func (t *terminal) verdict(status string) func(...any) string {
	switch status {
	case event.Passed:
		return t.good
	case event.Failed:
		return t.bad
	}
	return t.warn
}

// standing says in one line how a draft has fared.
func (t *terminal) standing(result wire.CheckResult) string {
	return t.verdict(result.Status)(clean(result.Summary()))
}
