package console

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

func TestHistoryKeepsItsNewerHalfAndSurvivesATornLine(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "history")
	var stored strings.Builder
	for i := range 1100 {
		fmt.Fprintf(&stored, `{"scope":"here","text":"#%d %s"}`+"\n", i, strings.Repeat("x", 1000))
	}
	Write(t, dir, "history", stored.String()+`{"scope":"he`+"\n"+`{"scope":"there","text":"foreign"}`+"\n")
	h, err := OpenHistory(file, "here")
	Check(t, err)
	Check(t, h.Add("two\n\tlines"))

	h, err = OpenHistory(file, "here")
	Check(t, err)
	Equal(t, []int{len(h.Search("#0 ")), len(h.Search("#1099 ")), len(h.Search("foreign"))}, []int{0, 1, 0})
	e := NewEditor()
	e.Set("unsent")
	h.Step(e, 1)
	Equal(t, e.Text(), "two\n\tlines")
	h.Step(e, -1)
	Equal(t, e.Text(), "unsent")
}
