package agent

import (
	"context"
	"slices"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/team"
	"jarvis/agent/tool"
)

// finished returns the subtasks that a team need not repeat: those since a turn last completed, whatever the prompt that goes on.
func (l ledger) finished() map[string]team.Outcome {
	for i, e := range slices.Backward(l.live) {
		if end, ok := e.Data.(event.Done); ok && end.Outcome == event.Completed {
			return team.Finished(l.live[i:])
		}
	}
	return team.Finished(l.live)
}

// regroup makes again the call that a crash or a stop cut short, so that the model need not work its plan out afresh.
func (t *turn) regroup(ctx context.Context) error {
	if !t.leads() || !t.resumes || t.Settings.Mode == guard.Deny { // in which no worker could finish, and no check may run
		return nil
	}
	log, err := t.conversation.read()
	if err != nil {
		return err
	}
	for _, outcome := range log.finished() {
		t.edited = append(t.edited, outcome.Files...) // so that the whole is verified
	}
	call, due := cutShort(log.currentTask())
	if !due {
		return nil
	}
	t.equip(ctx, nil)
	call.ID = t.conversation.claimID("")
	if err := t.conversation.append(event.AssistantMessage{ToolCalls: []event.Call{call}}); err != nil {
		return err
	}
	if _, err := t.runCalls(ctx, []event.Call{call}); err != nil {
		return err
	}
	return t.brief(ctx, nil, nil)
}

// cutShort returns a task's last plan if it was not seen through, unless the user has turned work down since: then the model must think again.
func cutShort(task []event.Event) (call event.Call, due bool) {
	var stopped, turnedDown bool
	for _, e := range task {
		switch data := e.Data.(type) {
		case event.ToolStart:
			if data.Name == tool.TeamRun.Name {
				call, turnedDown = data.Call(), false
			}
		case event.ToolEnd:
			if data.ID == call.ID {
				stopped = data.Interrupted
			}
		case event.DraftUpdate:
			turnedDown = turnedDown || team.TurnsDown(data)
		}
	}
	return call, stopped && !turnedDown
}
