package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"jarvis/agent/guard"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Together they fit one frame.
const maxPromptBytes, maxImageBytes = 16 << 20, 32 << 20

var errNoPrompt = usage("there is no prompt; give one as an argument or on standard input")

func (a *app) runCommand() *cobra.Command {
	params := wire.TurnParams{Queue: true}
	var images []string
	cmd := &cobra.Command{
		Use: "run [PROMPT]", Short: "Run one turn, asking nobody",
		Long: "Run one turn, asking nobody: a call that needs approval is denied.\nWith no PROMPT, it is read from standard input.\n" +
			"With --continue and no prompt at all, it goes on with a turn that stopped short, carries out a plan, or runs the queue.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if mode := params.Overrides.Approval; mode != "" {
				if _, err := guard.ParseMode(mode); err != nil {
					return usageError{err}
				}
			}
			if cmd.Flags().Changed("max-iterations") && params.Overrides.MaxIterations < 1 {
				return usage("--max-iterations takes a whole number above 0")
			}
			continues := params.Continue || params.Conversation != ""
			if params.Prompt, err = readPrompt(args); err != nil && (!continues || !errors.Is(err, errNoPrompt)) {
				return err
			}
			if params.Images, err = readImages(images); err != nil {
				return err
			}
			params.Continue = params.Continue || params.Steer && !continues
			return a.connected(cmd.Context(), func(c *client.Client) error {
				return a.remindOfReview(runTurn(cmd.Context(), a, c, wire.TurnStart, params))
			})
		},
	}
	flags, overrides := cmd.Flags(), &params.Overrides
	flags.BoolVar(&params.Continue, "continue", false, "go on with the latest conversation")
	flags.StringVar(&params.Conversation, "conversation", "", "go on with conversation `ID`")
	flags.BoolVar(&params.Steer, "steer", false, "give the prompt to the running turn at its next step, instead of queuing it")
	flags.BoolVar(&params.Plan, "plan", false, "only plan, and change nothing")
	flags.StringArrayVar(&images, "image", nil, "show the model the image in `FILE`; may be repeated")
	flags.StringVar(&overrides.Approval, "approval", "", "the approval `MODE`: review, ask, auto or deny")
	flags.StringVar(&overrides.Provider, "provider", "", "the provider's `NAME`")
	flags.StringVar(&overrides.Model, "model", "", "the model's `NAME`")
	flags.StringVar(&overrides.ReasoningEffort, "reasoning-effort", "", "how hard the model thinks: a `LEVEL` such as low, medium or high")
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
		return "", errNoPrompt
	}
	return prompt, nil
}

// readImages stops at what no frame could hold. The daemon applies the user's own limit, and checks the formats.
func readImages(names []string) (images []wire.Image, err error) {
	left := int64(maxImageBytes)
	for _, name := range names {
		file, err := os.Open(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read the image: %w", err)
		}
		data, err := io.ReadAll(io.LimitReader(file, left+1))
		if left -= int64(len(data)); cmp.Or(err, file.Close()) != nil {
			return nil, fmt.Errorf("cannot read the image: %w", err)
		} else if left < 0 {
			return nil, errors.New("the images are over 32 MiB, which is the most for [limits].image_bytes; scale them down")
		}
		images = append(images, wire.Image{Data: data})
	}
	return images, nil
}
