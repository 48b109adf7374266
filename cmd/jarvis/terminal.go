package main

import (
	"bufio"
	"context"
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
	to        io.Writer
	isScreen  bool
	hasColour bool
	columns   func() int // if set, indented lines wrap to so many

	strong, faint, good, bad, warn, accent, goodWord, badWord func(...any) string
	slanted, struck, keyword, name                            func(...any) string
}

func newTerminal(file *os.File) *terminal {
	isScreen := isTerminal(file) && os.Getenv("TERM") != "dumb"
	return styledTerminal(file, isScreen, isScreen && os.Getenv("NO_COLOR") == "")
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func styledTerminal(to io.Writer, isScreen, hasColour bool) *terminal {
	t := &terminal{to: to, isScreen: isScreen, hasColour: hasColour}
	style := func(attributes ...color.Attribute) func(...any) string {
		c := color.New(attributes...)
		if c.DisableColor(); hasColour {
			c.EnableColor()
		}
		return c.Sprint
	}
	t.strong, t.faint, t.accent = style(color.Bold), style(color.Faint), style(color.FgCyan)
	t.good, t.bad, t.warn = style(color.FgGreen), style(color.FgRed), style(color.FgYellow)
	t.goodWord, t.badWord = style(color.FgGreen, color.ReverseVideo), style(color.FgRed, color.ReverseVideo)
	t.slanted, t.struck, t.keyword, t.name = style(color.Italic), style(color.CrossedOut), style(color.FgMagenta), style(color.FgBlue)
	return t
}

func (t *terminal) printf(format string, arguments ...any) {
	_, _ = fmt.Fprintf(t.to, format, arguments...) // batch reports a failure where it matters
}

func (t *terminal) indented(style func(...any) string, lines string) {
	if lines = clean(lines); t.columns != nil {
		lines = strings.Join(wrap(lines, max(t.columns()-2, minColumns)), "\n")
	}
	for line := range strings.Lines(lines) {
		t.printf("  %s\n", style(strings.TrimSuffix(line, "\n")))
	}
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

// interruptible gives up on a read of standard input, which itself cannot be interrupted, when ctx ends.
func interruptible[T any](ctx context.Context, read func() (T, error)) (none T, err error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		return value, err
	}
}
