package text

import (
	"fmt"
	"regexp"
	"strings"
)

// An Excerpt keeps the head and the tail of a text of any length, Limit bytes in all.
type Excerpt struct {
	Limit      int
	total      int
	head, tail []byte
}

// Add appends a piece.
func (e *Excerpt) Add(piece string) {
	e.total += len(piece)
	half := e.Limit / 2
	n := min(len(piece), half-len(e.head))
	e.head, e.tail = append(e.head, piece[:n]...), append(e.tail, piece[max(n, len(piece)-half):]...)
	if extra := len(e.tail) - half; extra > 0 {
		e.tail = e.tail[:copy(e.tail, e.tail[extra:])]
	}
}

// Head returns the part before any cut.
func (e *Excerpt) Head() string { return string(e.head) }

// Text returns the excerpt. If it is cut, a line in the gap says so, and why.
func (e *Excerpt) Text(why string) string {
	gap := ""
	if missing := e.total - len(e.head) - len(e.tail); missing > 0 {
		gap = fmt.Sprintf("\n[cut: %d bytes left out, %s]\n", missing, why)
	}
	return string(e.head) + gap + string(e.tail)
}

var colour = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// WithoutColour takes a terminal's colours and cursor movements out of a program's output.
func WithoutColour(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return colour.ReplaceAllString(output, "")
}

// Cut returns the head and the tail of a text.
func Cut(content string, limit int, why string) string {
	e := Excerpt{Limit: limit}
	e.Add(content)
	return e.Text(why)
}
