package edit

import (
	"fmt"
	"slices"
	"strings"

	"jarvis/index/text"
)

// A Patch changes one file. From is "" if it creates the file, and To is "" if it deletes it.
type Patch struct {
	From, To   string
	Executable bool // the file that it creates is
	Hunks      []Hunk
}

// A Hunk is found by its text. Its line number only decides between equal matches.
type Hunk struct {
	Line  int // of its first old line, from 1; 0 if the patch does not say
	Lines []Line
}

// A Line of a hunk is context (' '), removed ('-') or added ('+').
type Line struct {
	Sign      byte
	Text      string
	NoNewline bool
}

// Apply returns content with every hunk applied, or says which one does not fit.
func (p Patch) Apply(content string) (string, error) {
	lines, ending := text.Lines(content), text.Ending(content)
	var out []string
	copied, drift := 0, 0
	for i, h := range p.Hunks {
		at, err := h.find(lines, copied, drift)
		if err != nil {
			return "", fmt.Errorf("hunk %d %w", i+1, err)
		}
		if h.Line > 0 {
			drift = at - (h.Line - 1)
		}
		out = append(out, lines[copied:at]...)
		for _, line := range h.Lines {
			switch {
			case line.Sign == '+' && line.NoNewline:
				out = append(out, line.Text)
			case line.Sign == '+':
				out = append(out, line.Text+ending)
			case line.Sign == ' ':
				out = append(out, lines[at])
				at++
			default:
				at++
			}
		}
		copied = at
	}
	out = append(out, lines[copied:]...)
	for i := range len(out) - 1 {
		if !strings.HasSuffix(out[i], "\n") {
			out[i] += ending
		}
	}
	return strings.Join(out, ""), nil
}

// find returns the index, at or after from, at which the hunk's old lines stand.
func (h Hunk) find(lines []string, from, drift int) (int, error) {
	var old []string
	for _, line := range h.Lines {
		if line.Sign != '+' {
			old = append(old, line.Text)
		}
	}
	var places []int
	for at := from; at+len(old) <= len(lines); at++ {
		if slices.EqualFunc(old, lines[at:at+len(old)], func(want, have string) bool { return want == text.TrimEnding(have) }) {
			places = append(places, at)
		}
	}
	switch stated := h.Line - 1 + drift; {
	case len(places) == 1:
		return places[0], nil
	case len(places) == 0:
		return 0, fmt.Errorf("does not match the file at or after line %d; read the file again, and quote its current lines exactly", from+1)
	case h.Line > 0 && slices.Contains(places, stated):
		return stated, nil
	}
	return 0, fmt.Errorf("matches lines %s; add context lines", listLines(places))
}
