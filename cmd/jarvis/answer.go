package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/agent/event"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/lsp/wire"
)

func (a *app) approveCommand() *cobra.Command {
	decision := wire.Decision{Approve: true}
	cmd := a.decideCommand("approve [ID]", "Let a waiting call go ahead", "Approved", &decision)
	cmd.Flags().StringVar(&decision.Scope, "for", "", "approve its like too, for this `SCOPE`: conversation or workspace")
	return cmd
}

func (a *app) denyCommand() *cobra.Command {
	var decision wire.Decision
	cmd := a.decideCommand("deny [ID]", "Refuse a waiting call", "Denied", &decision)
	cmd.Flags().StringVar(&decision.Scope, "for", "", "deny its like too, for this `SCOPE`: conversation or workspace")
	cmd.Flags().StringVar(&decision.Reason, "reason", "", "tell the model why, in `TEXT`")
	return cmd
}

func (a *app) decideCommand(use, short, done string, decision *wire.Decision) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				decision.ID = args[0]
			}
			return request(cmd.Context(), a, wire.ApprovalDecide, *decision, func(approval wire.Approval) {
				a.out.Printf("%s %s:\n", done, render.Clean(approval.Name))
				a.out.Diff(approval.Preview)
				if decision.Scope == event.Conversation || decision.Scope == event.Workspace {
					a.out.Printf("%s for this %s:\n", done, decision.Scope)
					a.out.Indented(fmt.Sprint, strings.Join(approval.Grants, "\n"))
				}
			})
		},
	}
	cmd.Flags().StringVar(&decision.Conversation, "conversation", "", "answer the call of conversation `ID`")
	return cmd
}

func (a *app) answerCommand() *cobra.Command {
	var answer wire.Answer
	cmd := &cobra.Command{
		Use: "answer TEXT", Short: "Answer the model's question, in words or with an option's number", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			answer.Content = strings.Join(args, " ")
			return request(cmd.Context(), a, wire.QuestionAnswer, answer, func(answered wire.Answered) {
				a.out.Printf("%s\nAnswered: %s\n", render.Clean(answered.Question.Question), render.Clean(answered.Content))
			})
		},
	}
	cmd.Flags().StringVar(&answer.Conversation, "conversation", "", "answer the question of conversation `ID`")
	return cmd
}

func (a *app) cancelCommand() *cobra.Command {
	var params wire.ConversationParams
	var job wire.JobParams
	var queued bool
	cmd := &cobra.Command{
		Use: "cancel", Short: "Stop a running turn, and keep its draft", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("job") {
				return request(cmd.Context(), a, wire.JobStop, job, func(stopped wire.Job) {
					a.out.Printf("Stopped job %d: %s\n", stopped.ID, render.Clean(stopped.Command))
				})
			}
			if queued {
				return request(cmd.Context(), a, wire.QueueDrop, wire.QueueParams{Conversation: params.Conversation}, func(dropped []wire.QueuedPrompt) {
					for _, prompt := range dropped {
						a.out.Printf("Dropped: %s\n", render.Clean(prompt.Title))
					}
				})
			}
			return request(cmd.Context(), a, wire.TurnCancel, params, func(cancelled wire.ConversationParams) {
				a.out.Printf("Cancelled the turn of conversation %s\n", cancelled.Conversation)
			})
		},
	}
	cmd.Flags().StringVar(&params.Conversation, "conversation", "", "stop the turn of conversation `ID`")
	cmd.Flags().IntVar(&job.ID, "job", 0, "stop background job `N` instead")
	cmd.Flags().BoolVar(&queued, "queued", false, "drop the queued prompts instead")
	cmd.MarkFlagsMutuallyExclusive("conversation", "job")
	cmd.MarkFlagsMutuallyExclusive("queued", "job")
	return cmd
}

func (a *app) policyCommand() *cobra.Command {
	var forget bool
	cmd := &cobra.Command{
		Use: "policy", Short: "List what you have approved or denied for the whole workspace", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			method, approved, denied := wire.GrantsList, "Approved for this workspace:", "Denied for this workspace:"
			if forget {
				method, approved, denied = wire.GrantsForget, "No longer approved:", "No longer denied:"
			}
			list := func(heading string, grants []string) {
				if len(grants) > 0 {
					a.out.Printf("%s\n", heading)
					a.out.Indented(fmt.Sprint, strings.Join(grants, "\n"))
				}
			}
			return request(cmd.Context(), a, method, wire.None{}, func(g wire.Grants) {
				list(approved, g.Grants)
				list(denied, g.Denials)
				if len(g.Grants)+len(g.Denials) == 0 {
					a.out.Printf("Nothing is approved or denied for the whole workspace.\n")
				}
			})
		},
	}
	cmd.Flags().BoolVar(&forget, "clear", false, "take it all back")
	return cmd
}
