package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// reviewCommand makes a command that takes hunk ids and --conversation.
func reviewCommand(use, short string, run func(context.Context, wire.Selection) error) *cobra.Command {
	var conversation string
	cmd := &cobra.Command{
		Use: use, Short: short,
		Long: short + ".\nIt works on the draft that an agent changed last, and on all of its hunks unless you give ids.\n`jarvis diff` prints the ids after each @@.",
		RunE: func(cmd *cobra.Command, ids []string) error {
			return run(cmd.Context(), wire.Selection{Conversation: conversation, Hunks: ids})
		},
	}
	cmd.Flags().StringVar(&conversation, "conversation", "", "use the draft of conversation `ID`")
	return cmd
}

func (a *app) diffCommand() *cobra.Command {
	return reviewCommand("diff [ID...]", "Print the pending hunks as a patch", func(ctx context.Context, selection wire.Selection) error {
		return a.connected(ctx, func(c *client.Client) error { return a.showDiff(ctx, c, selection) })
	})
}

func (a *app) showDiff(ctx context.Context, c *client.Client, selection wire.Selection) error {
	pending, err := client.Call(ctx, c, wire.DraftGet, selection)
	if err != nil {
		return err
	}
	if err := a.result(pending.Hunks, func() { a.out.patch(string(pending.Patch)) }); err != nil {
		return err
	}
	for _, h := range pending.Hunks {
		if h.Conflict && !a.json {
			a.err.printf("%s hunk %s overlaps your own change to %s, and is not in the patch:\n", a.err.warn("conflict:"), h.ID, clean(h.Path))
			a.err.patch(h.Diff)
		}
	}
	if len(pending.Hunks) > 0 {
		return nil
	}
	status, err := client.Call(ctx, c, wire.DaemonStatus, wire.None{})
	a.err.printf("Nothing is pending in that draft.\n")
	for _, other := range status.Conversations {
		if other.Hunks > 0 {
			a.err.printf("  --conversation %s has %s: %s\n", other.ID, text.Count(other.Hunks, "hunk"), clean(other.Title))
		}
	}
	return err
}

func (a *app) acceptCommand() *cobra.Command {
	return reviewCommand("accept [ID...]", "Land hunks in your files", func(ctx context.Context, selection wire.Selection) error {
		return request(ctx, a, wire.DraftAccept, selection, a.drawLanding)
	})
}

func (a *app) drawLanding(landed wire.Draft) {
	a.out.printf("%s %s\n", a.out.good("Accepted"), summarise(landed.Hunks))
	if len(landed.Unsaved) > 0 {
		a.out.printf("Changed in the editor, and not saved: %s\n", clean(strings.Join(landed.Unsaved, ", ")))
	}
}

func (a *app) rejectCommand() *cobra.Command {
	return reviewCommand("reject [ID...]", "Drop hunks from the draft", func(ctx context.Context, selection wire.Selection) error {
		return request(ctx, a, wire.DraftReject, selection, func(rejected wire.Draft) {
			a.out.printf("%s %s\n", a.out.bad("Rejected"), summarise(rejected.Hunks))
		})
	})
}

func summarise(hunks []wire.Hunk) string {
	var paths []string
	for _, h := range hunks {
		paths = append(paths, clean(h.Path))
	}
	return text.Count(len(hunks), "hunk") + " in " + strings.Join(slices.Compact(paths), ", ")
}
