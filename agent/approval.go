package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/index/text"
)

// An approval is a question that waits for the first answer from any door.
type approval struct {
	request event.ApprovalRequest
	answer  chan event.ApprovalDecision
}

// consent returns nil if a call may go ahead, and puts the decision on the record.
func (t *turn) consent(ctx context.Context, call event.Call, verdict guard.Verdict, preview string) error {
	if verdict == guard.Allowed {
		return nil
	}
	request := event.ApprovalRequest{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Preview: t.redact(preview)}
	decision := event.ApprovalDecision{ID: call.ID, Decision: event.Approve, Reason: "the approval mode is auto"}
	var err error
	if verdict == guard.PreApproved {
		err = t.conversation.append(request)
	} else {
		decision, err = t.await(ctx, request)
	}
	if err == nil {
		err = t.conversation.append(decision)
	}
	if err == nil && decision.Decision != event.Approve {
		err = denied(decision.Reason)
	}
	return err
}

func (t *turn) await(ctx context.Context, request event.ApprovalRequest) (event.ApprovalDecision, error) {
	refusal := event.ApprovalDecision{ID: request.ID, Decision: event.Deny, Reason: "it needs approval, and nobody is there to ask; the user can allow it with --approval auto"}
	if t.Attended == nil {
		return refusal, t.conversation.append(request)
	}
	// Whoever sees the request may answer at once, so it can be answered before it is announced.
	asked := &approval{request, make(chan event.ApprovalDecision, 1)}
	t.setApproval(asked)
	defer t.setApproval(nil)
	if err := t.conversation.append(request); err != nil {
		return refusal, err
	}
	t.agent.changed.fire()
	select {
	case decision := <-asked.answer:
		return decision, nil
	case <-t.Attended:
	case <-ctx.Done():
		refusal.Reason = "the turn was cancelled"
	}
	return refusal, nil
}

func (t *turn) setApproval(waiting *approval) {
	t.agent.mu.Lock()
	t.approval = waiting
	t.agent.mu.Unlock()
	if waiting == nil {
		t.agent.changed.fire()
	}
}

// A Decision answers an approval. Conversation and ID may be "" while only one waits.
type Decision struct {
	Conversation string
	ID           string
	Approve      bool
	Reason       string
}

// Decide answers an approval, and returns what it asked. The first answer wins.
func (a *Agent) Decide(d Decision) (event.ApprovalRequest, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	waiting := a.where(func(c *conversation) bool {
		return c.turn != nil && c.turn.approval != nil &&
			(d.Conversation == "" || d.Conversation == c.id) && (d.ID == "" || d.ID == c.turn.approval.request.ID)
	})
	switch {
	case len(waiting) == 0 && d.ID != "":
		return event.ApprovalRequest{}, fmt.Errorf("approval %s is not waiting, and may have been answered elsewhere; `jarvis status` lists those that are", d.ID)
	case len(waiting) == 0:
		return event.ApprovalRequest{}, errors.New("no approval is waiting")
	case len(waiting) > 1:
		var choices strings.Builder
		for _, c := range waiting {
			request := c.turn.approval.request
			fmt.Fprintf(&choices, "\n  %s --conversation %s  %s %s", request.ID, c.id, request.Name, text.Abridge(event.Call{Arguments: request.Arguments}.Subject(), maxTitle))
		}
		return event.ApprovalRequest{}, fmt.Errorf("%d approvals are waiting; name one:%s", len(waiting), &choices)
	}
	t := waiting[0].turn
	asked := t.approval
	t.approval = nil
	decision := event.ApprovalDecision{ID: asked.request.ID, Decision: event.Approve}
	if !d.Approve {
		decision.Decision, decision.Reason = event.Deny, cmp.Or(d.Reason, "the user said no")
	}
	asked.answer <- decision
	return asked.request, nil
}
