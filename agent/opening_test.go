package agent

import (
	"encoding/json"
	"testing"

	"jarvis/agent/event"
	"jarvis/agent/internal/memory"
	"jarvis/agent/model"
	. "jarvis/index/testkit"
)

// Messages that are taken can be stored, and give a history in which each call has one result.
func FuzzOpening(f *testing.F) {
	f.Add(`[{"role":"user","content":"a"},{"role":"assistant","tool_calls":[{"id":"1","name":"n","arguments":"x"},{"id":"2","name":"n"}]},{"role":"tool","tool_call_id":"2"},{"role":"tool","tool_call_id":"1"}]`)
	f.Add(`[{"role":"system","content":"s"},{"role":"tool","tool_call_id":"1"}]`)
	f.Fuzz(func(t *testing.T, written string) {
		var o Opening
		if json.Unmarshal([]byte(written), &o.Messages) != nil {
			return
		}
		for i := range o.Messages {
			o.Messages[i].Content += "." // so that a missing result shows
		}
		events, err := o.events()
		if err != nil {
			return
		}
		var log []event.Event
		for i, data := range events {
			log = append(log, event.Event{Seq: int64(i + 1), Data: data})
		}
		_, err = json.Marshal(log)
		Check(t, err)
		open := 0
		for _, m := range memory.Of(log).History(false) {
			if m.Role == model.Result {
				Equal(t, m.Content != "", true)
				open--
			} else {
				Equal(t, open, 0)
				open = len(m.Calls)
			}
		}
		Equal(t, open, 0)
	})
}
