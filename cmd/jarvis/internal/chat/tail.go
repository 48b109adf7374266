package chat

import (
	"strings"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/index/text"
)

// Of a command's output and of reasoning, so many of the last lines are shown.
const tailLines, maxTailBytes = 8, 8 << 10

// A tail is the end of a stream of text.
type tail struct {
	text    string
	dropped int // lines
}

func (t *tail) add(piece string) {
	lines := text.Lines(t.text + piece)
	over := max(len(lines)-tailLines, 0)
	t.text, t.dropped = strings.Join(lines[over:], ""), t.dropped+over
	t.text = strings.ToValidUTF8(t.text[max(len(t.text)-maxTailBytes, 0):], "")
}

// lines gives each as a terminal would leave it: a progress bar shows its last state.
func (t *tail) lines() (lines []string) {
	for line := range strings.Lines(text.WithoutColour(t.text)) {
		line = strings.TrimRight(line, "\r\n")
		lines = append(lines, render.Clean(line[strings.LastIndexByte(line, '\r')+1:]))
	}
	return lines
}
