package store_test

import (
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/daemon/store"
	. "jarvis/index/testkit"
)

func open(t *testing.T, path, workspace string) store.Store {
	s, err := store.Open(t.Context(), store.Options{URL: "sqlite://" + path, Root: workspace})
	Check(t, err)
	t.Cleanup(func() { Check(t, s.Close()) })
	return s
}

func TestAnAppendIsAllOrNoneAndBelongsToItsWorkspace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "what? 100%", "store.db")
	now := time.Now().UTC()
	record := agent.Record{ID: "c", Seq: 1, Title: "'); DROP TABLE events; --", Prompted: now, Origin: event.Place{Path: "f", Line: 3}}
	first := event.Event{Seq: 1, Time: now, Data: event.UserMessage{Content: "hi"}}
	file := draft.File{Path: "f"}.Propose(draft.Content{Text: "new\n"})
	s := open(t, path, "/w")
	Check(t, s.Append(t.Context(), record, agent.Update{Event: first, Files: []draft.File{file}}))

	Fails(t, s.Append(t.Context(), agent.Record{ID: "c"}, agent.Update{Event: first, Files: []draft.File{{Path: "f"}}}), "another daemon")
	events, err := s.Events(t.Context(), "c")
	Check(t, err)
	Equal(t, events, []event.Event{first})
	records, err := s.Records(t.Context())
	Check(t, err)
	Equal(t, records, []agent.Record{record})
	drafts, err := s.Drafts(t.Context())
	Check(t, err)
	Equal(t, drafts, map[string]draft.Draft{"c": {file}})

	records, err = open(t, path, "/other").Records(t.Context())
	Check(t, err)
	Equal(t, records, nil)
}

func TestAStoreFromANewerJarvisIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.db")
	open(t, path, "/w")
	db, err := sql.Open("sqlite", path)
	Check(t, err)
	_, err = db.Exec(`INSERT INTO jarvis_migrations (version_id, is_applied) VALUES (999, true)`)
	Check(t, err)
	Check(t, db.Close())
	_, err = store.Open(t.Context(), store.Options{URL: "sqlite://" + path, Root: "/w"})
	Fails(t, err, "a newer Jarvis", "upgrade")
}
