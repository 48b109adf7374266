package main

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"jarvis/agent/event"
	"jarvis/daemon/client"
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
				return a.remindOfReview(runTurn(cmd.Context(), a, c, wire.ProjectFix, params))
			})
		},
	}
}

var errChecksFailed, errNoVerdict = errors.New("the checks did not pass"), errors.New("not every check could give a verdict")

// showChecks fails unless every check gave a verdict, and passed.
func showChecks[P any](ctx context.Context, a *app, c *client.Client, method wire.Method[P, wire.CheckResult], params P) error {
	result, err := call(ctx, a, c, method, params)
	if err == nil {
		err = a.result(result, func() { a.out.Checks(result) })
	}
	switch {
	case err != nil || result.Status == event.Passed || len(result.Checks) == 0:
		return err
	case result.Status == event.NotChecked:
		return errNoVerdict
	}
	return errChecksFailed
}
