package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/config"
	"jarvis/lsp/wire"
)

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use: "trust", Short: "Let the settings, plugins and roles in this workspace's .jarvis take effect", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			source, root, err := a.locate()
			if root == "" { // a broken file must not stand in the way of revoking it
				return err
			}
			if err := config.Trust(source, root, !revoke); err != nil {
				return err
			}
			return a.result(map[string]bool{"trusted": !revoke}, func() {
				a.out.Printf("%s is %s.\n", render.Clean(root), map[bool]string{false: "trusted", true: "no longer trusted"}[revoke])
			})
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	return cmd
}

func (a *app) policyCommand() *cobra.Command {
	var forget bool
	cmd := &cobra.Command{
		Use: "policy", Short: "List what you have approved or denied for the whole workspace", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			method, approved, denied := wire.GrantsList, "Approved for this workspace:", "Denied for this workspace:"
			if forget {
				method, approved, denied = wire.GrantsForget, "No longer approved:", "No longer denied:"
			}
			list := func(heading string, grants []string) {
				if len(grants) > 0 {
					a.out.Printf("%s\n", heading)
					a.out.Indented(fmt.Sprint, strings.Join(grants, "\n"))
				}
			}
			return request(cmd.Context(), a, method, wire.None{}, func(g wire.Grants) {
				list(approved, g.Grants)
				list(denied, g.Denials)
				if len(g.Grants)+len(g.Denials) == 0 {
					a.out.Printf("Nothing is approved or denied for the whole workspace.\n")
				}
			})
		},
	}
	cmd.Flags().BoolVar(&forget, "clear", false, "take it all back")
	return cmd
}
