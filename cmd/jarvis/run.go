package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/agent/guard"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Together they fit one frame.
const maxPromptBytes, maxImageBytes = 16 << 20, 32 << 20

var errNoPrompt = usage("there is no prompt; give one as an argument or on standard input")

func (a *app) runCommand() *cobra.Command {
	var turn turnFlags
	cmd := &cobra.Command{
		Use: "run [PROMPT]", Short: "Run one turn, asking nobody",
		Long: "Run one turn, asking nobody: a call that needs approval is denied.\nWhat is piped in follows PROMPT, or stands in for it.\n" +
			"With --continue and no prompt at all, it goes on with a turn that stopped short, carries out a plan, or runs the queue.",
		RunE: func(cmd *cobra.Command, args []string) error {
			params, err := turn.parse(cmd)
			if err != nil {
				return err
			}
			return a.run(cmd.Context(), params, strings.Join(args, " "))
		},
	}
	turn.addTo(cmd)
	return cmd
}

func (a *app) run(ctx context.Context, params wire.TurnParams, prompt string) (err error) {
	if params.Prompt, err = a.readPrompt(ctx, prompt); err != nil {
		return err
	} else if params.Prompt == "" && (params.Steer || !params.Continue && params.Conversation == "") {
		return errNoPrompt
	}
	return a.connected(ctx, func(c *client.Client) error { return a.remindOfReview(runTurn(ctx, a, c, wire.TurnStart, params)) })
}

// turnFlags are those that run and chat share.
type turnFlags struct {
	params wire.TurnParams
	images []string
}

func (f *turnFlags) parse(cmd *cobra.Command) (params wire.TurnParams, err error) {
	params = f.params
	if mode := params.Overrides.Approval; mode != "" {
		if _, err := guard.ParseMode(mode); err != nil {
			return params, usageError{err}
		}
	}
	if cmd.Flags().Changed("max-iterations") && params.Overrides.MaxIterations < 1 {
		return params, usage("--max-iterations takes a whole number above 0")
	}
	params.Queue, params.Continue = true, params.Continue || params.Steer && params.Conversation == ""
	params.Images, err = readImages(f.images)
	return params, err
}

func (f *turnFlags) addTo(cmd *cobra.Command) {
	flags, params, overrides := cmd.Flags(), &f.params, &f.params.Overrides
	flags.BoolVar(&params.Continue, "continue", false, "go on with the latest conversation")
	flags.StringVar(&params.Conversation, "conversation", "", "go on with conversation `ID`")
	flags.BoolVar(&params.Steer, "steer", false, "give the prompt to the running turn at its next step, instead of queuing it")
	flags.BoolVar(&params.Plan, "plan", false, "only plan, and change nothing")
	flags.BoolVar(&params.Team, "team", false, "have an orchestrator split the work among workers, and an inspector check each part")
	flags.StringArrayVar(&f.images, "image", nil, "show the model the image in `FILE`; may be repeated")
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
}

func (a *app) remindOfReview(pending int, err error) error {
	if pending > 0 && !a.json {
		a.err.Printf("%s Review with `jarvis diff`, then `jarvis accept` or `jarvis reject`.\n", a.err.Strong(text.Count(pending, "hunk")+" pending."))
	}
	return err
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
