package console

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	. "jarvis/index/testkit"
)

func FuzzChoices(f *testing.F) {
	for _, seed := range []string{"y", " No, use make ", "a thought", "n：不要", "y,n", ","} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		key, reason := Choices{All: "y,n,a,d", Reasoned: "n"}.Parse(line)
		bare := strings.ToLower(strings.TrimSpace(afterKey.ReplaceAllString(line, " ")))
		switch key {
		case "":
			Equal(t, reason, "")
		case "n":
			if !strings.HasPrefix(bare, "n") || !strings.HasSuffix(strings.TrimSpace(line), reason) {
				t.Fatalf("denied for %q", reason)
			}
		default: // what approves, or lasts, is the whole line
			Equal(t, []string{strings.TrimSuffix(bare, "es"), reason}, []string{key, ""})
		}
	})
}

// Each byte is a key. Whatever is pressed, no piece of a paste's label is left to be sent in its place.
func FuzzEditor(f *testing.F) {
	keys := []tea.KeyPressMsg{
		{Code: tea.KeyLeft}, {Code: tea.KeyRight}, {Code: tea.KeyUp}, {Code: tea.KeyDown}, {Code: tea.KeyBackspace}, {Code: tea.KeyDelete},
	}
	for _, letter := range "aejktuw" {
		keys = append(keys, tea.KeyPressMsg{Code: letter, Mod: tea.ModCtrl})
	}
	for _, letter := range "bcdflu" {
		keys = append(keys, tea.KeyPressMsg{Code: letter, Mod: tea.ModAlt})
	}
	texts := []string{"看", " ", "\t"}
	f.Add([]byte{19, 21, 20, 21, 0, 4, 12, 13, 15})
	f.Add([]byte{21, 8, 19, 19, 2, 20})
	f.Fuzz(func(t *testing.T, typed []byte) {
		e := NewEditor()
		for _, b := range typed[:min(len(typed), 24)] {
			if n := int(b) % (len(keys) + len(texts)); n < len(keys) {
				e.Press(keys[n])
			} else {
				e.Insert(texts[n-len(keys)])
			}
			e.Draw(&Frame{}, "", 30, 5)
			Equal(t, strings.Trim(e.Text(), "看 \t\n"), "")
		}
		e.ReplaceWord("看")
		Equal(t, strings.Trim(e.Text(), "看 \t\n"), "")
	})
}

// Whatever a crash or another program has left in the file, the next entry is kept.
func FuzzHistory(f *testing.F) {
	f.Add([]byte(`{"scope":"here","text":"one"}` + "\n"))
	f.Add([]byte(`{"scope":"here","te`))
	f.Fuzz(func(t *testing.T, stored []byte) {
		file := filepath.Join(t.TempDir(), "history")
		Check(t, os.WriteFile(file, stored, 0o600))
		h, err := OpenHistory(file, "here")
		Check(t, err)
		Check(t, h.Add("the next"))
		h, err = OpenHistory(file, "here")
		Check(t, err)
		e := NewEditor()
		h.Step(e, 1)
		Equal(t, e.Text(), "the next")
	})
}
