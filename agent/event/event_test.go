package event_test

import (
	"encoding/json"
	"reflect"
	"testing"

	. "jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/testkit"
)

func TestALaterReleasesEventsAreRead(t *testing.T) {
	const later = `{"type":"invented","seq":2,"time":"2030-01-02T03:04:05Z","content":[1]}`
	var log []Event
	testkit.Check(t, json.Unmarshal([]byte(`[{"type":"done","seq":1,"outcome":"completed","added":true},`+later+`]`), &log))
	testkit.Equal(t, log[0].Data, Data(Done{Outcome: Completed}))
	written, err := json.Marshal(log[1])
	testkit.Check(t, err)
	testkit.Equal(t, string(written), later)
}

// An event reads back as it was written, and its arguments mean the same as a model would write them.
func FuzzEvent(f *testing.F) {
	for _, kind := range Kinds {
		written, _ := json.Marshal(Event{Seq: 1, Data: kind})
		f.Add(written)
	}
	f.Add([]byte(`{"type":"tool_start","seq":3,"id":"a","arguments":{"command":"a && b \\u003c <"}}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		var read, again Event
		if json.Unmarshal(raw, &read) != nil {
			return
		}
		written, err := json.Marshal(read)
		if err != nil { // a time whose zone the library reads, and will not write
			return
		}
		testkit.Check(t, json.Unmarshal(written, &again))
		rewritten, _ := json.Marshal(again)
		testkit.Equal(t, string(rewritten), string(written))
		testkit.Equal(t, []any{again.Seq, reflect.TypeOf(again.Data).Name()}, []any{read.Seq, reflect.TypeOf(read.Data).Name()})
		var stored, shown any
		if start, is := again.Data.(ToolStart); is && json.Unmarshal(start.Arguments, &stored) == nil {
			testkit.Check(t, json.Unmarshal([]byte(phrase.Arguments(start.Call())), &shown))
			testkit.Equal(t, shown, stored)
		}
	})
}
