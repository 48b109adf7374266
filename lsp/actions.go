package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/agent/prompt"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// codeActions only lists commands. Editors ask whenever the cursor moves, so it never calls a model.
func (s *session) codeActions(ctx context.Context, params protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	path, d := s.opened(params.TextDocument.URI)
	if d == nil {
		return []protocol.CodeAction{}, nil
	}
	first, last := linesOf(params.Range)
	overview, err := s.Agent.Overview(ctx)
	if err != nil {
		return nil, err
	}
	if s.editor().draws {
		overview.Conversations = nil
	}
	actions := slices.Concat(reviewActions(d.uri, s.marksAt(overview, path, first, last)), turnActions(overview, path, first, last))

	foreign := slices.DeleteFunc(params.Context.Diagnostics, isOwn)
	lines := text.Lines(d.text)
	for line := first; line <= min(last, len(lines)-1); line++ {
		if comment, ok := prompt.FindComment(lines[line]); ok {
			at := s.editor().span(lines, line, line)
			actions = append(actions, commentActions(overview, askArguments{Prompt: comment.Instruction, URI: d.uri, Range: &at, Diagnostics: foreign})...)
			break
		}
	}
	for _, diagnostic := range foreign {
		arguments := askArguments{URI: d.uri, Range: &diagnostic.Range, Diagnostics: []protocol.Diagnostic{diagnostic}}
		fix := quickFix("Fix with Jarvis: "+text.Abridge(messageOf(diagnostic), maxPreview), "jarvis.fix", arguments)
		fix.Diagnostics = arguments.Diagnostics
		actions = append(actions, fix)
	}
	here := askArguments{URI: d.uri, Range: &params.Range, Diagnostics: foreign}
	actions = append(actions, s.callerActions(ctx, path, here)...)
	actions = append(actions,
		action(protocol.CodeActionKindRefactor, "Explain with Jarvis", "jarvis.explain", here),
		action(protocol.CodeActionKindRefactor, "Write tests with Jarvis", "jarvis.test", here),
		action(protocol.CodeActionKindRefactor, "Document with Jarvis", "jarvis.document", here),
	)
	for _, offer := range s.Agent.Reversible() {
		if slices.Contains(offer.Paths, path) {
			verb := map[agent.StepKind]string{agent.Landed: "Undo", agent.Undone: "Redo"}[offer.Kind]
			actions = append(actions, action(protocol.CodeActionKindRefactor, verb+" Jarvis's last landing", "jarvis."+strings.ToLower(verb), wire.UndoParams{Conversation: offer.Conversation}))
		}
	}
	if only := params.Context.Only; len(only) > 0 {
		actions = slices.DeleteFunc(actions, func(a protocol.CodeAction) bool { return !slices.Contains(only, *a.Kind) })
	}
	return actions, nil
}

// commentActions are for a jarvis: comment, which is also how a stock editor types an answer.
func commentActions(overview agent.Overview, ask askArguments) []protocol.CodeAction {
	plan, team := ask, ask
	plan.Plan, team.Team = true, true
	actions := []protocol.CodeAction{
		quickFix("Run this instruction", "jarvis.ask", ask), quickFix("Plan this instruction first", "jarvis.ask", plan),
		quickFix("Give this instruction to a team", "jarvis.ask", team),
	}
	for _, c := range overview.Conversations {
		if c.Question != nil {
			title := "Send this as the answer to: " + text.Abridge(c.Question.Question, maxPreview)
			actions = append(actions, quickFix(title, "jarvis.answer", wire.Answer{Conversation: c.ID, ID: c.Question.ID, Content: ask.Prompt}))
		}
	}
	return actions
}

// reviewActions answers the marks at the cursor. Each names the hunks that it
// was offered for, so that it cannot accept text that arrived later.
func reviewActions(address uri.URI, marks []mark) []protocol.CodeAction {
	var actions []protocol.CodeAction
	offered := map[string]bool{}
	for _, m := range marks {
		id := m.conversation.ID
		switch {
		case m.approval != nil:
			decision := wire.Decision{Conversation: id, ID: m.approval.ID}
			actions = append(actions, quickFix("Approve", "jarvis.approve", decision), quickFix("Deny", "jarvis.deny", decision))
			for _, decision.Scope = range []string{event.Conversation, event.Workspace} {
				if len(m.approval.Grants) > 0 {
					title := "Approve for this " + decision.Scope + " (" + text.Abridge(strings.Join(m.approval.Grants, "; "), maxPreview) + ")"
					actions = append(actions, quickFix(title, "jarvis.approve", decision))
				}
			}
		case m.question != nil:
			for _, option := range append(slices.Clip(m.question.Options), "Decide for yourself") {
				actions = append(actions, quickFix("Answer: "+text.Abridge(option, maxPreview), "jarvis.answer", wire.Answer{Conversation: id, ID: m.question.ID, Content: option}))
			}
		case m.finding != nil:
			actions = append(actions, quickFix("Fix with Jarvis: "+text.Abridge(phrase.Failure(m.finding.Failure), maxPreview), "jarvis.fix", askArguments{URI: address, Range: &m.span}))
		case m.note != nil:
			if title := map[string]string{event.GoOn: "Go on", event.CarryOut: "Carry out the plan"}[m.conversation.Offer]; title != "" {
				actions = append(actions, quickFix(title, "jarvis.continue", wire.ConversationParams{Conversation: id}))
			}
			actions = append(actions, quickFix("Dismiss", "jarvis.dismiss", wire.None{}))
		case !offered[id]:
			offered[id] = true
			var here []string
			for _, other := range marks {
				if other.hunk != nil && other.conversation.ID == id {
					here = append(here, other.hunk.ID)
				}
			}
			actions = append(actions, hunkActions(id, m.conversation.Draft, here)...)
		}
	}
	return actions
}

// turnActions are offered on the line where a running turn began.
func turnActions(overview agent.Overview, path string, first, last int) []protocol.CodeAction {
	var actions []protocol.CodeAction
	for _, c := range overview.Conversations {
		if c.Running && c.Origin.Path == path && first < c.Origin.Line && c.Origin.Line <= last+1 {
			turn := wire.ConversationParams{Conversation: c.ID}
			actions = append(actions, quickFix("Cancel the turn", "jarvis.cancel", turn), quickFix("Show the plan so far", "jarvis.showPlan", turn))
		}
	}
	return actions
}

func hunkActions(conversation string, pending draft.Draft, here []string) []protocol.CodeAction {
	var actions []protocol.CodeAction
	offer := func(title, command string, hunks draft.Draft, force bool) {
		if len(hunks) > 0 {
			selection := wire.Selection{Conversation: conversation, Hunks: hunks.IDs()}
			actions = append(actions, quickFix(title, command, wire.AcceptParams{Selection: selection, Force: force})) // unforced, it is only the selection
		}
	}
	atCursor := pending.Only(draft.Among(here))
	offer("Accept", "jarvis.accept", atCursor.Clean(), false)
	offer("Reject", "jarvis.reject", atCursor.Clean(), false)
	offer("Keep mine", "jarvis.reject", atCursor.Conflicts(), false)
	offer("Take Jarvis's", "jarvis.accept", atCursor.Conflicts(), true)
	offer("Ask Jarvis to redo it", "jarvis.retry", atCursor.Conflicts(), false)
	if file := pending.Under(atCursor[0].Path); len(atCursor) == 1 && len(pending) > 1 && len(file[0].Hunks) > len(here) {
		offer("Accept this file", "jarvis.accept", file.Clean(), false)
		offer("Reject this file", "jarvis.reject", file, false)
	}
	offer("Accept all", "jarvis.accept", pending.Clean(), false)
	offer("Reject all", "jarvis.reject", pending, false)
	if len(pending.Clean().IDs()) > len(here) {
		offer("Verify this hunk alone", "jarvis.verify", atCursor.Clean(), false)
	}
	offer("Verify all", "jarvis.verify", pending.Clean(), false)
	whole := wire.ConversationParams{Conversation: conversation}
	return append(actions, quickFix("Show the diff", "jarvis.showDiff", whole), quickFix("Show the plan", "jarvis.showPlan", whole))
}

func quickFix(title, command string, argument any) protocol.CodeAction {
	return action(protocol.CodeActionKindQuickFix, title, command, argument)
}

func action(kind protocol.CodeActionKind, title, command string, argument any) protocol.CodeAction {
	encoded, _ := protocol.Marshal(argument) // plain values always encode
	return protocol.CodeAction{
		Title: title, Kind: &kind,
		Command: protocol.Command{Title: title, Command: command, Arguments: []protocol.LSPAny{encoded}},
	}
}

func isOwn(d protocol.Diagnostic) bool {
	from, _ := d.Source.Get()
	return from == source
}

func messageOf(d protocol.Diagnostic) string {
	switch message := d.Message.(type) {
	case protocol.String:
		return strings.TrimSpace(string(message))
	case *protocol.MarkupContent:
		return strings.TrimSpace(message.Value)
	}
	return ""
}
