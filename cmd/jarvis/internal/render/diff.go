package render

import (
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Hunks draws hunks under the names of their files.
func (t *Terminal) Hunks(hunks []wire.Hunk) {
	for i, h := range hunks {
		if i == 0 || h.Path != hunks[i-1].Path {
			t.Printf("%s%s\n", strings.Repeat("\n", min(i, 1)), t.Strong(Clean(h.Path)))
		}
		t.Diff(h.Diff)
	}
}

// Diff draws a diff for reading, with the changed words marked.
func (t *Terminal) Diff(diff string) {
	if diff = Clean(diff); diff != "" && !strings.HasSuffix(diff, "\n") {
		diff += "\n"
	}
	for lines := text.Lines(diff); len(lines) > 0; {
		old, rest := cutSide(lines, "-")
		next, rest := cutSide(rest, "+")
		if len(rest) < len(lines) {
			lines = rest
			oldRuns, nextRuns := draft.Words(old, next)
			t.side("-", oldRuns, t.Bad, t.badWord)
			t.side("+", nextRuns, t.Good, t.goodWord)
			continue
		}
		switch line := strings.TrimSuffix(lines[0], "\n"); {
		case strings.HasPrefix(line, "@@ conflict"):
			t.Printf("%s\n", t.Warn(line))
		case strings.HasPrefix(line, "@@"):
			t.Printf("%s\n", t.Accent(line))
		default:
			t.Printf("%s\n", line)
		}
		lines = lines[1:]
	}
}

// cutSide takes the leading lines that have a sign, and returns their text without it.
func cutSide(lines []string, sign string) (side string, rest []string) {
	var out strings.Builder
	for ; len(lines) > 0 && strings.HasPrefix(lines[0], sign); lines = lines[1:] {
		out.WriteString(lines[0][1:])
	}
	return out.String(), lines
}

func (t *Terminal) side(sign string, runs []draft.Run, plain, changed func(...any) string) {
	startsLine := true
	for _, run := range runs {
		style := plain
		if run.Changed {
			style = changed
		}
		for piece := range strings.Lines(run.Text) {
			if startsLine {
				t.Printf("%s", plain(sign))
			}
			piece, startsLine = strings.CutSuffix(piece, "\n")
			if t.Printf("%s", style(piece)); startsLine {
				t.Printf("\n")
			}
		}
	}
}

// Decided says what was done to some hunks. Its notes are no result, so they have a terminal of their own.
func (t *Terminal) Decided(done string, d wire.Draft, notes *Terminal) {
	var paths []string
	for _, h := range d.Hunks {
		paths = append(paths, Clean(h.Path))
	}
	const maxPaths = 10
	if paths = slices.Compact(paths); len(paths) > maxPaths {
		paths = []string{text.Count(len(paths), "file")}
	}
	if len(d.Hunks) == 0 {
		t.Printf("No file needed changing.\n")
	} else {
		t.Printf("%s %s in %s\n", t.Strong(done), text.Count(len(d.Hunks), "hunk"), strings.Join(paths, ", "))
	}
	if len(d.Unsaved) > 0 {
		t.Printf("Changed in the editor, and not saved: %s\n", Clean(strings.Join(d.Unsaved, ", ")))
	}
	for _, note := range d.Notes {
		notes.Note(note)
	}
}
