package agent

import (
	"context"
	"encoding/json"

	"jarvis/agent/event"
	"jarvis/agent/internal/health"
)

// Health scores the workspace's stored conversations.
func (a *Agent) Health(ctx context.Context) (event.Health, error) {
	var tally health.Tally
	isWorker := map[string]bool{}
	for _, c := range a.workers("") {
		isWorker[c.id] = true
	}
	err := a.store.EachEvent(ctx, health.Types(), func(id string, e event.Event) {
		switch e.Data.(type) {
		case event.ToolStart, event.ToolEnd:
			tally.Add(id, e)
		default:
			if !isWorker[id] { // its turns and checks are steps of its lead's
				tally.Add(id, e)
			}
		}
	})
	return tally.Report(), err
}

func (a *Agent) healthReport(ctx context.Context) (string, error) {
	report, err := a.Health(ctx)
	encoded, _ := json.MarshalIndent(report, "", " ") // plain values always encode
	return string(encoded), err
}
