package console

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// Past these, a paste shows as a label.
const maxPasteLines, maxPasteBytes = 8, 2000

// An Editor holds the text that is being typed.
type Editor struct {
	area   textarea.Model
	pastes []string // each label, then its text
}

// NewEditor returns an empty one.
func NewEditor() *Editor {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.DynamicHeight = "", false, true
	area.MaxWidth, area.MaxContentHeight = 0, 1<<20 // or MaxHeight would limit the text too
	area.KeyMap.InsertNewline = key.NewBinding(key.WithKeys("alt+enter", "shift+enter", "ctrl+j"))
	keys := &area.KeyMap
	// With no styles, a selection could not be seen.
	for _, selects := range []*key.Binding{
		&keys.SelectAll, &keys.SelectCharacterBackward, &keys.SelectCharacterForward,
		&keys.SelectWordBackward, &keys.SelectWordForward, &keys.SelectLineUp, &keys.SelectLineDown,
	} {
		selects.Unbind()
	}
	area.SetStyles(textarea.Styles{})
	area.SetVirtualCursor(false) // input methods draw at the terminal's own
	area.Focus()
	return &Editor{area: area}
}

// Press edits with a key. A paste's label counts as one character, since half of one would be sent in place of the paste.
func (e *Editor) Press(pressed tea.KeyPressMsg) {
	old, from := e.area.Value(), e.cursor()
	e.area, _ = e.area.Update(pressed)
	now, at := e.area.Value(), e.cursor()
	deleted := len(old) - len(now) // from the cursor on
	for pair := range slices.Chunk(e.pastes, 2) {
		start := strings.Index(old, pair[0])
		end := start + len(pair[0])
		switch inside := start < at && at < end; {
		case start < 0:
		case deleted > 0 && at < end && start < at+deleted:
			e.repeat(tea.KeyBackspace, at-start)
			e.repeat(tea.KeyDelete, end-at-deleted)
		case deleted == 0 && !strings.Contains(now, pair[0]): // its letters were swapped, or changed case
			e.area.SetValue(old)
		case now == old && inside && at < from:
			e.repeat(tea.KeyLeft, at-start)
		case now == old && inside:
			e.repeat(tea.KeyRight, end-at)
		}
	}
}

func (e *Editor) repeat(code rune, times int) {
	for range times {
		e.area, _ = e.area.Update(tea.KeyPressMsg{Code: code})
	}
}

// cursor returns its offset in the text area, in bytes.
func (e *Editor) cursor() int {
	before, word := e.Word()
	return len(before) + len(word)
}

// Insert adds text at the cursor. If it is long, or has tabs, which the text area would turn into spaces, a label stands for it.
func (e *Editor) Insert(text string) { e.insert(text, maxPasteLines) }

func (e *Editor) insert(text string, maxLines int) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; lines > maxLines || len(text) > maxPasteBytes || strings.Contains(text, "\t") {
		size := fmt.Sprint(lines, " lines")
		if lines == 1 {
			size = fmt.Sprint(len(text), " bytes")
		}
		label := fmt.Sprintf("[paste %d: %s]", len(e.pastes)/2+1, size)
		e.pastes, text = append(e.pastes, label, text), label
	}
	e.area, _ = e.area.Update(tea.PasteMsg{Content: text})
}

// Set replaces all the text. It is there to be edited, so many lines alone do not make it a label.
func (e *Editor) Set(text string) {
	e.area.Reset()
	e.pastes = nil
	e.insert(text, math.MaxInt)
}

// Text returns it, with the pastes in the place of their labels.
func (e *Editor) Text() string { return strings.NewReplacer(e.pastes...).Replace(e.area.Value()) }

// Word returns the word that ends at the cursor, and all that comes before it.
func (e *Editor) Word() (before, word string) {
	lines := strings.Split(e.area.Value(), "\n")[:e.area.Line()+1]
	lines[len(lines)-1] = string([]rune(lines[len(lines)-1])[:e.area.Column()])
	typed := strings.Join(lines, "\n")
	before = strings.TrimRightFunc(typed, func(r rune) bool { return !unicode.IsSpace(r) })
	return before, typed[len(before):]
}

// ReplaceWord puts text in that word's place.
func (e *Editor) ReplaceWord(text string) {
	for _, word := e.Word(); word != ""; _, word = e.Word() {
		e.Press(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
	e.Insert(text)
}

// AtTop reports whether the cursor is in the first row.
func (e *Editor) AtTop() bool { return e.area.Line() == 0 && e.area.LineInfo().RowOffset == 0 }

// AtBottom reports whether it is in the last.
func (e *Editor) AtBottom() bool {
	row := e.area.LineInfo()
	return e.area.Line() == e.area.LineCount()-1 && row.RowOffset >= row.Height-1
}

// Draw adds the text to a frame, after a marker, in at most so many columns and rows. The frame's cursor is then the editor's.
func (e *Editor) Draw(f *Frame, marker string, width, height int) {
	indent := ansi.StringWidth(marker)
	if width = max(width-indent-1, 2); width != e.area.Width() || height != e.area.MaxHeight {
		e.area.MaxHeight = height
		e.area.SetWidth(width)
		e.area, _ = e.area.Update(nil) // scrolls to the cursor
	}
	cursor := e.area.Cursor()
	f.Row, f.Column = len(f.Lines)+cursor.Y, indent+cursor.X
	for line := range strings.SplitSeq(ansi.Strip(e.area.View()), "\n") {
		f.Lines = append(f.Lines, marker+strings.TrimRight(line, " "))
		marker = strings.Repeat(" ", indent)
	}
}
