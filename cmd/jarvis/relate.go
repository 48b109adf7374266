package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/index/text"
	"jarvis/lsp/wire"
)

func (a *app) impactCommand() *cobra.Command {
	return &cobra.Command{
		Use: "impact FILE|NAME", Short: "List what depends on a file or symbol, and the tests that cover it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return request(cmd.Context(), a, wire.IndexImpact, wire.ImpactParams{Subject: a.fileArgument(args[0])}, func(impact wire.Impact) {
				section := func(noun string, paths []string) {
					a.out.Printf("%s\n", a.out.Strong(text.Count(len(paths), noun)))
					for _, path := range paths {
						a.out.Printf("  %s\n", a.out.Data(path))
					}
				}
				section("dependent file", impact.Files)
				section("test file", impact.Tests)
			})
		},
	}
}

func (a *app) locateCommand() *cobra.Command {
	var params wire.LocateParams
	cmd := &cobra.Command{
		Use: "locate [TASK]", Short: "Rank the files that a task likely needs",
		Long: "Rank the files that a task likely needs, with no model.\nWith no TASK, it is read from standard input.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if params.Limit < 1 {
				return usage("--limit takes a whole number above 0")
			}
			if params.Task, err = a.readTask(cmd.Context(), args); err != nil {
				return err
			}
			return request(cmd.Context(), a, wire.IndexLocate, params, func(files []wire.Located) {
				a.sayIfNone(len(files), "No file has those words.")
				for _, f := range files {
					var names []string
					for _, s := range f.Symbols {
						names = append(names, fmt.Sprintf("%s:%d", qualified(s), s.Line))
					}
					a.out.Printf("%s\n", strings.TrimSpace(a.out.Accent(a.out.Data(f.Path))+"  "+a.out.Faint(a.out.Data(strings.Join(names, " ")))))
				}
			})
		},
	}
	cmd.Flags().IntVar(&params.Limit, "limit", 10, "list at most `N` files")
	return cmd
}

func (a *app) mapCommand() *cobra.Command {
	var params wire.MapParams
	cmd := &cobra.Command{
		Use: "map", Short: "Outline the definitions that the rest of the code leans on most", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if params.Tokens < 1 {
				return usage("--tokens takes a whole number above 0")
			}
			m, err := obtain(cmd.Context(), a, wire.IndexMap, params)
			if err != nil {
				return err
			}
			if m.Omitted > 0 {
				defer a.note(text.Count(m.Omitted, "source file") + " not shown; --tokens makes room for more")
			}
			return a.result(m.Files, func() {
				a.sayIfNone(len(m.Files), "No definition was found.")
				for _, f := range m.Files {
					a.out.Printf("%s\n", a.out.Accent(a.out.Data(f.Path)))
					for _, s := range f.Symbols {
						a.out.Printf("%s  %s\n", a.out.Faint(fmt.Sprintf("%6d", s.Line)), a.out.Data(signatureInPlace(s)))
					}
				}
			})
		},
	}
	cmd.Flags().IntVar(&params.Tokens, "tokens", 2000, "fit the outline in about `N` tokens")
	return cmd
}

// signatureInPlace returns a signature, after the name of its container unless it shows that itself.
func signatureInPlace(s wire.Symbol) string {
	owner := s.Container[strings.LastIndexByte(s.Container, '.')+1:]
	if head, _, _ := strings.Cut(s.Signature, s.Name+"("); strings.Contains(head, owner) {
		return s.Signature
	}
	return owner + ": " + s.Signature
}

func qualified(s wire.Symbol) string { return strings.TrimPrefix(s.Container+"."+s.Name, ".") }

// readTask takes the arguments, or else standard input.
func (a *app) readTask(ctx context.Context, args []string) (task string, err error) {
	if task = strings.TrimSpace(strings.Join(args, " ")); len(args) == 0 {
		task, err = a.readPrompt(ctx, "")
	}
	if task == "" && err == nil {
		return "", errNoPrompt
	}
	return task, err
}
