package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/agent/model/demo"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Go through the whole job on a sample project, with no key", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.json {
				return usage("the demo is for reading, and has no --json")
			}
			scratch, err := os.MkdirTemp("", "jarvis-demo-")
			if err != nil {
				return err
			}
			a.workspace, a.configFile = filepath.Join(scratch, "shop"), os.DevNull
			sample, err := demo.Sample()
			if err == nil {
				err = os.CopyFS(a.workspace, sample)
			}
			if err != nil {
				return err
			}
			// The demo takes none of the user's settings, and leaves nothing among their data.
			own := filepath.Join(scratch, "jarvis")
			a.environ = slices.DeleteFunc(a.environ, func(variable string) bool { return strings.HasPrefix(variable, "JARVIS_") })
			if cache, err := os.UserCacheDir(); err == nil && os.Getenv("GOCACHE") == "" {
				a.environ = append(a.environ, "GOCACHE="+filepath.Join(cache, "go-build")) // where it is without the next line
			}
			a.environ = append(a.environ, "JARVIS_PROVIDER=demo", "XDG_DATA_HOME="+own, "XDG_STATE_HOME="+own, "XDG_CACHE_HOME="+own)
			options, err := a.clientOptions()
			if err != nil {
				return err
			}
			err = a.connected(cmd.Context(), func(c *client.Client) error { return a.playDemo(cmd.Context(), c) })
			_, stopErr := client.Stop(context.WithoutCancel(cmd.Context()), options)
			return errors.Join(err, stopErr, os.RemoveAll(own))
		},
	}
}

func (a *app) playDemo(ctx context.Context, c *client.Client) error {
	type step struct {
		command string
		run     func() error
	}
	a.out.Printf("The sample project is in %s.\n", render.Clean(a.workspace))
	a.out.Printf("The daemon, index, tools, draft and tests below are real. The provider is a script, not a model.\n")
	for _, s := range []step{
		{"check", func() error {
			if err := showChecks(ctx, a, c, wire.ProjectCheck, wire.None{}); !errors.Is(err, errChecksFailed) && !errors.Is(err, errNoVerdict) {
				return err
			}
			return nil
		}},
		{"def Total", func() error {
			return show(ctx, a, c, wire.IndexDefinitions, wire.NameParams{Name: "Total"}, a.drawSymbols)
		}},
		{`run "` + demo.Task + `"`, func() error {
			_, err := runTurn(ctx, a, c, wire.TurnStart, wire.TurnParams{Prompt: demo.Task})
			return err
		}},
		{"diff", func() error { return a.showDiff(ctx, c, wire.Selection{}) }},
		{"verify", func() error {
			return show(ctx, a, c, wire.DraftVerify, wire.Selection{}, a.out.Checks)
		}},
		{"accept", func() error { return show(ctx, a, c, wire.DraftAccept, wire.AcceptParams{}, a.drawing("Accepted")) }},
	} {
		a.out.Printf("\n%s\n", a.out.Strong("$ jarvis "+s.command))
		if err := s.run(); err != nil {
			return err
		}
	}
	a.out.Printf("\nThe file changed only at that last step: the tests ran in a shadow. To try a model on your own code, run `jarvis init`.\n")
	return nil
}
