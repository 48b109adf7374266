package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"jarvis/index"
	"jarvis/index/git"
	"jarvis/index/rank"
	"jarvis/index/text"
)

const (
	maxLeads          = 5
	maxNames          = 60
	maxSelectionBytes = 16 << 10
	maxSymbolLines    = 150 // a longer enclosing symbol is named, not quoted
	linesAround       = 10
)

// Workspace describes the root, its git state and its top level.
func Workspace(ctx context.Context, snapshot *index.Snapshot, readsGit bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Workspace: %s\n", snapshot.Root())
	if readsGit {
		switch state, err := git.Read(ctx, snapshot.Root()); {
		case errors.Is(err, git.ErrNoRepository):
			out.WriteString("Git: not a repository\n")
		case err != nil:
			fmt.Fprintf(&out, "Git: %v\n", err)
		default:
			fmt.Fprintf(&out, "Git: branch %s at %.12s\nUncommitted: %s\n", cmp.Or(state.Branch, "(detached)"), cmp.Or(state.Head, "(no commits)"), names(state.Changes))
		}
	}
	fmt.Fprintf(&out, "Top level: %s\n", names(snapshot.Entries("")))
	if unsaved := snapshot.Unsaved(); len(unsaved) > 0 {
		fmt.Fprintf(&out, "Unsaved in the editor: %s\n", names(unsaved))
	}
	return out.String()
}

// Leads names the files that the index ranks first for a task, to save the model its first searches.
func Leads(ctx context.Context, snapshot *index.Snapshot, task string) string {
	hits, err := snapshot.Locate(ctx, task, maxLeads)
	if err != nil || len(hits) == 0 {
		return ""
	}
	out := "\nFiles that may bear on the prompt, judged by its words alone:\n"
	for _, hit := range hits {
		out += Hit(hit) + "\n"
	}
	return out
}

// Hit writes a located file and its best definitions on one line.
func Hit(hit rank.Hit) string {
	var symbols []string
	for _, d := range hit.Symbols {
		symbols = append(symbols, fmt.Sprintf("%s (%d-%d)", d.Qualified(), d.FirstLine, d.LastLine))
	}
	return strings.TrimSuffix(hit.Path+": "+strings.Join(symbols, ", "), ": ")
}

func names(all []string) string {
	if len(all) > maxNames {
		return fmt.Sprintf("%s and %d more", strings.Join(all[:maxNames], ", "), len(all)-maxNames)
	}
	return cmp.Or(strings.Join(all, ", "), "nothing")
}

// A Focus is where in an editor the user asked. Lines count from 1.
type Focus struct {
	Path                string
	FirstLine, LastLine int
	Diagnostics         []string // what other tools report there
}

// Describe quotes the selection within its enclosing symbol, and its diagnostics.
func (f Focus) Describe(snapshot *index.Snapshot) string {
	content, err := snapshot.Read(f.Path)
	if err != nil {
		return fmt.Sprintf("\nThe user is in %s, which cannot be read: %v\n", f.Path, err)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\nSelection: %s, lines %d-%d\n", f.Path, f.FirstLine, f.LastLine)
	first, last := f.FirstLine-linesAround, f.LastLine+linesAround
	if symbol, ok := snapshot.Enclosing(f.Path, f.FirstLine); ok {
		fmt.Fprintf(&out, "Enclosing symbol: %s %s, lines %d-%d\n", symbol.Kind, symbol.Qualified(), symbol.FirstLine, symbol.LastLine)
		if symbol.LastLine-symbol.FirstLine < maxSymbolLines {
			first, last = min(first, symbol.FirstLine), max(last, symbol.LastLine)
		}
	}
	quoted := text.Number(text.Lines(content), first, last)
	if len(quoted) > maxSelectionBytes {
		quoted = text.Prefix(quoted, maxSelectionBytes) + "\n[cut; fs_read gives the rest]\n"
	}
	out.WriteString(quoted)
	for _, diagnostic := range f.Diagnostics {
		fmt.Fprintf(&out, "Diagnostic: %s\n", diagnostic)
	}
	return out.String()
}
