package console

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	. "jarvis/index/testkit"
)

func TestAPasteIsKeptOrDeletedWhole(t *testing.T) {
	const paste = "a\tb"
	left, right := tea.KeyPressMsg{Code: tea.KeyLeft}, tea.KeyPressMsg{Code: tea.KeyRight}
	control := func(letter rune) tea.KeyPressMsg { return tea.KeyPressMsg{Code: letter, Mod: tea.ModCtrl} }
	for name, c := range map[string]struct {
		keys []tea.KeyPressMsg
		want string // once a ! is typed
	}{
		"backspace":   {[]tea.KeyPressMsg{{Code: tea.KeyBackspace}}, "看 !"},
		"delete word": {[]tea.KeyPressMsg{control('w')}, "看 !"},
		"delete":      {[]tea.KeyPressMsg{left, {Code: tea.KeyDelete}}, "看 !"},
		"before it":   {[]tea.KeyPressMsg{left, {Code: tea.KeyBackspace}}, "看!" + paste},
		"left":        {[]tea.KeyPressMsg{left}, "看 !" + paste},
		"right":       {[]tea.KeyPressMsg{left, right}, "看 " + paste + "!"},
		"transpose":   {[]tea.KeyPressMsg{control('t')}, "看 " + paste + "!"},
	} {
		t.Run(name, func(t *testing.T) {
			e := NewEditor()
			e.Insert("看 ")
			e.Insert(paste)
			for _, key := range c.keys {
				e.Press(key)
			}
			e.Insert("!")
			Equal(t, e.Text(), c.want)
		})
	}
}

func TestARecalledPromptOfManyLinesCanBeEdited(t *testing.T) {
	lines := strings.Repeat("line\n", 2*maxPasteLines)
	e := NewEditor()
	e.Set(lines + "end?")
	e.Press(tea.KeyPressMsg{Code: tea.KeyBackspace})
	Equal(t, e.Text(), lines+"end")
}
