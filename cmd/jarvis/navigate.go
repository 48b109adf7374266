package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/daemon/client"
	"jarvis/index"
	"jarvis/lsp/wire"
)

func (a *app) defCommand() *cobra.Command {
	return &cobra.Command{
		Use: "def NAME", Short: "Find where a name is defined", Example: "  jarvis def Server.Close", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return lookUp(cmd.Context(), a, wire.IndexDefinitions, args[0], a.drawSymbols)
		},
	}
}

// lookUp shows what is known of a name, and says which files could not be asked.
func lookUp[R any](ctx context.Context, a *app, method wire.Method[wire.NameParams, R], name string, draw func(R)) error {
	return a.connected(ctx, func(c *client.Client) error {
		if err := show(ctx, a, c, method, wire.NameParams{Name: name}, draw); err != nil {
			return err
		}
		paths, err := client.Call(ctx, c, wire.IndexUnparsed, wire.NameParams{Name: name})
		if len(paths) > 0 {
			a.note("also named in " + index.Sample(paths) + ", which could not be parsed; `jarvis status` says why")
		}
		return err
	})
}

func (a *app) symbolsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "symbols QUERY", Short: "Find the definitions whose names contain some text", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return request(cmd.Context(), a, wire.IndexSymbols, wire.NameParams{Name: args[0]}, a.drawSymbols)
		},
	}
}

func (a *app) outlineCommand() *cobra.Command {
	return &cobra.Command{
		Use: "outline FILE", Short: "List a file's definitions", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return request(cmd.Context(), a, wire.IndexOutline, wire.PathParams{Path: a.fileArgument(args[0])}, a.drawSymbols)
		},
	}
}

// fileArgument takes a path from the current folder if it is there, and otherwise from the workspace, as results print it.
func (a *app) fileArgument(name string) string {
	absolute, err := filepath.Abs(name)
	if _, missing := os.Stat(absolute); err != nil || missing != nil {
		return name
	}
	_, root, _ := a.locate() // a failure is reported when connecting
	if resolved, _ := filepath.EvalSymlinks(absolute); !strings.HasPrefix(resolved, root+"/") {
		return name
	}
	return absolute
}

func (a *app) refsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "refs NAME", Short: "Find where a name is used; ? marks a use that may mean something else", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return lookUp(cmd.Context(), a, wire.IndexReferences, args[0], func(references []wire.Reference) {
				a.sayIfNone(len(references), "No use was found.")
				for _, r := range references {
					doubt := map[bool]string{false: a.out.Warn("?")}[r.Certain]
					a.drawLine(r.Path, r.Line, doubt+" "+a.out.Data(strings.TrimSpace(r.Text)))
				}
			})
		},
	}
}

func (a *app) grepCommand() *cobra.Command {
	var params wire.GrepParams
	cmd := &cobra.Command{
		Use: "grep PATTERN", Short: "Search the workspace, unsaved buffers included", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			params.Pattern = args[0]
			found, err := obtain(cmd.Context(), a, wire.IndexGrep, params)
			if err != nil {
				return err
			}
			if len(found.Skipped) > 0 {
				a.note("not searched, being over [limits].searched_file_bytes: " + strings.Join(found.Skipped, ", "))
			}
			return a.result(found.Matches, func() {
				a.sayIfNone(len(found.Matches), "No line matches.")
				for _, m := range found.Matches {
					a.drawLine(m.Path, m.Line, a.out.Data(m.Text))
				}
			})
		},
	}
	cmd.Flags().BoolVarP(&params.IgnoreCase, "ignore-case", "i", false, "match either letter case")
	cmd.Flags().BoolVarP(&params.Literal, "fixed-strings", "F", false, "take the pattern as plain text")
	cmd.Flags().StringVarP(&params.Glob, "glob", "g", "", "search only the files that match `G`; a leading ! excludes")
	return cmd
}

func (a *app) drawSymbols(symbols []wire.Symbol) {
	a.sayIfNone(len(symbols), "No definition was found.")
	for _, s := range symbols {
		a.drawLine(s.Path, s.Line, " "+s.Kind+" "+a.out.Strong(a.out.Data(qualified(s)))+"  "+a.out.Faint(a.out.Data(s.Signature)))
	}
}

func (a *app) drawLine(path string, line int, rest string) {
	a.out.Printf("%s:%s:%s\n", a.out.Accent(a.out.Data(path)), a.out.Good(line), rest)
}
