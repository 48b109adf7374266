package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/lsp/wire"
)

func (a *app) feedbackCommand() *cobra.Command {
	var params wire.FeedbackParams
	cmd := &cobra.Command{
		Use: "feedback good|bad [TEXT]", Short: "Rate the last turn, so that Jarvis learns from it", ValidArgs: []string{event.Good, event.Bad},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] != event.Good && args[0] != event.Bad {
				return usage("say good or bad first, and then why if you like")
			}
			params.Rating, params.Content = args[0], strings.Join(args[1:], " ")
			return request(cmd.Context(), a, wire.TurnRate, params, func(m wire.Memory) {
				a.out.Printf("Remembered as %s %s: %s\n", m.Kind, a.out.Accent(m.ID), render.Clean(m.Title))
			})
		},
	}
	cmd.Flags().StringVar(&params.Conversation, "conversation", "", "rate the last turn of conversation `ID`")
	return cmd
}

func (a *app) memoryCommand() *cobra.Command {
	cmd := a.memoryListCommand("memory", "List, show and forget what Jarvis has learnt")
	cmd.AddCommand(
		a.memoryListCommand("list", "List it, the newest first"),
		&cobra.Command{
			Use: "show ID", Short: "Show all of a memory", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return request(cmd.Context(), a, wire.MemoryGet, wire.MemoryParams{ID: args[0]}, a.drawWholeMemory)
			},
		},
		&cobra.Command{
			Use: "forget ID...", Short: "Erase memories for good", Args: cobra.MinimumNArgs(1),
			RunE: func(cmd *cobra.Command, ids []string) (err error) {
				for i := 0; i < len(ids) && err == nil; i++ {
					err = request(cmd.Context(), a, wire.MemoryForget, wire.MemoryParams{ID: ids[i]}, a.drawForgotten)
				}
				return err
			},
		},
		&cobra.Command{
			Use: "recall TASK", Short: "Show what a turn with this task would be told", Args: cobra.MinimumNArgs(1),
			RunE: func(cmd *cobra.Command, words []string) error {
				return request(cmd.Context(), a, wire.MemoryRecall, wire.RecallParams{Task: strings.Join(words, " ")}, a.drawRecalled)
			},
		},
	)
	return cmd
}

func (a *app) memoryListCommand(use, short string) *cobra.Command {
	var query wire.MemoryQuery
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listed, err := obtain(cmd.Context(), a, wire.MemoryList, query)
			if err != nil {
				return err
			}
			if !listed.Enabled {
				a.note("learning is off, so nothing is recorded or recalled; [learning].enabled turns it on")
			}
			if listed.Omitted > 0 {
				defer a.note(fmt.Sprintf("%d more are older; raise --limit", listed.Omitted))
			}
			return a.result(listed.Memories, func() { a.drawMemories(listed.Memories) })
		},
	}
	cmd.Flags().StringVar(&query.Kind, "kind", "", "list only those of this `KIND`: experience, lesson, preference or skill")
	cmd.Flags().IntVar(&query.Limit, "limit", 50, "list at most `N`")
	cmd.Flags().BoolVar(&query.Wait, "wait", false, "first let the model finish wording them")
	return cmd
}

func (a *app) drawMemories(memories []wire.Memory) {
	if len(memories) == 0 {
		a.err.Printf("Nothing has been learnt yet. Jarvis learns when you accept, reject or undo its work, or give feedback.\n")
	}
	for _, m := range memories {
		drawMemory(a.out, m)
	}
}

func drawMemory(t *render.Terminal, m wire.Memory) {
	state := ""
	if m.State != "current" {
		state = " " + t.Warn("("+m.State+")")
	}
	t.Printf("%s %s: %s%s\n", t.Accent(m.ID), m.Kind, render.Clean(m.Title), state)
	source := "conversation " + m.Source.Conversation
	if len(m.Source.Memories) > 0 {
		source = strings.Join(m.Source.Memories, ", ")
	}
	t.Indented(t.Faint, strings.TrimPrefix(phrase.Status(m.Outcome)+"; from "+source+", "+m.Source.Time.Local().Format(time.DateOnly), "; "))
	t.Indented(t.Warn, m.Note)
}

// drawWholeMemory keeps standard output to the memory itself, so that a skill can be saved as a file.
func (a *app) drawWholeMemory(m wire.Memory) {
	drawMemory(a.err, m)
	a.out.Printf("%s", render.Clean(m.Detail))
}

func (a *app) drawForgotten(m wire.Memory) {
	a.out.Printf("Forgot %s %s: %s\n", m.Kind, m.ID, render.Clean(m.Title))
}

func (a *app) drawRecalled(recalled wire.Recalled) {
	if recalled.Note != "" {
		a.note(recalled.Note)
	}
	if len(recalled.Items) == 0 {
		a.err.Printf("Nothing is like that task.\n")
	}
	for _, item := range recalled.Items {
		a.out.Printf("%s\n", a.out.Accent(render.Clean(phrase.Recollection(item))))
		a.out.Indented(fmt.Sprint, item.Content)
	}
}
