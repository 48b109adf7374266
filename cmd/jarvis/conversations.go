package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

func (a *app) conversationsCommand() *cobra.Command {
	var limit int
	list := func(cmd *cobra.Command, words []string) error {
		return request(cmd.Context(), a, wire.ConversationList, wire.ListParams{Query: strings.Join(words, " "), Limit: limit}, func(all []wire.Listed) {
			for _, c := range all {
				a.out.Listed(c)
			}
			if len(all) == 0 {
				a.err.Printf("No conversation was found.\n")
			} else if len(all) == limit {
				a.note("there may be older ones; --limit 0 lists all")
			}
		})
	}
	cmd := &cobra.Command{Use: "conversations", Short: "List, show, search and delete conversations", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List them, the latest first", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{Use: "search WORD...", Short: "List those whose prompts and replies have all the words", Args: cobra.MinimumNArgs(1), RunE: list},
	)
	for _, lists := range append(cmd.Commands(), cmd) {
		lists.Flags().IntVar(&limit, "limit", 20, "list at most `N`; 0 lists all")
	}
	cmd.AddCommand(a.deleteConversationCommand(), &cobra.Command{
		Use: "show [ID]", Short: "Show one, by default the latest", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.connected(cmd.Context(), func(c *client.Client) error { return a.replay(cmd.Context(), c, strings.Join(args, "")) })
		},
	})
	return cmd
}

// replay draws a conversation as its turns were drawn. All of it is the result, so it goes to standard output.
func (a *app) replay(ctx context.Context, c *client.Client, id string) error {
	listed, err := client.Call(ctx, c, wire.ConversationGet, wire.ConversationParams{Conversation: id})
	shown := render.NewTranscript(a.out, a.out)
	for from := (wire.Turn{Conversation: listed.ID}); err == nil && from.After < listed.Seq; {
		var events []wire.Event
		events, err = client.Call(ctx, c, wire.EventsRead, from)
		for _, e := range events {
			if from.After = e.Seq; !e.IsPiece() && err == nil {
				err = a.result(e, func() { shown.Recall(e.Data) })
			}
		}
	}
	return err
}

func (a *app) deleteConversationCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "delete ID...", Short: "Delete some for good; their landings can then not be undone", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.connected(cmd.Context(), func(c *client.Client) error {
				for _, id := range ids {
					if err := show(cmd.Context(), a, c, wire.ConversationDelete, wire.DeleteParams{Conversation: id, Force: force}, func(gone wire.Listed) {
						a.out.Printf("Deleted %s: %s\n", render.Clean(gone.ID), render.Clean(gone.Title))
					}); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "delete pending hunks too")
	return cmd
}
