package agent

import (
	"cmp"
	"slices"
	"strconv"

	"jarvis/agent/event"
	"jarvis/agent/team"
	"jarvis/agent/tool"
)

// A ledger is a stored log in memory, with what follows from it. Adding an event costs the same however long it is.
// The slices that it has handed out never change.
type ledger struct {
	stored []event.Event
	live   []event.Event // those that were not rewound
	calls  map[string]bool
	grants []string // the approvals that hold for the conversation
	found  []string // the tools that searches have found, the latest last
	system string   // what it adds to the system message
}

func newLedger(events []event.Event) *ledger {
	l := &ledger{stored: make([]event.Event, 0, len(events)), live: make([]event.Event, 0, len(events)), calls: map[string]bool{}}
	for _, e := range events {
		l.add(e)
	}
	return l
}

func (l *ledger) add(e event.Event) {
	l.stored = append(l.stored, e)
	switch data := e.Data.(type) {
	case event.Opened:
		l.system = data.System
	case event.Rewind:
		l.live = slices.Clip(l.live[:len(l.live)-len(after(l.live, data.To-1))])
		return
	case event.AssistantMessage:
		for _, call := range data.ToolCalls {
			l.calls[call.ID] = true
		}
	case event.ToolEnd:
		l.found = append(l.found, data.Found...)
	case event.ApprovalRequest:
		l.calls[data.ID] = true
	case event.ApprovalDecision:
		if data.Scope == event.Conversation {
			l.grants = append(l.grants, lasting(data)...)
		}
	}
	l.live = append(l.live, e)
}

func (l *ledger) last() int64 {
	if len(l.stored) == 0 {
		return 0
	}
	return l.stored[len(l.stored)-1].Seq
}

// claim returns a call's id, made unique in the conversation. Services omit and
// reuse them, and an approval meant for one call must never reach another.
func (l *ledger) claim(id string) string {
	for n := len(l.calls); id == "" || l.calls[id]; n++ {
		id = "call_" + strconv.Itoa(n)
	}
	l.calls[id] = true
	return id
}

// unanswered returns a result for each call of the last reply that has none.
func (l *ledger) unanswered() []event.ToolEnd {
	latest := map[string]event.Data{}
	for _, e := range slices.Backward(l.live) {
		switch data := e.Data.(type) {
		case event.ToolEnd:
			latest[data.ID] = data
		case event.ToolStart:
			if latest[data.ID] == nil {
				latest[data.ID] = data
			}
		case event.AssistantMessage:
			var results []event.ToolEnd
			for _, call := range data.ToolCalls {
				switch latest[call.ID].(type) {
				case nil:
					results = append(results, event.ToolEnd{ID: call.ID, Error: true, Interrupted: true, Content: "interrupted: Jarvis stopped before this call began, so it has not run."})
				case event.ToolStart:
					content := "interrupted: Jarvis stopped before this call had a result. It may have run in part, and was not run again."
					if call.Name == tool.TeamRun.Name {
						content += team.Kept(l.finished())
					}
					results = append(results, event.ToolEnd{ID: call.ID, Error: true, Interrupted: true, Content: content})
				}
			}
			return results
		}
	}
	return nil
}

// after returns the events numbered above seq.
func after(events []event.Event, seq int64) []event.Event {
	first, _ := slices.BinarySearchFunc(events, seq+1, func(e event.Event, seq int64) int { return cmp.Compare(e.Seq, seq) })
	return slices.Clip(events[first:])
}

// currentTask returns the events from the latest prompt that began a task.
func (l ledger) currentTask() []event.Event {
	for i, e := range slices.Backward(l.live) {
		if message, ok := e.Data.(event.UserMessage); ok && !message.Resumes {
			return l.live[i:]
		}
	}
	return l.live
}
