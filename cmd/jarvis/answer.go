package main

import (
	"github.com/spf13/cobra"

	"jarvis/lsp/wire"
)

func (a *app) approveCommand() *cobra.Command {
	return a.decideCommand("approve [ID]", "Let a waiting call go ahead", "Approved", &wire.Decision{Approve: true})
}

func (a *app) denyCommand() *cobra.Command {
	var decision wire.Decision
	cmd := a.decideCommand("deny [ID]", "Refuse a waiting call", "Denied", &decision)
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
				a.out.printf("%s %s:\n", done, clean(approval.Name))
				a.out.diff(approval.Preview)
			})
		},
	}
	cmd.Flags().StringVar(&decision.Conversation, "conversation", "", "answer the call of conversation `ID`")
	return cmd
}

func (a *app) cancelCommand() *cobra.Command {
	var params wire.ConversationParams
	cmd := &cobra.Command{
		Use: "cancel", Short: "Stop a running turn, and keep its draft", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return request(cmd.Context(), a, wire.TurnCancel, params, func(cancelled wire.ConversationParams) {
				a.out.printf("Cancelled the turn of conversation %s\n", cancelled.Conversation)
			})
		},
	}
	cmd.Flags().StringVar(&params.Conversation, "conversation", "", "stop the turn of conversation `ID`")
	return cmd
}
