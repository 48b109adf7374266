package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/lsp/wire"
)

func (a *app) undoCommand() *cobra.Command {
	return a.reversalCommand("undo", "Take back the last landing, and keep what you typed since", "Undid", wire.LandingUndo)
}

func (a *app) redoCommand() *cobra.Command {
	return a.reversalCommand("redo", "Bring back what was undone last", "Redid", wire.LandingRedo)
}

func (a *app) reversalCommand(use, short, done string, method wire.Method[wire.UndoParams, wire.Draft]) *cobra.Command {
	var params wire.UndoParams
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return request(cmd.Context(), a, method, params, a.drawing(done))
		},
	}
	cmd.Flags().StringVar(&params.Conversation, "conversation", "", "look only at the landings of conversation `ID`")
	addPartialFlag(cmd, &params)
	return cmd
}

func addPartialFlag(cmd *cobra.Command, params *wire.UndoParams) {
	cmd.Flags().BoolVar(&params.Partial, "partial", false, "leave lines that have changed since as they are, and change the rest")
}

func (a *app) rewindCommand() *cobra.Command {
	var params wire.RewindParams
	cmd := &cobra.Command{
		Use: "rewind [N]", Short: "Take a conversation and its changes back to before a prompt", Args: cobra.MaximumNArgs(1),
		Long: "Take a conversation and its changes back to just before its Nth prompt.\nWith no N, it lists the prompts and changes nothing.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return request(cmd.Context(), a, wire.ConversationPrompts, wire.ConversationParams{Conversation: params.Conversation}, a.drawPrompts)
			}
			if params.Number, err = strconv.Atoi(args[0]); err != nil {
				return usage("N is a prompt's number; `jarvis rewind` lists them")
			}
			return request(cmd.Context(), a, wire.ConversationRewind, params, func(r wire.Rewound) { a.out.Rewound(r, a.err) })
		},
	}
	cmd.Flags().StringVar(&params.Conversation, "conversation", "", "rewind conversation `ID`, and not the one prompted last")
	addPartialFlag(cmd, &params.UndoParams)
	return cmd
}

func (a *app) drawPrompts(found wire.Prompts) {
	for _, p := range found.Prompts {
		a.out.Printf("%s  %s  %s\n", a.out.Accent(p.Number), a.out.Faint(p.Time.Local().Format("Jan _2 15:04")), render.Preview(p.Content))
	}
	if len(found.Prompts) == 0 {
		a.out.Printf("Conversation %s has no prompts.\n", found.Conversation)
	}
}
