package store_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/learn"
	"jarvis/daemon/store"
	. "jarvis/index/testkit"
)

// suite runs what every kind of store must pass. fresh returns the options of an empty one.
func suite(t *testing.T, fresh func(*testing.T) store.Options) {
	for name, test := range map[string]func(*testing.T, *opened){
		"an append is all or none":      appendIsAllOrNone,
		"values come back exactly":      valuesComeBackExactly,
		"drafts and grants are emptied": draftsAndGrantsAreEmptied,
		"a conversation is deleted":     conversationIsDeleted,
		"events are visited":            eventsAreVisited,
		"todos":                         todos,
		"memories":                      memories,
		"callers run together":          callersRunTogether,
		"workspaces are apart":          workspacesAreApart,
	} {
		t.Run(name, func(t *testing.T) { test(t, open(t, fresh(t))) })
	}
	t.Run("daemons start together", func(t *testing.T) { daemonsStartTogether(t, fresh(t)) })
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v; want %v", err, want)
	}
}

func appendIsAllOrNone(t *testing.T, s *opened) {
	s.add("c", land(1, "x"), land(2, "x"))
	for _, seq := range []int64{1, 2, 4} {
		is(t, s.try("c", land(seq, "y")), agent.ErrBehind)
	}
	is(t, s.try("new", say(2, "y")), agent.ErrBehind)
	clashing, malformed := land(3, "y"), land(3, "y")
	clashing.Step.Number = 2
	malformed.Event.Data = event.ApprovalRequest{Arguments: json.RawMessage("{")}
	Fails(t, s.try("c", clashing))
	Fails(t, s.try("c", malformed))
	s.holds(landed(2, "x"))
	s.add("c", land(3, "x"))
	s.holds(landed(3, "x"))
	_, err := s.StepFiles(t.Context(), 2)
	Fails(t, err, "step 2 has left the history")
}

func valuesComeBackExactly(t *testing.T, s *opened) {
	const id, text = `../c\x? '`, "'); DROP TABLE jarvis_events; -- ? $1 \\ \x00 🙂 中文 \r\n"
	names := []string{"a", "A", "a ", "á", "\xff", "\xfe", `"\xff"`, "`a`", text, strings.Repeat("p", 5000) + "1", strings.Repeat("p", 5000) + "2"}
	slices.Sort(names)
	record := agent.Record{ID: id, Seq: 7, Title: text, Prompted: noon, Origin: event.Place{Path: text, Line: 3}}
	u := agent.Update{Step: &agent.Step{Number: 1 << 40, Conversation: id, Paths: names, Folders: names}, Grants: slices.Concat(names, names)}
	u.Event = event.Event{Seq: 7, Time: noon, Data: event.AssistantMessage{
		Content: text, ToolCalls: []event.Call{{Arguments: json.RawMessage(`{"z":1.0,"a":1e2,"z":"\u00e9\u0000é"}`)}},
	}}
	for _, name := range names {
		f := file(name, text+"\xff")
		f.From = name + "~"
		u.Files, u.StepFiles = append(u.Files, f), append(u.StepFiles, f)
	}
	Check(t, s.Append(t.Context(), record, u))
	s.holds(contents{
		Records: []agent.Record{record}, Events: map[string][]event.Event{id: {u.Event}}, Drafts: map[string]draft.Draft{id: u.Files},
		Steps: []agent.Step{*u.Step}, StepFiles: []draft.Draft{u.StepFiles}, Grants: names,
	})
	for _, other := range []string{strings.ToUpper(id), id + " ", "\x00\xff", ""} {
		Equal(t, must(s.Events(t.Context(), other, 0))(t), nil)
	}
}

func draftsAndGrantsAreEmptied(t *testing.T, s *opened) {
	u := say(2, "x")
	u.Files, u.Forget = []draft.File{{Path: "pending"}}, []int64{1}
	s.add("c", land(1, "x"), u)
	Check(t, s.ForgetGrants(t.Context()))
	s.holds(contents{Records: []agent.Record{{ID: "c", Seq: 2}}, Events: landed(2, "x").Events})
}

func conversationIsDeleted(t *testing.T, s *opened) {
	s.add("c", land(1, "x"))
	u := say(1, "y")
	u.Files, u.Step = []draft.File{file("other", "y")}, &agent.Step{Number: 9, Conversation: "d"}
	s.add("d", u, say(2, "y"))
	Check(t, s.Delete(t.Context(), "d"))
	Check(t, s.Delete(t.Context(), "d"))
	is(t, s.try("d", say(3, "y")), agent.ErrBehind)
	s.holds(landed(1, "x"))

	s.add("d", say(1, "anew"))
	Equal(t, s.contents().Events["d"], []event.Event{say(1, "anew").Event})
}

func eventsAreVisited(t *testing.T, s *opened) {
	done, later := say(2, ""), say(3, "")
	done.Event.Data = event.Done{}
	later.Event.Data = event.Unknown{Name: "later", JSON: json.RawMessage(`{"type":"later","seq":3,"time":"2026-01-02T12:00:00.123456789Z","new":1}`)}
	s.add("c", say(1, "a"), done, later)
	s.add("d", say(1, "b"))
	visited := map[string][]event.Event{}
	visit := func(id string, e event.Event) { visited[id] = append(visited[id], e) }
	Check(t, s.EachEvent(t.Context(), nil, visit))
	Check(t, s.EachEvent(t.Context(), []string{event.UserMessage{}.Type(), "later"}, visit))
	Equal(t, visited, map[string][]event.Event{"c": {say(1, "a").Event, later.Event}, "d": {say(1, "b").Event}})
}

func todos(t *testing.T, s *opened) {
	ctx := t.Context()
	all := []event.Todo{{ID: "z", Created: noon}, {ID: "a", Created: noon.Add(time.Nanosecond)}, {ID: "A", Created: noon.Add(time.Hour)}}
	for _, todo := range all {
		Check(t, s.AddTodo(ctx, todo))
	}
	Fails(t, s.AddTodo(ctx, event.Todo{ID: "z"}), "there is a todo z already")
	all[1].Notes = "\x00🙂"
	for range 2 { // the second changes nothing
		Equal(t, must(s.ChangeTodo(ctx, "a", func(todo *event.Todo) { todo.Notes = "\x00🙂" }))(t), all[1])
	}
	_, err := s.ChangeTodo(ctx, "Z", func(*event.Todo) {})
	is(t, err, agent.ErrNoTodo)
	is(t, s.DeleteTodos(ctx, []string{"a", "missing"}), agent.ErrNoTodo)
	s.holds(contents{Todos: all})
	Check(t, s.DeleteTodos(ctx, []string{"z", "a", "z"}))
	s.holds(contents{Todos: all[2:]})
}

func memories(t *testing.T, s *opened) {
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			Check(t, s.ChangeMemory(t.Context(), fmt.Sprint("m", i%2), func(m *learn.Memory) { m.Text += "中" }))
		})
	}
	writers.Wait()
	all, revision, err := s.Memories(t.Context(), 0)
	Check(t, err)
	slices.SortFunc(all, func(a, b learn.Memory) int { return strings.Compare(a.ID, b.ID) })
	Equal(t, all, []learn.Memory{{ID: "m0", Text: "中中中中"}, {ID: "m1", Text: "中中中中"}})
	Check(t, s.ChangeMemory(t.Context(), "m0", func(m *learn.Memory) { m.Kind, m.Text = learn.Forgotten, "" }))
	changed, revision, err := s.Memories(t.Context(), revision)
	Check(t, err)
	Equal(t, changed, []learn.Memory{{ID: "m0", Kind: learn.Forgotten}})
	changed, _, err = s.Memories(t.Context(), revision)
	Check(t, err)
	Equal(t, len(changed), 0)
	s.holds(s.contents())
}

func callersRunTogether(t *testing.T, s *opened) { race(t, s, s) }

// race writes through several stores at once, which must all hold one workspace.
func race(t *testing.T, stores ...*opened) {
	const callers, rounds = 4, 5
	Check(t, stores[0].AddTodo(t.Context(), event.Todo{ID: "count"}))
	var won sync.Map
	var group errgroup.Group
	for caller := range callers {
		s := stores[caller%len(stores)]
		group.Go(func() error {
			for seq := int64(1); seq <= rounds; seq++ {
				own := say(seq, "x")
				own.Files = []draft.File{file(fmt.Sprint(seq), "x")}
				_, err := s.ChangeTodo(t.Context(), "count", func(todo *event.Todo) { todo.Notes += "." })
				if err = errors.Join(err, s.try(fmt.Sprint(caller), own)); err != nil {
					return err
				}
				if err := s.try("contested", say(seq, "x")); err != nil && !errors.Is(err, agent.ErrBehind) {
					return err
				} else if err == nil {
					if _, twice := won.LoadOrStore(seq, true); twice {
						return fmt.Errorf("two callers stored event %d", seq)
					}
				}
			}
			return nil
		})
	}
	Check(t, group.Wait())
	c := stores[0].contents()
	Equal(t, len(c.Todos[0].Notes), callers*rounds)
	Equal(t, len(c.Events), callers+1)
	for _, events := range c.Events {
		Equal(t, events, landed(rounds, "x").Events["c"])
	}
}

func workspacesAreApart(t *testing.T, s *opened) {
	ctx, want := t.Context(), landed(1, "x")
	want.Todos = []event.Todo{{ID: "t"}}
	s.add("c", land(1, "x"))
	Check(t, s.AddTodo(ctx, want.Todos[0]))
	defer must(s.Claim(ctx, "c"))(t)()

	o := s.options
	o.Workspace = "W"
	other := open(t, o)
	Equal(t, other.contents(), contents{})
	Equal(t, must(other.Events(ctx, "c", 0))(t), nil)
	Check(t, other.EachEvent(ctx, []string{event.UserMessage{}.Type()}, func(string, event.Event) { t.Error("visited another workspace") }))
	is(t, other.try("c", say(2, "y")), agent.ErrBehind)
	is(t, other.DeleteTodos(ctx, []string{"t"}), agent.ErrNoTodo)
	_, err := other.ChangeTodo(ctx, "t", func(*event.Todo) {})
	is(t, err, agent.ErrNoTodo)
	must(other.Claim(ctx, "c"))(t)()
	other.add("c", land(1, "y"), land(2, "y"))
	Check(t, errors.Join(other.Delete(ctx, "c"), other.ForgetGrants(ctx)))
	s.holds(want)
}

func daemonsStartTogether(t *testing.T, o store.Options) {
	var group errgroup.Group
	for n := range 4 {
		o := o
		o.Workspace, o.DataDir = fmt.Sprint(n), t.TempDir()
		group.Go(func() error {
			s, err := store.Open(t.Context(), o)
			if err != nil {
				return err
			}
			return errors.Join(s.AddTodo(t.Context(), event.Todo{ID: "t"}), s.Close())
		})
	}
	Check(t, group.Wait())
}
