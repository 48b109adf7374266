package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/phrase"
	"jarvis/index/text"
)

func request(call event.Call, preview, reason string, grants ...string) event.ApprovalRequest {
	return event.ApprovalRequest{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Preview: preview, Reason: reason, Grants: grants}
}

// A denial is the user's no, or their absence.
type denial string

func (d denial) Error() string { return "tool denied: " + string(d) }

// consent returns nil if a call may go ahead, and puts the decision on the record.
func (t *turn) consent(ctx context.Context, verdict guard.Verdict, request event.ApprovalRequest) error {
	if verdict == guard.Allowed {
		return nil
	} else if t.worker != nil && verdict == guard.NeedsConsent {
		return t.worker.consent(ctx, request)
	}
	t.crew.asking.Lock()
	defer t.crew.asking.Unlock()
	granted, err := t.granted()
	if err != nil {
		return err
	}
	request.Preview = t.redact(request.Preview)
	decision := event.ApprovalDecision{ID: request.ID, Decision: event.Approve, Reason: "the approval mode is auto"}
	switch denied, ruled := ruledOut(granted, request.Grants...); {
	case ruled:
		decision.Decision, decision.Reason, err = event.Deny, denied, t.conversation.append(request)
	case verdict == guard.PreApproved:
		err = t.conversation.append(request)
	case len(request.Grants) > 0 && !slices.ContainsFunc(request.Grants, func(grant string) bool { return !slices.Contains(granted, grant) }):
		decision.Reason, err = "the user approved it earlier", t.conversation.append(request)
	default:
		asked := time.Now()
		decision, err = t.askApproval(ctx, request)
		t.waited += time.Since(asked)
	}
	u := updateOf(decision)
	if decision.Scope == event.Workspace {
		u.Grants = lasting(decision)
	}
	if err == nil {
		err = t.conversation.commit(u)
	}
	if err == nil && decision.Decision != event.Approve {
		err = denial(decision.Reason)
	}
	return err
}

func (t *turn) askApproval(ctx context.Context, request event.ApprovalRequest) (event.ApprovalDecision, error) {
	refusal := event.ApprovalDecision{ID: request.ID, Decision: event.Deny, Reason: unattended(request)}
	if t.Attended == nil {
		return refusal, t.conversation.append(request)
	}
	answer, err := t.await(ctx, request.ID, request)
	if decision, decided := answer.(event.ApprovalDecision); decided {
		return decision, err
	} else if ctx.Err() != nil {
		refusal.Reason = "the turn was cancelled"
	}
	return refusal, err
}

// unattended explains the no that a request gets when nobody is there.
func unattended(request event.ApprovalRequest) string {
	why, remedy := "", "go on without it, with what needs none, or tell the user, who can allow it with --approval auto"
	if request.Reason != "" {
		why = " (" + request.Reason + ")"
	}
	if slices.ContainsFunc(request.Grants, func(g string) bool { return !isAutomatic(g) }) {
		remedy = "go on without it, or tell the user, who can approve it from an editor or the chat"
	}
	return "it needs approval" + why + ", and nobody is there to ask; " + remedy
}

// A Decision answers an approval. Conversation and ID may be "" while only one waits.
type Decision struct {
	Conversation string
	ID           string
	Approve      bool
	Reason       string
	Scope        string // how long it holds; "" is once
}

// Decide answers an approval, and returns what it asked. The first answer wins.
func (a *Agent) Decide(d Decision) (event.ApprovalRequest, error) {
	if !slices.Contains([]string{"", event.Once, event.Conversation, event.Workspace}, d.Scope) {
		return event.ApprovalRequest{}, fmt.Errorf("%q is not a scope; use once, conversation or workspace", d.Scope)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	waiting := pausedOn[event.ApprovalRequest](a, d.Conversation, d.ID)
	switch {
	case len(waiting) == 0 && d.ID != "":
		return event.ApprovalRequest{}, Conflict.Errorf("approval %s is not waiting, and may have been answered elsewhere; `jarvis status` lists those that are", d.ID)
	case len(waiting) == 0:
		return event.ApprovalRequest{}, Conflict.Errorf("no approval is waiting")
	case len(waiting) > 1:
		var choices strings.Builder
		for _, c := range waiting {
			request := awaited[event.ApprovalRequest](c)
			fmt.Fprintf(&choices, "\n  %s --conversation %s  %s %s", request.ID, c.id, request.Name, text.Abridge(phrase.Subject(event.Call{Arguments: request.Arguments}), maxTitle))
		}
		return event.ApprovalRequest{}, Conflict.Errorf("%d approvals are waiting; name one:%s", len(waiting), &choices)
	}
	t, asked := waiting[0].turn, *awaited[event.ApprovalRequest](waiting[0])
	decision := event.ApprovalDecision{ID: asked.ID, Decision: event.Approve}
	if !d.Approve {
		decision.Decision, decision.Reason = event.Deny, cmp.Or(t.redact(d.Reason), "the user said no")
	}
	if d.Scope == event.Conversation || d.Scope == event.Workspace {
		decision.Scope, decision.Grants = d.Scope, asked.Grants
	}
	t.unpause(decision)
	return asked, nil
}
