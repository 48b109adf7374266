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
