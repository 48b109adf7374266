// Package console is a terminal that keeps its scrollback, with a few live lines below it.
//
// What is written goes to the scrollback once, and is never drawn again. Only the live
// lines are. The terminal is never queried, so nothing waits for its answer. The package
// knows nothing of Jarvis, and trusts its caller to clean the text that it shows.
package console

import (
	"bytes"
	"cmp"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// A Screen is for one goroutine. A dumb terminal edits its own lines, and gets no escape sequence.
type Screen struct {
	in, out *os.File
	dumb    bool
	cooked  *term.State
	written []byte // for the scrollback, and not yet sent
	shown   Frame
}

// A Frame is the live lines, and the cursor's place among them.
type Frame struct {
	Lines       []string
	Row, Column int
	Prompt      string // all that a dumb terminal shows
}

// Open takes the terminal over, until Close.
func Open(in, out *os.File, dumb bool) (*Screen, error) {
	s := &Screen{in: in, out: out, dumb: dumb}
	return s, s.take()
}

func (s *Screen) take() (err error) {
	if s.dumb {
		return nil
	}
	if s.cooked, err = term.MakeRaw(int(s.in.Fd())); err == nil {
		_, err = s.out.WriteString(ansi.SetModeBracketedPaste)
	}
	return err
}

// Close sends what is written, removes the live lines, and gives the terminal back.
func (s *Screen) Close() {
	_ = s.Paint(Frame{}) // the terminal may be gone
	s.Restore()
}

// Restore only gives the terminal back. Any goroutine may call it as it panics.
func (s *Screen) Restore() {
	if s.cooked != nil {
		_, _ = s.out.WriteString(ansi.ResetModeBracketedPaste)
		_ = term.Restore(int(s.in.Fd()), s.cooked)
	}
}

// Suspend stops the process as Ctrl-Z would, and returns when it goes on.
func (s *Screen) Suspend() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	s.Close()
	if err := syscall.Kill(0, syscall.SIGTSTP); err == nil {
		select {
		case <-continued:
		case <-time.After(200 * time.Millisecond): // with no shell to return to, the signal is ignored
		}
	}
	return s.take()
}

// Clear empties the window.
func (s *Screen) Clear() {
	_, _ = s.out.WriteString(ansi.CursorHomePosition + ansi.EraseEntireScreen) // Paint reports a failure
	s.shown = Frame{}
}

// Size returns the window's columns and rows.
func (s *Screen) Size() (width, height int) {
	width, height, _ = term.GetSize(int(s.out.Fd()))
	return cmp.Or(width, 80), cmp.Or(height, 24)
}

// Write adds to the scrollback. Whole lines appear at the next Paint.
func (s *Screen) Write(text []byte) (int, error) {
	s.written = append(s.written, text...)
	return len(text), nil
}

// Paint replaces the live lines with what was written and a new frame, in one write.
func (s *Screen) Paint(f Frame) error {
	whole := bytes.LastIndexByte(s.written, '\n') + 1
	lasting := string(s.written[:whole])
	s.written = s.written[whole:]
	if s.dumb {
		return s.paintDumb(lasting, f.Prompt)
	}
	width, height := s.Size()
	f = f.within(width, height)
	if lasting == "" && f.Row == s.shown.Row && f.Column == s.shown.Column && slices.Equal(f.Lines, s.shown.Lines) {
		return nil
	}
	// Erasing starts in the second column, since tmux copies a window that is erased whole into its scrollback.
	erase := up(s.shown.rowsAboveCursor(width)) + "\r " + ansi.EraseScreenBelow + "\r" + ansi.EraseLineRight
	body := strings.ReplaceAll(lasting+strings.Join(f.Lines, "\n"), "\n", "\r\n")
	place := up(len(f.Lines)-1-f.Row) + ansi.CursorHorizontalAbsolute(f.Column+1)
	s.shown = f
	_, err := s.out.WriteString(ansi.SetModeSynchronizedOutput + erase + body + place + ansi.ResetModeSynchronizedOutput)
	return err
}

func (s *Screen) paintDumb(lasting, prompt string) error {
	if lasting == "" && prompt == s.shown.Prompt {
		return nil
	}
	if s.shown.Prompt != "" {
		lasting = "\n" + lasting
	}
	s.shown.Prompt = prompt
	_, err := s.out.WriteString(lasting + prompt)
	return err
}

func up(rows int) string {
	if rows <= 0 {
		return ""
	}
	return ansi.CursorUp(rows)
}

// within cuts a frame to the window. A line that scrolled out of it could not be erased.
func (f Frame) within(width, height int) Frame {
	above := min(max(len(f.Lines)-height, 0), f.Row)
	f.Lines, f.Row = slices.Clone(f.Lines[above:min(len(f.Lines), above+height)]), f.Row-above
	for i, line := range f.Lines {
		f.Lines[i] = ansi.Truncate(strings.ReplaceAll(line, "\t", "    "), width-1, "…")
	}
	return f
}

// rowsAboveCursor allows for a window that has narrowed since, and has folded the lines.
func (f Frame) rowsAboveCursor(width int) int {
	rows := f.Column / width
	for _, line := range f.Lines[:f.Row] {
		rows += 1 + max(ansi.StringWidth(line)-1, 0)/width
	}
	return rows
}
