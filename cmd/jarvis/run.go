package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

const maxPromptBytes = 16 << 20

func (a *app) runCommand() *cobra.Command {
	var params wire.TurnParams
	cmd := &cobra.Command{
		Use: "run [PROMPT]", Short: "Run one turn, asking nobody",
		Long: "Run one turn, asking nobody: a call that needs approval is denied.\nWith no PROMPT, it is read from standard input.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if mode := params.Overrides.Approval; mode != "" {
				if _, err := guard.ParseMode(mode); err != nil {
					return usageError{err}
				}
			}
			if cmd.Flags().Changed("max-iterations") && params.Overrides.MaxIterations < 1 {
				return usage("--max-iterations takes a whole number above 0")
			}
			if params.Prompt, err = readPrompt(args); err != nil {
				return err
			}
			return a.connected(cmd.Context(), func(c *client.Client) error {
				return a.remindOfReview(runTurn(cmd.Context(), a, c, wire.TurnStart, params))
			})
		},
	}
	flags, overrides := cmd.Flags(), &params.Overrides
	flags.BoolVar(&params.Continue, "continue", false, "go on with the latest conversation")
	flags.StringVar(&params.Conversation, "conversation", "", "go on with conversation `ID`")
	flags.StringVar(&overrides.Approval, "approval", "", "the approval `MODE`: review, ask, auto or deny")
	flags.StringVar(&overrides.Provider, "provider", "", "the provider's `NAME`")
	flags.StringVar(&overrides.Model, "model", "", "the model's `NAME`")
	flags.IntVar(&overrides.MaxIterations, "max-iterations", 0, "call the model at most `N` times")
	flags.BoolVar(&overrides.NoProjectContext, "no-project-context", false, "leave the instruction files out")
	flags.BoolVar(&overrides.NoGitRead, "no-git-read", false, "give the model nothing from git")
	flags.BoolVar(&overrides.AllowShell, "allow-shell", false, "offer shell.exec even if the settings turn it off")
	flags.BoolVar(&overrides.AllowFSWrite, "allow-fs-write", false, "offer fs.write even if the settings turn it off")
	cmd.MarkFlagsMutuallyExclusive("continue", "conversation")
	return cmd
}

func (a *app) remindOfReview(pending int, err error) error {
	if pending > 0 && !a.json {
		a.err.printf("%s Review with `jarvis diff`, then `jarvis accept` or `jarvis reject`.\n", a.err.strong(text.Count(pending, "hunk")+" pending."))
	}
	return err
}

func readPrompt(args []string) (string, error) {
	prompt := strings.Join(args, " ")
	if len(args) == 0 && !term.IsTerminal(int(os.Stdin.Fd())) {
		piped, err := io.ReadAll(io.LimitReader(os.Stdin, maxPromptBytes+1))
		if err != nil {
			return "", err
		}
		if len(piped) > maxPromptBytes {
			return "", errors.New("the prompt is over 16 MiB; save it in the workspace, and name the file instead")
		}
		prompt = strings.TrimSpace(strings.ReplaceAll(string(text.Decode(piped)), "\r\n", "\n"))
	}
	if strings.TrimSpace(prompt) == "" {
		return "", usage("there is no prompt; give one as an argument or on standard input")
	}
	return prompt, nil
}

// runTurn shows a turn to its end, and returns how many hunks are then pending. Ctrl-C cancels the turn.
func runTurn[P any](ctx context.Context, a *app, c *client.Client, start wire.Method[P, wire.Turn], params P) (int, error) {
	lasting := context.WithoutCancel(ctx)
	turn, err := client.Call(lasting, c, start, params)
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() {
		_, _ = client.Call(lasting, c, wire.TurnCancel, wire.ConversationParams{Conversation: turn.Conversation}) // it may just have ended
	})()

	shown := transcript{app: a, calls: map[string]event.Call{}}
	var last event.Data
	for e, err := range c.Follow(lasting, turn) {
		if err == nil {
			err = a.result(e, func() { shown.draw(e.Data) })
		}
		if err != nil {
			shown.endLine()
			return 0, err
		}
		last = e.Data
	}
	switch end := last.(type) {
	case event.Error:
		err = errors.New(end.Message)
	case event.Done:
		err = map[string]error{
			event.Cancelled: errors.New("the turn was cancelled"),
			event.StepLimit: errors.New("stopped at [agent].max_iterations; go on with `jarvis run --continue \"go on\"`, or raise --max-iterations"),
		}[end.Outcome]
	}
	return shown.pending, err
}
