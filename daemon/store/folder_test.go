package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/agent/event"
	"jarvis/daemon/store"
	. "jarvis/index/testkit"
)

// written returns a closed JSON store that holds landed(2, "x"), and its workspace's folder.
func written(t *testing.T) (o store.Options, dir string) {
	o = local(t, "json")
	s := open(t, o)
	s.add("c", land(1, "x"), land(2, "x"))
	Check(t, s.Close())
	return o, find(t, o, "store/*")
}

func TestJSONSurvivesAWriteThatStopsAnywhere(t *testing.T) {
	t.Parallel()
	o, dir := written(t)
	order := []string{"steps/3.json", "conversations/c.jsonl", "state.jsonl"}
	before := []string{"", Read(t, dir, order[1]), Read(t, dir, order[2])}
	s, u := open(t, o), land(3, "lost")
	u.Forget = nil
	s.add("c", u)
	Check(t, s.Close())
	for i, name := range order {
		whole := Read(t, dir, name)
		for _, size := range []int{len(before[i]), len(before[i]) + 1, len(whole) - 2} {
			copied := o
			copied.Root = t.TempDir()
			Check(t, os.CopyFS(copied.Root, os.DirFS(o.Root)))
			torn := find(t, copied, "store/*")
			for later := i + 1; later < len(order); later++ {
				Write(t, torn, order[later], before[later])
			}
			Write(t, torn, name, whole[:size])
			open(t, copied).goesOn(2, "x")
		}
	}
}

func TestJSONMayPassThroughAnEditor(t *testing.T) {
	t.Parallel()
	o, dir := written(t)
	for _, name := range []string{"state.jsonl", "conversations/c.jsonl", "steps/2.json"} {
		Write(t, dir, name, "\ufeff\r\n"+strings.ReplaceAll(strings.TrimSpace(Read(t, dir, name)), "\n", "\r\n \r\n"))
	}
	open(t, o).goesOn(2, "x")
}

func TestDamagedJSONIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	o, dir := written(t)
	s := open(t, o)
	for _, content := range []string{"", "{\n"} {
		Write(t, dir, "conversations/c.jsonl", content)
		Write(t, dir, "steps/2.json", content)
		Check(t, s.Close())
		s = open(t, o) // a start reads neither
		Fails(t, s.try("c", say(3, "x")), "c.jsonl is damaged", "backup")
		_, err := s.StepFiles(t.Context(), 2)
		Fails(t, err, "2.json is damaged")
	}
	Check(t, s.Close())
	for content, complaint := range map[string]string{
		"":                               "state.jsonl is damaged (its first line gives no format)",
		"{\"format\":1}\n\n{\n{}\n":      "state.jsonl is damaged (line 3",
		"{\"format\":2}\nanything\ntorn": "a newer Jarvis wrote it",
	} {
		Write(t, dir, "state.jsonl", content)
		before := Survey(t, o.Root)
		refused(t, o, complaint)
		Equal(t, Survey(t, o.Root), before)
	}
	Check(t, os.Remove(filepath.Join(dir, "state.jsonl")))
	refused(t, o, "state.jsonl is damaged (it is missing)")
}

func TestJSONFreesWhatNoLongerCounts(t *testing.T) {
	t.Parallel()
	o, text := local(t, "json"), strings.Repeat("private ", 4000)
	s, want := open(t, o), landed(12, text)
	want.Todos = []event.Todo{{ID: "t"}}
	Check(t, s.AddTodo(t.Context(), want.Todos[0]))
	for seq := range int64(12) {
		s.add("c", land(seq+1, text))
	}
	dir := find(t, o, "store/*")
	Equal(t, filepath.Base(find(t, o, "store/*/steps/*")), "12.json")
	if size := len(Read(t, dir, "state.jsonl")); size > 10*len(text) {
		t.Errorf("the state file has grown to %d bytes", size)
	}
	s.holds(want)

	Check(t, s.Delete(t.Context(), "c"))
	Lacks(t, fmt.Sprint(Survey(t, dir), Read(t, dir, "state.jsonl")), "c.jsonl", "12.json", `"record"`)
}
