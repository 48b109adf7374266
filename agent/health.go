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
	err := a.store.EachEvent(ctx, health.Types(), tally.Add)
	return tally.Report(), err
}

func (a *Agent) healthReport(ctx context.Context) (string, error) {
	report, err := a.Health(ctx)
	encoded, _ := json.MarshalIndent(report, "", " ") // plain values always encode
	return string(encoded), err
}
