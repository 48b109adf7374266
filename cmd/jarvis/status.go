package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"jarvis/daemon"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

const progressInterval = 50 * time.Millisecond

func (a *app) statusCommand() *cobra.Command {
	var wait, all bool
	cmd := &cobra.Command{
		Use: "status", Short: "Show what Jarvis sees, and what waits for you", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			return a.connected(ctx, func(c *client.Client) error {
				if wait {
					if err := cmp.Or(a.awaitIndex(ctx, c), a.awaitServers(ctx, c)); err != nil {
						return err
					}
				}
				return show(ctx, a, c, wire.DaemonStatus, wire.None{}, func(s wire.Status) { a.out.Status(s, all) })
			})
		},
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "wait until the index is complete, and MCP servers have started or failed")
	cmd.Flags().BoolVar(&all, "all", false, "also list the settings that are at their defaults")
	return cmd
}

func (a *app) awaitIndex(ctx context.Context, c *client.Client) error {
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(a.err.To), progressbar.OptionSetVisibility(a.err.IsScreen),
		progressbar.OptionSetDescription("Indexing"), progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false))
	defer bar.Clear() //nolint:errcheck // decoration
	for {
		index, err := client.Call(ctx, c, wire.IndexStatus, wire.None{})
		if err != nil || index.State == wire.Ready {
			return err
		}
		bar.ChangeMax(index.Files + 1)
		_ = bar.Set(max(index.Files-index.Pending, 0))
		time.Sleep(progressInterval)
	}
}

func (a *app) awaitServers(ctx context.Context, c *client.Client) error {
	defer a.err.Busy("Starting MCP servers")()
	for {
		status, err := client.Call(ctx, c, wire.DaemonStatus, wire.None{})
		if err != nil || !slices.ContainsFunc(status.MCPServers, func(s wire.MCPStatus) bool { return s.State == wire.Starting && s.Restarts == 0 }) {
			return err
		}
		time.Sleep(progressInterval)
	}
}

func (a *app) workspaceCommand() *cobra.Command {
	return &cobra.Command{
		Use: "workspace", Short: "Show the root and its git state, without a daemon", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, root, err := a.locate()
			if err != nil {
				return err
			}
			workspace, err := daemon.Workspace(cmd.Context(), root)
			if err != nil {
				return err
			}
			return a.result(workspace, func() { a.out.Workspace(workspace) })
		},
	}
}
