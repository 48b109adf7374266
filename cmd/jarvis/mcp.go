package main

import (
	"os"

	"github.com/spf13/cobra"

	"jarvis/daemon/mcp"
)

func (a *app) mcpServeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp-serve", Short: "Lend the index and the tools to another agent, over MCP on standard input and output", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			daemon, err := a.clientOptions()
			if err != nil {
				return err
			}
			return mcp.Serve(cmd.Context(), daemon, os.Stdin, os.Stdout)
		},
	}
}
