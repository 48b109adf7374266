package agent

import (
	"context"
	"slices"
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
	log, err := t.conversation.read()
	return append(t.agent.Grants(), log.grants...), err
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
