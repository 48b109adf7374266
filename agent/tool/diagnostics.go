package tool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/guard"
	"jarvis/index/text"
)

// A Diagnostic is what another tool reports on a line.
type Diagnostic struct {
	Path     string
	Line     int
	Severity int // as in LSP
	Source   string
	Message  string
}

type diagnosticsArguments struct {
	Path string `json:"path,omitempty" jsonschema:"a file or folder; default all"`
}

var codeDiagnostics = define("code.diagnostics", guard.Reads,
	"List the errors and warnings that the user's editor and the last check report. They are about the user's text, so they do not tell whether your draft is right.",
	func(_ context.Context, env Env, a diagnosticsArguments) (Result, error) {
		under, err := env.resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		all := slices.DeleteFunc(env.Diagnostics(), func(d Diagnostic) bool {
			return under != "" && !strings.HasPrefix(d.Path+"/", under+"/") || env.Policy.IsSensitive(d.Path)
		})
		slices.SortFunc(all, func(a, b Diagnostic) int {
			return cmp.Or(a.Severity-b.Severity, strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Message, b.Message))
		})
		return list(slices.Compact(all), "Nothing is reported there. Editors often look only at open files, so run the project's checks to be sure.", "name a path", func(d Diagnostic) string {
			note := ""
			if f, edited := env.Draft.File(d.Path); edited {
				d.Line, note = draft.Follow(f.Base.Text, f.Proposed().Text)(max(d.Line-1, 0))+1, ", without your edits"
			}
			severity := cmp.Or(map[int]string{2: "warning", 3: "note", 4: "hint"}[d.Severity], "error")
			return fmt.Sprintf("%s:%d: %s: %s (%s%s)", d.Path, d.Line, severity, text.Prefix(strings.Join(strings.Fields(d.Message), " "), 2*maxLineSize), cmp.Or(d.Source, "editor"), note)
		}), nil
	})
