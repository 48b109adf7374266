package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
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
	n := min(len(piece), e.Limit-half-len(e.head))
	e.head, e.tail = append(e.head, piece[:n]...), append(e.tail, piece[max(n, len(piece)-half):]...)
	if extra := len(e.tail) - half; extra > 0 {
		e.tail = e.tail[:copy(e.tail, e.tail[extra:])]
	}
}

// Head returns the part before any cut.
func (e *Excerpt) Head() string { return string(e.head) }

// Text returns the excerpt. If it is cut, a line in the gap says so, and why.
func (e *Excerpt) Text(why string) string {
	head, tail := string(e.head), string(e.tail)
	if len(head)+len(tail) == e.total {
		return head + tail
	}
	// A character that the gap splits goes with it.
	for at := max(len(head)-utf8.UTFMax+1, 0); at < len(head); at++ {
		if !utf8.FullRuneInString(head[at:]) {
			head = head[:at]
		}
	}
	for n := 1; n < utf8.UTFMax && tail != "" && !utf8.RuneStart(tail[0]); n++ {
		tail = tail[1:]
	}
	return fmt.Sprintf("%s\n[cut: %d bytes left out, %s]\n%s", head, e.total-len(head)-len(tail), why, tail)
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
