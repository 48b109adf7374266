package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"jarvis/daemon/config"
	"jarvis/lsp/wire"
)

func (a *app) exportCommand() *cobra.Command {
	var params wire.ExportParams
	kinds := []string{"patch", "changes", "snapshot", "log"}
	cmd := &cobra.Command{
		Use: "export [patch|changes|snapshot|log]", Short: "Write a draft, the workspace or a conversation to standard output",
		Long: `Write to standard output:
  patch      the draft, for git apply (the default)
  changes    the draft as a JSON change set, which merges when it is imported (the default with --json)
  snapshot   the workspace as JSON, with unsaved typing and without ignored files
  log        a conversation's events as JSON`,
		Args: cobra.MaximumNArgs(1), ValidArgs: kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			if params.What = map[bool]string{false: "patch", true: "changes"}[a.json]; len(args) > 0 {
				params.What = args[0]
			}
			if !slices.Contains(kinds, params.What) {
				return usage(fmt.Sprintf("%q cannot be exported; use patch, changes, snapshot or log, and > FILE to save it", params.What))
			}
			document, err := obtain(cmd.Context(), a, wire.DocumentExport, params)
			if err != nil {
				return err
			}
			for _, note := range document.Notes {
				a.note(note)
			}
			return a.out.Batch(func() { a.out.Printf("%s", a.out.Data(string(document.Content))) })
		},
	}
	cmd.Flags().StringVar(&params.Conversation, "conversation", "", "export the draft or log of conversation `ID`")
	return cmd
}

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import [FILE]", Short: "Make a patch, a change set or a snapshot a draft to review", Args: cobra.MaximumNArgs(1),
		Long: "Make a patch, a change set or a snapshot a draft to review. No file changes until you accept it.\nWith no FILE, or with -, it is read from standard input.",
		RunE: func(cmd *cobra.Command, args []string) error {
			document, err := a.readDocument(append(args, "-")[0])
			if err != nil {
				return err
			}
			return request(cmd.Context(), a, wire.DocumentImport, document, func(imported wire.Draft) {
				a.drawing("Imported")(imported)
				a.out.Printf("Review with `jarvis diff`, then `jarvis accept` or `jarvis reject`.\n")
			})
		},
	}
}

func (a *app) readDocument(name string) (wire.ImportParams, error) {
	source, root, err := a.locate()
	if err != nil {
		return wire.ImportParams{}, err
	}
	settings, err := config.Load(source, root)
	if err != nil {
		return wire.ImportParams{}, err
	}
	input, document := os.Stdin, wire.ImportParams{Name: "standard input"}
	if name != "-" {
		if input, err = os.Open(name); err != nil {
			return document, err
		}
		defer input.Close() //nolint:errcheck // only read
		document.Name = filepath.Base(name)
	} else if isTerminal(input) {
		return document, usage("there is nothing to import; name a file, or pipe one in")
	}
	limit := settings.Limits.ExchangeBytes
	if document.Content, err = io.ReadAll(io.LimitReader(input, int64(limit)+1)); len(document.Content) > limit {
		err = fmt.Errorf("%s is over %d bytes; raise [limits].exchange_bytes and run `jarvis stop`", document.Name, limit)
	}
	return document, err
}
