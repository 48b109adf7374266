package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/term"
)

// A terminal is one output stream. It has colour if it is a screen and NO_COLOR is unset.
type terminal struct {
	to       io.Writer
	isScreen bool

	strong, faint, good, bad, warn, accent func(...any) string
}

func newTerminal(file *os.File) *terminal {
	t := &terminal{to: file, isScreen: term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
	style := func(attribute color.Attribute) func(...any) string {
		c := color.New(attribute)
		if c.DisableColor(); t.isScreen && os.Getenv("NO_COLOR") == "" {
			c.EnableColor()
		}
		return c.Sprint
	}
	t.strong, t.faint, t.accent = style(color.Bold), style(color.Faint), style(color.FgCyan)
	t.good, t.bad, t.warn = style(color.FgGreen), style(color.FgRed), style(color.FgYellow)
	return t
}

func (t *terminal) printf(format string, arguments ...any) {
	_, _ = fmt.Fprintf(t.to, format, arguments...) // batch reports a failure where it matters
}

// batch writes all that draw prints in few system calls, and reports a failure to write.
func (t *terminal) batch(draw func()) error {
	direct := t.to
	buffer := bufio.NewWriterSize(direct, 64<<10)
	t.to = buffer
	draw()
	t.to = direct
	return buffer.Flush()
}

// data returns a file's text: exact in a pipe, where a program reads it, and clean on a screen.
func (t *terminal) data(text string) string {
	if t.isScreen {
		return clean(text)
	}
	return text
}

// clean makes text from a model, a command or a file unable to steer the terminal.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case r == '\n' || r == '\t' || !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r):
			return r
		case r < ' ':
			return '␀' + r
		}
		return unicode.ReplacementChar
	}, text)
}

// patch prints a diff, in colour on a screen.
func (t *terminal) patch(patch string) {
	for line := range strings.Lines(t.data(patch)) {
		content := strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
			content = t.strong(content)
		case strings.HasPrefix(line, "@@"):
			content = t.accent(content)
		case strings.HasPrefix(line, "+"):
			content = t.good(content)
		case strings.HasPrefix(line, "-"):
			content = t.bad(content)
		}
		t.printf("%s\n", content)
	}
}
