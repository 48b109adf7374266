package agent

import (
	"context"
	"slices"

	"jarvis/agent/event"
)

// A grant is an approval that outlasts its call. It is stored, and shown to users, as one of these and what it covers.
const (
	ruleGrant    = "commands that start with: "
	exactGrant   = "the command: "
	networkGrant = "with the network: "
	inPlaceGrant = "with no sandbox: "
	editsGrant   = "edits"
)

// granted returns the grants of the workspace and of the turn's conversation.
func (t *turn) granted() ([]string, error) {
	grants := t.agent.Grants()
	events, err := t.conversation.eventsAfter(0)
	for _, e := range events {
		if decision, ok := e.Data.(event.ApprovalDecision); ok && decision.Scope == event.Conversation {
			grants = append(grants, decision.Grants...)
		}
	}
	return grants, err
}

// Grants returns the approvals that hold for the whole workspace.
func (a *Agent) Grants() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.grants)
}

// ForgetGrants takes them all back.
func (a *Agent) ForgetGrants(ctx context.Context) error {
	err := a.store.ForgetGrants(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	if err == nil {
		a.grants = nil
	}
	return err
}
