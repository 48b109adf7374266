package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/agent/event"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

func (a *app) conversationsCommand() *cobra.Command {
	var limit int
	list := func(cmd *cobra.Command, words []string) error {
		return request(cmd.Context(), a, wire.ConversationList, wire.ListParams{Query: strings.Join(words, " "), Limit: limit}, func(all []wire.Listed) {
			for _, c := range all {
				a.drawListed(c)
			}
			if len(all) == 0 {
				a.err.printf("No conversation was found.\n")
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

func listedFacts(c wire.Listed) string {
	facts := []string{c.Prompted.Local().Format("2006-01-02 15:04"), text.Count(c.Turns, "turn")}
	if c.Usage.CostUSD > 0 {
		facts = append(facts, fmt.Sprintf("$%.2f", c.Usage.CostUSD))
	}
	if c.Hunks > 0 {
		facts = append(facts, text.Count(c.Hunks, "pending hunk"))
	}
	if c.Running {
		facts = append(facts, "running")
	}
	return "(" + strings.Join(facts, ", ") + ")"
}

func (a *app) drawListed(c wire.Listed) {
	a.out.printf("%s %s %s\n", a.out.accent(clean(c.ID)), clean(c.Title), a.out.faint(listedFacts(c)))
	if c.Excerpt != c.Title {
		a.out.indented(a.out.faint, c.Excerpt)
	}
}

// replay draws a conversation as its turns were drawn. All of it is the result, so it goes to standard output.
func (a *app) replay(ctx context.Context, c *client.Client, id string) error {
	listed, err := client.Call(ctx, c, wire.ConversationGet, wire.ConversationParams{Conversation: id})
	whole := *a
	whole.err = a.out
	shown := newTranscript(&whole)
	for from := (wire.Turn{Conversation: listed.ID}); err == nil && from.After < listed.Seq; {
		var events []wire.Event
		events, err = client.Call(ctx, c, wire.EventsRead, from)
		for _, e := range events {
			if from.After = e.Seq; !e.IsPiece() && err == nil {
				err = a.result(e, func() { shown.recall(e.Data) })
			}
		}
	}
	return err
}

// recall is draw, with what a user who was there knew already.
func (t *transcript) recall(data event.Data) {
	t.draw(data)
	switch data := data.(type) {
	case event.UserMessage:
		t.out.prompt(data.Content)
		if len(data.Images) > 0 {
			t.out.indented(t.out.faint, "with "+text.Count(len(data.Images), "image"))
		}
	case event.AgentMessage:
		if t.err.indented(t.err.faint, text.Abridge(data.Subtask+": "+data.Summary(), 2*maxPreview)); data.Kind == event.Assigned {
			t.err.indented(t.err.faint, "  its calls are in conversation "+data.Payload.Conversation)
		}
	case event.Feedback:
		t.step("rated "+data.Rating, data.Content)
	case event.Rewind:
		t.step("rewound", "to before an earlier prompt")
	case event.Error:
		t.out.indented(t.out.bad, data.Message)
	case event.Done:
		if data.Outcome != event.Completed {
			t.out.indented(t.out.warn, event.Words(data.Outcome))
		}
	}
}

func (t *terminal) prompt(content string) {
	t.printf("\n%s\n", t.strong("> "+strings.ReplaceAll(clean(content), "\n", "\n> ")))
}

func (a *app) deleteConversationCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "delete ID...", Short: "Delete some for good; their landings can then not be undone", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.connected(cmd.Context(), func(c *client.Client) error {
				for _, id := range ids {
					if err := show(cmd.Context(), a, c, wire.ConversationDelete, wire.DeleteParams{Conversation: id, Force: force}, func(gone wire.Listed) {
						a.out.printf("Deleted %s: %s\n", clean(gone.ID), clean(gone.Title))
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
