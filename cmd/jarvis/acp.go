package main

import (
	"os"

	"github.com/spf13/cobra"

	"jarvis/daemon/acp"
	"jarvis/daemon/client"
)

func (a *app) acpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "acp", Short: "Be an agent in Zed or JetBrains, over ACP on standard input and output", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return acp.Serve(cmd.Context(), acp.Options{Version: version, Daemon: func(dir string) (client.Options, error) {
				there := *a
				there.editorRoot = dir
				return there.clientOptions()
			}}, os.Stdin, os.Stdout)
		},
	}
}
