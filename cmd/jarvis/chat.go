package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"jarvis/agent/guard"
	"jarvis/cmd/jarvis/internal/chat"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/lsp/wire"
)

func (a *app) chatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "chat", Short: "Talk to Jarvis, approve its calls and review its changes", Args: cobra.NoArgs,
		Long: "Talk to Jarvis, approve its calls and review its changes. /help lists the chat's own commands and keys.\n" +
			"In a pipe, or with --no-interactive, it answers one prompt, changes nothing, and prints only the final answer.",
	}
	a.addChat(cmd)
	return cmd
}

// addChat makes a command open the chat.
func (a *app) addChat(cmd *cobra.Command) {
	var turn turnFlags
	var prompt string
	var once bool
	turn.addTo(cmd)
	cmd.Flags().StringVar(&prompt, "prompt", "", "begin with the prompt `TEXT`")
	cmd.Flags().BoolVar(&once, "no-interactive", false, "answer one prompt, change nothing, and print only the final answer")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		params, err := turn.parse(cmd)
		switch mode := params.Overrides.Approval; {
		case err != nil:
			return err
		case !once && isTerminal(os.Stdin) && isTerminal(os.Stdout):
			if a.json {
				return usage("the chat has no --json; use `jarvis run --json`")
			}
			params.Prompt = prompt
			return a.openChat(cmd.Context(), params)
		case mode != "" && mode != string(guard.Deny):
			return usage("without a terminal the chat changes nothing; use `jarvis run --approval " + mode + "`")
		}
		params.Overrides.Approval = string(guard.Deny)
		a.answerOnly = true
		a.out, a.err = render.Styled(a.out.To, a.out.IsScreen, false), render.Styled(a.err.To, a.err.IsScreen, false)
		if err = a.run(cmd.Context(), params, prompt); errors.Is(err, errNoPrompt) {
			return usage("there is no prompt; give one with --prompt or on standard input, or open the chat in a terminal")
		}
		return err
	}
}

func (a *app) openChat(ctx context.Context, first wire.TurnParams) error {
	daemon, err := a.clientOptions()
	if err != nil {
		return err
	}
	return chat.Run(ctx, chat.Options{Daemon: daemon, First: first, Out: a.out, Command: a.lend})
}

// lend makes a command for the chat.
func (a *app) lend(name string, out *render.Terminal, host chat.Host) *cobra.Command {
	own := *a
	own.out, own.err, own.host = out, out, host
	return explainArguments(map[string]func() *cobra.Command{
		"diff": own.diffCommand, "accept": own.acceptCommand, "reject": own.rejectCommand, "verify": own.verifyCommand,
		"undo": own.undoCommand, "redo": own.redoCommand, "rewind": own.rewindCommand, "conversations": own.conversationsCommand,
		"policy": own.policyCommand, "todo": own.todoCommand, "feedback": own.feedbackCommand, "memory": own.memoryCommand, "skills": own.skillsCommand,
	}[name]())
}
