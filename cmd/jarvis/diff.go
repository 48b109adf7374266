package main

import (
	"strings"

	"jarvis/agent/draft"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// hunks draws hunks under the names of their files.
func (t *terminal) hunks(hunks []wire.Hunk) {
	for i, h := range hunks {
		if i == 0 || h.Path != hunks[i-1].Path {
			t.printf("%s%s\n", strings.Repeat("\n", min(i, 1)), t.strong(clean(h.Path)))
		}
		t.diff(h.Diff)
	}
}

// diff draws a diff for reading, with the changed words marked.
func (t *terminal) diff(diff string) {
	for lines := text.Lines(clean(diff)); len(lines) > 0; {
		old, rest := cutSide(lines, "-")
		next, rest := cutSide(rest, "+")
		if len(rest) < len(lines) {
			lines = rest
			oldRuns, nextRuns := draft.Words(old, next)
			t.side("-", oldRuns, t.bad, t.badWord)
			t.side("+", nextRuns, t.good, t.goodWord)
			continue
		}
		switch line := strings.TrimSuffix(lines[0], "\n"); {
		case strings.HasPrefix(line, "@@ conflict"):
			t.printf("%s\n", t.warn(line))
		case strings.HasPrefix(line, "@@"):
			t.printf("%s\n", t.accent(line))
		default:
			t.printf("%s\n", line)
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

func (t *terminal) side(sign string, runs []draft.Run, plain, changed func(...any) string) {
	startsLine := true
	for _, run := range runs {
		style := plain
		if run.Changed {
			style = changed
		}
		for piece := range strings.Lines(run.Text) {
			if startsLine {
				t.printf("%s", plain(sign))
			}
			piece, startsLine = strings.CutSuffix(piece, "\n")
			if t.printf("%s", style(piece)); startsLine {
				t.printf("\n")
			}
		}
	}
}
