package main

import (
	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/lsp/wire"
)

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
