package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/model/modeltest"
	"jarvis/daemon/store"
	"jarvis/lsp/wire"
)

// measureLogs compares conversations of several lengths. The long ones are compacted, as they would be, so the model is sent the same.
func measureLogs(s *site, table *report) {
	const runs, calls = 7, 40
	s.stop()
	url := "sqlite://" + filepath.Join(filepath.Dir(s.root), "logs.db")
	stored := must(store.Open(s.ctx, store.Options{URL: url, Root: must(filepath.EvalSymlinks(s.root))}))
	for i := range runs {
		s.writeLog(stored, fmt.Sprint("short", i), 100)
	}
	s.writeLog(stored, "middling", 10_000)
	s.writeLog(stored, "long", 100_000)
	check(stored.Close())

	model := modeltest.Serve()
	defer model.Close()
	s.env = slices.Concat(s.env, model.Env(), []string{"JARVIS_DB_URL=" + url})
	open := s.connect()
	defer open.Close()
	// A turn in one conversation unloads the others, so each of these reads its log afresh.
	resume := func(id string) (toRequest, perEvent time.Duration) {
		model.Add(modeltest.Step{Calls: slices.Repeat(modeltest.Use("time.now", "{}").Calls, calls)}, modeltest.Say("done"))
		began, asked := time.Now(), len(model.Requests())
		var times []time.Time
		turn := ask(open, wire.TurnStart, wire.TurnParams{Prompt: "go on", Conversation: id})
		for e, err := range open.Follow(s.ctx, turn) {
			switch must(e, err).Data.(type) {
			case event.ToolStart, event.ToolEnd:
				times = append(times, e.Time)
			}
		}
		if len(times) != 2*calls {
			check(fmt.Errorf("%d events for %d calls", len(times), calls))
		}
		return model.Requests()[asked].Received.Sub(began), times[len(times)-1].Sub(times[0]) / time.Duration(len(times)-1)
	}
	var short, long, middlingResume, longResume [runs]time.Duration
	for i := range runs {
		_, short[i] = resume(fmt.Sprint("short", i))
		middlingResume[i], _ = resume("middling")
		longResume[i], long[i] = resume("long")
	}
	of := func(times [runs]time.Duration) time.Duration {
		return median(runs, func(i int) time.Duration { return times[i] })
	}
	table.time("Append an event after 100,000", of(long), "as after 100, and a quarter", of(short)*5/4)
	table.time("Resume 100,000 events", of(longResume), "10 times 10,000, and a tenth", of(middlingResume)*11)
}

// writeLog stores a conversation of so many events, in turns of ten.
func (s *site) writeLog(stored store.Store, id string, length int64) {
	const remembered = 100
	record := agent.Record{ID: id, Title: id}
	for record.Seq < length {
		var turn []event.Data
		turn = append(turn, event.UserMessage{Content: "read two files"})
		for i := range 2 {
			call := event.Call{ID: fmt.Sprint("old_", record.Seq, "_", i), Name: "fs.read", Arguments: []byte(`{"path":"a.go"}`)}
			turn = append(turn, event.AssistantMessage{ToolCalls: []event.Call{call}}, event.ToolStart{ID: call.ID, Name: call.Name, Arguments: call.Arguments}, event.ToolEnd{ID: call.ID, Content: strings.Repeat("a line\n", 50)})
		}
		turn = append(turn, event.AssistantMessage{Content: "done"},
			event.Compaction{Dropped: max(record.Seq+10-remembered, 0), Content: "the notes"}, event.Done{Outcome: event.Completed})
		for _, data := range turn {
			record.Seq++
			check(stored.Append(s.ctx, record, agent.Update{After: record.Seq - 1, Event: event.Event{Seq: record.Seq, Time: time.Now(), Data: data}}))
		}
	}
}
