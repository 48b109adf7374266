package draft

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"jarvis/index/text"
)

// An Item is a hunk as a person or a model reviews it. A rename is one item.
type Item struct {
	Hunk
	File File
	From *File // what it is renamed from, if it is

	lines []string // of the base
}

// shown yields each file but the old half of a rename, which comes with the new one.
func (d Draft) shown() iter.Seq2[File, *File] {
	return func(yield func(File, *File) bool) {
		sources, hidden := map[string]*File{}, map[string]bool{}
		for _, f := range d {
			if old, renamed := d.source(f); renamed {
				sources[f.Path], hidden[old.Path] = &old, true
			}
		}
		for _, f := range d {
			if !hidden[f.Path] && !yield(f, sources[f.Path]) {
				return
			}
		}
	}
}

// Items returns the hunks in order.
func (d Draft) Items() []Item {
	var items []Item
	for f, old := range d.shown() {
		lines := text.Lines(f.Base.Text)
		for _, h := range f.Hunks {
			items = append(items, Item{h, f, old, lines})
		}
	}
	return items
}

// ConflictSides is the legend above a conflict.
const ConflictSides = "- yours, + Jarvis's"

// Diff prints the hunk, or both sides of a conflict.
func (i Item) Diff() string {
	var out strings.Builder
	switch mine := (Content{Text: join(i.lines[i.Start:i.End]), Form: i.File.Base.Form}); {
	case i.Conflict:
		if i.From != nil && i.File.Base.Absent {
			mine = i.From.Base
		}
		fmt.Fprintf(&out, "@@ conflict at line %d: %s @@ %s\n", i.Start+1, ConflictSides, strings.TrimSpace(i.ID+" "+i.note()))
		printContent(&out, '-', mine)
		printContent(&out, '+', Content{Text: i.Before + i.New + i.After, Form: i.Form})
	case i.Kind == Edit:
		printHunks(&out, i.lines, []Hunk{i.Hunk})
	case i.From != nil:
		fmt.Fprintf(&out, "@@ %s @@ %s\n", i.note(), i.ID)
		for _, inner := range (Draft{asEdit(*i.From, i.File)}).Items() {
			inner.ID = ""
			out.WriteString(inner.Diff())
		}
	default:
		fmt.Fprintf(&out, "@@ %s @@ %s\n", i.note(), i.ID)
		printContent(&out, '-', mine)
		printContent(&out, '+', Content{Text: i.New, Form: i.Form})
	}
	return out.String()
}

func printContent(out *strings.Builder, sign byte, c Content) {
	switch {
	case c.Text == "":
	case c.IsLink():
		fmt.Fprintf(out, "%c[a link to %q]\n", sign, c.Text)
	case !c.IsText():
		fmt.Fprintf(out, "%c[binary, %s]\n", sign, text.Count(len(c.Text), "byte"))
	default:
		printLines(out, sign, text.Lines(c.Text))
	}
}

// Gist returns the text that says most about the hunk at a glance.
func (i Item) Gist() string {
	switch note := i.note(); {
	case note != "":
		return "(" + note + ")"
	case strings.TrimSpace(i.New) == "":
		return "(remove) " + strings.TrimSpace(i.Old)
	}
	return i.New
}

// note says what the hunk does besides changing lines, or "".
func (i Item) note() string {
	switch {
	case i.Anchor != "":
		return fmt.Sprintf("meant for the lines under %q", text.Abridge(i.Anchor, 60))
	case i.From != nil:
		return "renamed from " + quote(i.From.Path)
	case i.Kind == Create && i.Form.GitMode() == gitExecutable:
		return "new executable file"
	case i.Kind == Reform && i.Was.Mode == i.Form.Mode:
		return fmt.Sprintf("encoding %s to %s", cmp.Or(i.Was.Encoding, "unmarked"), cmp.Or(i.Form.Encoding, "unmarked"))
	case i.Kind == Reform:
		return fmt.Sprintf("mode %04o to %04o", i.Was.Mode.Perm(), i.Form.Mode.Perm())
	}
	return map[Kind]string{Create: "new file", Delete: "deleted", Replace: "replaced"}[i.Kind]
}

// Show prints the draft for reading, conflicts included.
func (d Draft) Show() string {
	var out strings.Builder
	path := ""
	for _, item := range d.Items() {
		if item.File.Path != path {
			path = item.File.Path
			fmt.Fprintf(&out, "--- a/%s\n+++ b/%[1]s\n", quote(path))
		}
		out.WriteString(item.Diff())
	}
	return out.String()
}

// Summary says how much each file changes, as in "cart.go +3 -1", one to a line.
func (d Draft) Summary() string {
	var out strings.Builder
	for f, old := range d.shown() {
		note, hunks := Item{Hunk: f.Hunks[0], From: old}.note(), f.Hunks
		if old != nil {
			hunks = asEdit(*old, f).Hunks
		}
		added, removed := 0, 0
		for _, h := range hunks {
			added, removed = added+h.Added(), removed+h.Removed()
		}
		if fmt.Fprintf(&out, "%s +%d -%d", quote(f.Path), added, removed); note != "" {
			fmt.Fprintf(&out, " (%s)", note)
		}
		out.WriteString("\n")
	}
	return out.String()
}
