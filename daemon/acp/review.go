package acp

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/daemon/internal/redial"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// The answers of a review.
const accept, reject, each, later = "accept", "reject", "each", "later"

func (s *session) pending(ctx context.Context) (wire.Draft, error) {
	if !s.stored {
		return wire.Draft{}, nil
	}
	return redial.Call(ctx, s.daemon, wire.DraftGet, wire.Selection{Conversation: s.conversation()})
}

// review puts the draft to the user as permission requests, which are the only buttons that ACP has.
func (s *session) review(ctx context.Context) error {
	draft, err := s.pending(ctx)
	if err != nil || len(draft.Hunks) == 0 {
		if err == nil {
			s.say("No hunk is pending.")
		}
		return err
	}
	verdicts, whole := map[string][]string{}, each
	if hunks := draft.Hunks; len(hunks) > 1 && !hasConflict(hunks) {
		whole = s.askAbout(ctx, "Review "+text.Count(len(hunks), "hunk"), hunks,
			option(accept, sdk.PermissionOptionKindAllowOnce, "Accept all"), option(each, sdk.PermissionOptionKindAllowOnce, "Decide on each"),
			option(reject, sdk.PermissionOptionKindRejectOnce, "Reject all"))
	}
	var forced []string
	for i, h := range draft.Hunks {
		verdict := whole
		if whole == each && ctx.Err() == nil {
			yes, no := "Accept", "Reject"
			if h.Conflict {
				yes, no = "Take Jarvis's", "Keep mine"
			}
			verdict = s.askAbout(ctx, fmt.Sprintf("Review %s:%d (%d of %d)", h.Path, h.Line, i+1, len(draft.Hunks)), draft.Hunks[i:i+1],
				option(accept, sdk.PermissionOptionKindAllowOnce, yes), option(reject, sdk.PermissionOptionKindRejectOnce, no))
		}
		if verdicts[verdict] = append(verdicts[verdict], h.ID); verdict == accept && h.Conflict {
			forced = append(forced, h.ID)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return s.carryOut(ctx, verdicts[accept], forced, verdicts[reject], len(draft.Hunks))
}

func hasConflict(hunks []wire.Hunk) bool {
	return slices.ContainsFunc(hunks, func(h wire.Hunk) bool { return h.Conflict })
}

func (s *session) askAbout(ctx context.Context, title string, hunks []wire.Hunk, options ...sdk.PermissionOption) string {
	id := sdk.ToolCallId("review-" + rand.Text())
	var content []sdk.ToolCallContent
	for _, h := range hunks {
		content = append(content, s.sides(h.Diff, h.Path)...)
	}
	s.tell(sdk.StartToolCall(id, title, sdk.WithStartKind(sdk.ToolKindEdit), sdk.WithStartContent(content)))
	chosen := s.ask(ctx, sdk.ToolCallUpdate{ToolCallId: id, Title: sdk.PatchSet(title), Kind: sdk.PatchSet(sdk.ToolKindEdit), Content: sdk.PatchSet(content)},
		append(options, option(later, sdk.PermissionOptionKindRejectOnce, "Leave pending"))...)
	s.settle(id, chosen == accept || chosen == each)
	return chosen
}

// carryOut names each hunk, so that only what the user saw can land.
func (s *session) carryOut(ctx context.Context, accepted, forced, rejected []string, of int) error {
	if len(accepted) > 0 {
		if _, err := redial.Call(ctx, s.daemon, wire.DraftAccept, wire.AcceptParams{Selection: wire.Selection{Conversation: s.conversation(), Hunks: accepted}, Forced: forced}); err != nil {
			return fmt.Errorf("%w. /review shows the hunks as they are now", err)
		}
		s.say("Accepted %s; /undo takes that back.", text.Count(len(accepted), "hunk"))
	}
	if len(rejected) > 0 {
		if _, err := redial.Call(ctx, s.daemon, wire.DraftReject, wire.RejectParams{Selection: wire.Selection{Conversation: s.conversation(), Hunks: rejected}}); err != nil {
			return err
		}
		s.say("Rejected %s.", text.Count(len(rejected), "hunk"))
	}
	if left := of - len(accepted) - len(rejected); left > 0 {
		s.say("Left %s pending, for /review.", text.Count(left, "hunk"))
	}
	return nil
}
