package main

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

var hunkID = regexp.MustCompile(`^[0-9a-f]{8}$`)

// reviewCommand makes a command that takes hunk ids, paths and --conversation, and adds them to selection.
func (a *app) reviewCommand(name, short string, selection *wire.Selection, run func(context.Context, *client.Client) error) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " [ID|PATH...]", Short: short,
		Long: short + ".\nIt works on the draft that an agent changed last, and on all of its hunks unless you give ids, files or folders.\n`jarvis diff` prints the ids after each @@.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := addToSelection(selection, args); err != nil {
				return err
			}
			return a.connected(cmd.Context(), func(c *client.Client) error { return run(cmd.Context(), c) })
		},
	}
	cmd.Flags().StringVar(&selection.Conversation, "conversation", "", "use the draft of conversation `ID`")
	return cmd
}

func addToSelection(selection *wire.Selection, args []string) error {
	for _, arg := range args {
		if hunkID.MatchString(arg) {
			selection.Hunks = append(selection.Hunks, arg)
			continue
		}
		if arg == "" { // an unset variable in a script would otherwise mean every hunk
			return usage("an argument is empty; give a hunk's id or a path")
		}
		path, err := filepath.Abs(arg)
		if err != nil {
			return err
		}
		selection.Paths = append(selection.Paths, path)
	}
	return nil
}

func (a *app) diffCommand() *cobra.Command {
	var selection wire.Selection
	return a.reviewCommand("diff", "Show the pending hunks; in a pipe, as a patch", &selection, func(ctx context.Context, c *client.Client) error {
		return a.showDiff(ctx, c, selection)
	})
}

func (a *app) showDiff(ctx context.Context, c *client.Client, selection wire.Selection) error {
	pending, err := client.Call(ctx, c, wire.DraftGet, selection)
	if err != nil {
		return err
	}
	err = a.result(pending.Hunks, func() {
		if a.out.IsScreen {
			a.out.Hunks(pending.Hunks)
		} else {
			a.out.Printf("%s", pending.Patch)
		}
	})
	if err != nil {
		return err
	} else if len(pending.Hunks) == 0 {
		return a.listOtherDrafts(ctx, c)
	}
	a.noteDraft(pending)
	conflicts := slices.DeleteFunc(pending.Hunks, func(h wire.Hunk) bool { return !h.Conflict || a.json })
	if len(conflicts) > 0 && !a.out.IsScreen {
		a.err.Printf("The patch leaves out what overlaps your own changes:\n")
		a.err.Hunks(conflicts)
	}
	if len(conflicts) > 0 && a.host != nil {
		a.err.Printf("For a conflict, /review lets you keep yours, take Jarvis's, or have it redone.\n")
	} else if len(conflicts) > 0 {
		a.err.Printf("For a conflict: keep yours with `jarvis reject ID`, take Jarvis's with `jarvis accept --force ID`, or have it redone with `jarvis retry ID`.\n")
	}
	return nil
}

func (a *app) noteDraft(pending wire.Draft) {
	if pending.Check != nil {
		a.err.Printf("Verify: %s\n", a.err.Standing(*pending.Check))
	}
	if branch := pending.Branch; branch != nil && branch.Left {
		a.note("this draft was made on branch " + branch.Name + ", which you have left")
	}
}

func (a *app) listOtherDrafts(ctx context.Context, c *client.Client) error {
	status, err := client.Call(ctx, c, wire.DaemonStatus, wire.None{})
	others := slices.DeleteFunc(status.Conversations, func(c wire.Conversation) bool { return c.Hunks == 0 })
	if len(others) == 0 {
		a.err.Printf("Nothing is pending.\n")
		return err
	}
	a.err.Printf("Nothing is pending in that draft.\n")
	for _, other := range others {
		a.err.Printf("  --conversation %s has %s: %s\n", other.ID, text.Count(other.Hunks, "hunk"), render.Clean(other.Title))
	}
	return nil
}

func (a *app) acceptCommand() *cobra.Command {
	var params wire.AcceptParams
	var oneByOne bool
	cmd := a.reviewCommand("accept", "Land hunks in your files", &params.Selection, func(ctx context.Context, c *client.Client) error {
		if oneByOne {
			return a.walk(ctx, c, params.Selection)
		}
		return show(ctx, a, c, wire.DraftAccept, params, a.drawing("Accepted"))
	})
	cmd.Flags().BoolVarP(&oneByOne, "patch", "p", false, "decide on each hunk in turn")
	cmd.Flags().BoolVar(&params.Force, "force", false, "let a conflict replace your lines; jarvis undo brings them back")
	cmd.MarkFlagsMutuallyExclusive("patch", "force")
	return cmd
}

func (a *app) rejectCommand() *cobra.Command {
	var params wire.RejectParams
	cmd := a.reviewCommand("reject", "Drop hunks from the draft", &params.Selection, func(ctx context.Context, c *client.Client) error {
		return show(ctx, a, c, wire.DraftReject, params, a.drawing("Rejected"))
	})
	cmd.Flags().StringVar(&params.Reason, "reason", "", "tell the model why, in `TEXT`")
	return cmd
}

func (a *app) retryCommand() *cobra.Command {
	var selection wire.Selection
	return a.reviewCommand("retry", "Have Jarvis redo conflicting hunks on your text", &selection, func(ctx context.Context, c *client.Client) error {
		return a.retry(ctx, c, selection)
	})
}

func (a *app) retry(ctx context.Context, c *client.Client, selection wire.Selection) error {
	if a.host != nil {
		return a.host.Retry(ctx, selection)
	}
	return a.remindOfReview(runTurn(ctx, a, c, wire.DraftRetry, wire.RetryParams{Selection: selection}))
}

// drawing returns a function that says what was done to some hunks.
func (a *app) drawing(done string) func(wire.Draft) {
	return func(d wire.Draft) { a.out.Decided(done, d, a.err) }
}
