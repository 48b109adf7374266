package agent

import (
	"context"
	"slices"
	"strings"

	"jarvis/agent/event"
)

// A grant is an approval that outlasts its call. It is stored, and shown to users, as one of these and what it covers,
// so these words never change.
const (
	ruleGrant    = "commands that start with: "
	exactGrant   = "the command: "
	networkGrant = "with the network: "
	inPlaceGrant = "with no sandbox: "
	editsGrant   = "edits"
)

// isAutomatic reports whether the auto mode gives a grant by itself.
func isAutomatic(grant string) bool {
	return grant == editsGrant || strings.HasPrefix(grant, ruleGrant) || strings.HasPrefix(grant, exactGrant)
}

// A denial that outlasts its call is stored as this, and the grant that it rules out.
const never = "never "

// ruledOut reports whether the user has given such a denial for any of some grants.
func ruledOut(granted []string, grants ...string) (reason string, ruled bool) {
	for _, grant := range grants {
		if slices.Contains(granted, never+grant) {
			return "the user has ruled out " + grant + "; go on without it", true
		}
	}
	return "", false
}

// lasting returns what a decision adds to the grants of its scope.
func lasting(d event.ApprovalDecision) []string {
	if d.Decision == event.Approve {
		return d.Grants
	}
	var denials []string
	for _, grant := range d.Grants {
		denials = append(denials, never+grant)
	}
	return denials
}

// granted returns the grants of the workspace and of the user's conversation.
func (t *turn) granted() ([]string, error) {
	log, err := t.head().conversation.read()
	t.agent.mu.Lock()
	defer t.agent.mu.Unlock()
	return slices.Concat(t.agent.grants, log.grants), err
}

// Grants returns what is approved for the whole workspace, and what is denied.
func (a *Agent) Grants() (approved, denied []string, err error) {
	if err := a.restore(); err != nil {
		return nil, nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, grant := range a.grants {
		if covered, is := strings.CutPrefix(grant, never); is {
			denied = append(denied, covered)
		} else {
			approved = append(approved, grant)
		}
	}
	return approved, denied, nil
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
