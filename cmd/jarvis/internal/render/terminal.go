// Package render draws Jarvis's results and events for a terminal or a pipe.
//
// Text from a model, a command or a file passes through Clean before it is styled, so none of it can steer the terminal.
package render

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

// A Terminal is one output stream. It has colour if it is a screen and NO_COLOR is unset.
type Terminal struct {
	To        io.Writer
	IsScreen  bool
	HasColour bool
	Columns   func() int // if set, indented lines wrap to so many

	Strong, Faint, Good, Bad, Warn, Accent            func(...any) string
	goodWord, badWord, slanted, struck, keyword, name func(...any) string
}

// NewTerminal finds out what a file can show.
func NewTerminal(file *os.File) *Terminal {
	isScreen := term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return Styled(file, isScreen, isScreen && os.Getenv("NO_COLOR") == "")
}

// Styled returns one for any writer.
func Styled(to io.Writer, isScreen, hasColour bool) *Terminal {
	t := &Terminal{To: to, IsScreen: isScreen, HasColour: hasColour}
	style := func(attributes ...color.Attribute) func(...any) string {
		c := color.New(attributes...)
		if c.DisableColor(); hasColour {
			c.EnableColor()
		}
		return c.Sprint
	}
	t.Strong, t.Faint, t.Accent = style(color.Bold), style(color.Faint), style(color.FgCyan)
	t.Good, t.Bad, t.Warn = style(color.FgGreen), style(color.FgRed), style(color.FgYellow)
	t.goodWord, t.badWord = style(color.FgGreen, color.ReverseVideo), style(color.FgRed, color.ReverseVideo)
	t.slanted, t.struck, t.keyword, t.name = style(color.Italic), style(color.CrossedOut), style(color.FgMagenta), style(color.FgBlue)
	return t
}

// Printf writes as fmt.Printf does. Text from outside must be made clean first.
func (t *Terminal) Printf(format string, arguments ...any) {
	_, _ = fmt.Fprintf(t.To, format, arguments...) // Batch reports a failure where it matters
}

// Indented cleans lines, and draws them indented in a style.
func (t *Terminal) Indented(style func(...any) string, lines string) {
	if lines = Clean(lines); t.Columns != nil {
		lines = strings.Join(Wrap(lines, max(t.Columns()-2, minColumns)), "\n")
	}
	for line := range strings.Lines(lines) {
		t.Printf("  %s\n", style(strings.TrimSuffix(line, "\n")))
	}
}

// Note draws a remark that is neither a result nor an error.
func (t *Terminal) Note(message string) { t.Printf("%s %s\n", t.Warn("note:"), Clean(message)) }

// Row draws a value in a column, after its label.
func (t *Terminal) Row(label, value string) {
	t.Printf("%s %s\n", t.Faint(fmt.Sprintf("%-10s", label)), Clean(value))
}

// Batch writes all that draw prints in few system calls, and reports a failure to write.
func (t *Terminal) Batch(draw func()) error {
	direct := t.To
	buffer := bufio.NewWriterSize(direct, 64<<10)
	t.To = buffer
	draw()
	t.To = direct
	return buffer.Flush()
}

// Data returns a file's text: exact in a pipe, where a program reads it, and clean on a screen.
func (t *Terminal) Data(text string) string {
	if t.IsScreen {
		return Clean(text)
	}
	return text
}

// Clean makes text from a model, a command or a file unable to steer the terminal.
func Clean(text string) string {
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
