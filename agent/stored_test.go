package agent_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/internal/journal"
	"jarvis/agent/learn"
	. "jarvis/index/testkit"
)

// Each line of the file is something that is stored, with every field set. Add lines, and change none.
func TestNoStoredFieldIsLost(t *testing.T) {
	for line := range strings.Lines(Read(t, "testdata", "stored.txt")) {
		kind, stored, _ := strings.Cut(line, " ")
		read := map[string]any{
			"event": new(event.Event), "todo": new(event.Todo), "record": new(agent.Record), "update": new(agent.Update),
			"memory": new(learn.Memory), "journal": new(journal.Record),
		}[kind]
		Check(t, json.Unmarshal([]byte(stored), read))
		if e, is := read.(*event.Event); is && reflect.TypeOf(e.Data) == reflect.TypeFor[event.Unknown]() {
			t.Errorf("the event %s is no longer known", e.Data.Type())
		}
		written, err := json.Marshal(read)
		Check(t, err)
		var was, now any
		Check(t, json.Unmarshal([]byte(stored), &was))
		Check(t, json.Unmarshal(written, &now))
		Equal(t, withoutAdded(now, was), was)
	}
}

func withoutAdded(now, was any) any {
	switch now := now.(type) {
	case map[string]any:
		fields, _ := was.(map[string]any)
		for name, value := range now {
			if now[name] = withoutAdded(value, fields[name]); fields[name] == nil {
				delete(now, name)
			}
		}
	case []any:
		if items, _ := was.([]any); len(items) == len(now) {
			for i := range now {
				now[i] = withoutAdded(now[i], items[i])
			}
		}
	}
	return now
}
