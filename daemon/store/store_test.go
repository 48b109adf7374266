package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/learn"
	"jarvis/daemon/store"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) {
	if address := os.Getenv(writerVariable); address != "" {
		writeForEver(address)
	}
	if original := os.Getenv(migratorVariable); original != "" {
		migrateForEver(original)
	}
	os.Exit(Isolated{M: m}.Run())
}

// local returns the options of a new store whose path would upset a careless URL.
func local(t *testing.T, scheme string) store.Options {
	return store.Options{URL: scheme + "://what? 100%/store", Root: t.TempDir(), Workspace: "w"}
}

func eachLocal(t *testing.T, test func(*testing.T, store.Options)) {
	for _, scheme := range []string{"sqlite", "json"} {
		t.Run(scheme, func(t *testing.T) { test(t, local(t, scheme)) })
	}
}

func TestSuite(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"sqlite", "json"} {
		t.Run(scheme, func(t *testing.T) { suite(t, func(t *testing.T) store.Options { return local(t, scheme) }) })
	}
	t.Run("memory", func(t *testing.T) {
		suite(t, func(*testing.T) store.Options { return store.Options{URL: memory} })
	})
}

const memory = "sqlite::memory:"

// An opened is a store under test.
type opened struct {
	store.Store
	t       *testing.T
	options store.Options
}

func open(t *testing.T, o store.Options) *opened {
	t.Helper()
	s := &opened{must(store.Open(t.Context(), o))(t), t, o}
	t.Cleanup(func() { Check(t, s.Close()) })
	return s
}

// refused checks why a store does not open, and that no password shows.
func refused(t *testing.T, o store.Options, parts ...string) {
	t.Helper()
	s, err := store.Open(t.Context(), o)
	if err == nil {
		Check(t, s.Close())
	}
	Fails(t, err, parts...)
	Lacks(t, err.Error(), "secret", "hunter2")
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		Check(t, err)
		return value
	}
}

// contents is all that a store holds.
type contents struct {
	Records   []agent.Record
	Events    map[string][]event.Event
	Drafts    map[string]draft.Draft
	Steps     []agent.Step
	StepFiles []draft.Draft
	Grants    []string
	Todos     []event.Todo
	Memories  []learn.Memory
}

func (s *opened) contents() contents {
	t, ctx := s.t, s.t.Context()
	t.Helper()
	c := contents{
		Records: must(s.Records(ctx))(t), Events: map[string][]event.Event{}, Drafts: must(s.Drafts(ctx))(t),
		Steps: must(s.Steps(ctx))(t), Grants: must(s.Grants(ctx))(t), Todos: must(s.Todos(ctx))(t),
	}
	var err error
	c.Memories, _, err = s.Memories(ctx, 0)
	Check(t, err)
	for _, r := range c.Records {
		c.Events[r.ID] = must(s.Events(ctx, r.ID, 0))(t)
		Equal(t, must(s.Events(ctx, r.ID, r.Seq))(t), c.Events[r.ID][len(c.Events[r.ID])-1:])
	}
	for _, step := range c.Steps {
		c.StepFiles = append(c.StepFiles, must(s.StepFiles(ctx, step.Number))(t))
	}
	return c
}

// holds checks the contents, and again after a restart.
func (s *opened) holds(want contents) {
	s.t.Helper()
	Equal(s.t, s.contents(), want)
	if s.options.URL != memory {
		Check(s.t, s.Close())
		s.Store = must(store.Open(s.t.Context(), s.options))(s.t)
		Equal(s.t, s.contents(), want)
	}
}

// goesOn checks that the store holds landed(seq, text), and takes the next update.
func (s *opened) goesOn(seq int64, text string) {
	s.t.Helper()
	Equal(s.t, s.contents(), landed(seq, text))
	s.add("c", land(seq+1, text))
	s.holds(landed(seq+1, text))
}

func (s *opened) try(id string, u agent.Update) error {
	return s.Append(s.t.Context(), agent.Record{ID: id, Seq: u.Event.Seq}, u)
}

func (s *opened) add(id string, updates ...agent.Update) {
	s.t.Helper()
	for _, u := range updates {
		Check(s.t, s.try(id, u))
	}
}

var noon = time.Date(2026, 1, 2, 12, 0, 0, 123456789, time.UTC)

func say(seq int64, text string) agent.Update {
	return agent.Update{After: seq - 1, Event: event.Event{Seq: seq, Time: noon, Data: event.UserMessage{Content: text}}}
}

func file(path, text string) draft.File {
	return draft.File{Path: path, Hunks: []draft.Hunk{{ID: "h", Kind: draft.Edit, New: text}}}
}

// land returns an update of the conversation c that changes all that an update can.
func land(seq int64, text string) agent.Update {
	u := say(seq, text)
	u.Files, u.StepFiles = []draft.File{file("pending", text)}, draft.Draft{file("landed", text)}
	u.Step, u.Forget, u.Grants = &agent.Step{Number: seq, Conversation: "c"}, []int64{seq - 1}, []string{fmt.Sprintf("%06d", seq)}
	return u
}

// landed is what land leaves, from 1 up to seq.
func landed(seq int64, text string) contents {
	last := land(seq, text)
	c := contents{
		Records: []agent.Record{{ID: "c", Seq: seq}}, Events: map[string][]event.Event{}, Drafts: map[string]draft.Draft{"c": last.Files},
		Steps: []agent.Step{*last.Step}, StepFiles: []draft.Draft{last.StepFiles},
	}
	for n := range seq {
		u := land(n+1, text)
		c.Events["c"], c.Grants = append(c.Events["c"], u.Event), append(c.Grants, u.Grants...)
	}
	return c
}

// find returns the one file of a local store that a pattern matches.
func find(t *testing.T, o store.Options, pattern string) string {
	t.Helper()
	paths := must(filepath.Glob(filepath.Join(o.Root, "*", pattern)))(t)
	Equal(t, len(paths), 1)
	return paths[0]
}
