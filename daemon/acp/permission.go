package acp

import (
	"context"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/agent/event"
	"jarvis/daemon/internal/redial"
	"jarvis/lsp/wire"
)

func option(id string, kind sdk.PermissionOptionKind, name string) sdk.PermissionOption {
	return sdk.PermissionOption{OptionId: sdk.PermissionOptionId(id), Kind: kind, Name: name}
}

// ask returns the id of the option that the user chose, or "".
func (s *session) ask(ctx context.Context, about sdk.ToolCallUpdate, options ...sdk.PermissionOption) string {
	answer, err := s.editor.RequestPermission(ctx, sdk.RequestPermissionRequest{SessionId: s.id, ToolCall: about, Options: options})
	if err != nil || answer.Outcome.Selected == nil {
		return ""
	}
	return string(answer.Outcome.Selected.OptionId)
}

// raise puts a request to the user, if it waits: the log also has those that need no answer.
func (t *turn) raise(ctx context.Context, r event.ApprovalRequest) {
	overview, _ := redial.Call(ctx, t.daemon, wire.OverviewRead, wire.OverviewQuery{}) // a lost daemon ends the turn's events too
	if !slices.ContainsFunc(overview.Conversations, func(c wire.Conversation) bool {
		return c.ID == t.conversation() && c.Approval != nil && c.Approval.ID == r.ID
	}) {
		return
	}
	id, content := sdk.ToolCallId(r.ID), verbatim(strings.TrimSpace(r.Preview+"\n\n"+r.Reason))
	if r.Form() == event.DiffForm {
		if content = t.diffs(r.Preview); r.Reason != "" {
			content = append(content, verbatim(r.Reason)...)
		}
	}
	title := titleOf(event.Call{Name: r.Name, Arguments: r.Arguments})
	hasCall := t.calls[r.ID] != nil
	if !hasCall {
		t.tell(sdk.StartToolCall(id, title, sdk.WithStartKind(kindOf(r.Name))))
	}
	options := []sdk.PermissionOption{option("allow", sdk.PermissionOptionKindAllowOnce, "Allow"), option("deny", sdk.PermissionOptionKindRejectOnce, "Deny")}
	if covers := strings.Join(r.Grants, "; "); covers != "" {
		options = append(options,
			option("allow_always", sdk.PermissionOptionKindAllowAlways, "Always allow "+covers), option("deny_always", sdk.PermissionOptionKindRejectAlways, "Always deny "+covers))
	}
	ctx, t.withdraw = context.WithCancel(ctx)
	t.running.Go(func() {
		chosen := t.ask(ctx, sdk.ToolCallUpdate{ToolCallId: id, Title: sdk.PatchSet(title), Kind: sdk.PatchSet(kindOf(r.Name)), Content: sdk.PatchSet(content)}, options...)
		decision := wire.Decision{Conversation: t.conversation(), ID: r.ID, Approve: chosen == "allow" || chosen == "allow_always"}
		if strings.HasSuffix(chosen, "_always") {
			decision.Scope = event.Workspace
		}
		if !hasCall {
			t.settle(id, decision.Approve)
		}
		if ctx.Err() == nil {
			_, _ = redial.Call(ctx, t.daemon, wire.ApprovalDecide, decision) // another door may have been first
		}
	})
}

func (s *session) settle(id sdk.ToolCallId, well bool) {
	s.tell(sdk.UpdateToolCall(id, sdk.WithUpdateStatus(map[bool]sdk.ToolCallStatus{true: sdk.ToolCallStatusCompleted, false: sdk.ToolCallStatusFailed}[well])))
}
