package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/agent"
	"jarvis/agent/guard"
	"jarvis/agent/phrase"
	"jarvis/agent/prompt"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// commands are what a stock editor can run. Each takes one optional object.
var commands = table(
	request("jarvis.ask", asking((*agent.Agent).Start, "", "")),
	request("jarvis.fix", asking((*agent.Agent).FixFocus, prompt.Fix, "")),
	request("jarvis.explain", asking((*agent.Agent).Start, prompt.Explain, guard.Deny)),
	request("jarvis.test", asking((*agent.Agent).Start, prompt.Test, "")),
	request("jarvis.document", asking((*agent.Agent).Start, prompt.Document, "")),
	request("jarvis.updateCallers", (*session).updateCallers),
	request("jarvis.accept", (*session).accept),
	request("jarvis.reject", (*session).reject),
	request("jarvis.retry", (*session).retryAndPresent),
	request("jarvis.verify", reporting((*session).verify)),
	request("jarvis.check", reporting((*session).check)),
	request("jarvis.undo", announcing("undid", (*session).undo)),
	request("jarvis.redo", announcing("redid", (*session).redo)),
	request("jarvis.approve", deciding(true)),
	request("jarvis.deny", deciding(false)),
	request("jarvis.answer", (*session).answer),
	request("jarvis.continue", (*session).resumeAndPresent),
	request("jarvis.cancel", (*session).cancelTurn),
	request("jarvis.showPlan", (*session).showPlan),
	request("jarvis.showDiff", (*session).showDiff),
	request("jarvis.feedback", (*session).rateAndSay),
	request("jarvis.showMemory", (*session).showMemories),
	request("jarvis.status", (*session).showStatus),
	notification("jarvis.dismiss", func(s *session, _ wire.None) { s.setNote(nil) }),
)

func (s *session) executeCommand(ctx context.Context, params protocol.ExecuteCommandParams) (any, error) {
	run := commands[params.Command]
	if run == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "unknown command %q; use one of %s", params.Command, strings.Join(slices.Sorted(maps.Keys(commands)), ", "))
	}
	var argument []byte
	if len(params.Arguments) > 0 && string(params.Arguments[0]) != "[]" { // Lua encodes an empty table as a list
		argument = params.Arguments[0]
	}
	if !s.editor().waitsOnCommands {
		return run(s, ctx, argument)
	}
	s.spawn(params.Command, func() {
		if _, err := run(s, s.life, argument); err != nil {
			s.say(protocol.MessageTypeError, err.Error())
		}
	})
	return nil, nil
}

type askArguments struct {
	Prompt      string                `json:"prompt,omitzero"`
	Plan        bool                  `json:"plan,omitzero"`
	Team        bool                  `json:"team,omitzero"`
	URI         uri.URI               `json:"uri,omitzero"`
	Range       *protocol.Range       `json:"range,omitzero"`
	Diagnostics []protocol.Diagnostic `json:"diagnostics,omitempty"`

	Conversation string         `json:"conversation,omitzero"`
	Overrides    wire.Overrides `json:"overrides,omitzero"`
}

// asking returns a command that begins a turn, with a default prompt and perhaps a mode of its own.
func asking(begin beginning, task string, mode guard.Mode) func(*session, context.Context, askArguments) (wire.Turn, error) {
	return func(s *session, ctx context.Context, arguments askArguments) (wire.Turn, error) {
		focus, err := s.focus(arguments)
		if focus != nil {
			err = s.revealUnsaved(ctx, focus.Path)
		}
		if err != nil {
			return wire.Turn{}, err
		}
		if task != "" && focus == nil {
			return wire.Turn{}, errors.New("this command needs to know where; pass {uri, range}, or use its code action")
		}
		params := wire.TurnParams{Prompt: cmp.Or(arguments.Prompt, task), Plan: arguments.Plan, Team: arguments.Team, Conversation: arguments.Conversation, Attended: true, Overrides: arguments.Overrides}
		params.Overrides.Approval = cmp.Or(string(mode), params.Overrides.Approval)
		turn, err := s.start(ctx, begin, params, focus)
		if err == nil {
			s.setNote(nil)
			s.presentAt(turn, focus)
		}
		return turn, err
	}
}

func (s *session) retryAndPresent(ctx context.Context, params wire.RetryParams) (wire.Turn, error) {
	params.Attended = true
	turn, err := s.retry(ctx, params)
	if err == nil {
		s.presentAt(turn, nil)
	}
	return turn, err
}

// resumeAndPresent takes a turn's offer, or runs its conversation's queue.
func (s *session) resumeAndPresent(ctx context.Context, params wire.ConversationParams) (wire.Turn, error) {
	turn, err := s.startTurn(ctx, wire.TurnParams{Conversation: params.Conversation, Continue: true, Attended: true})
	if err == nil {
		s.setNote(nil)
		place := s.placeOfTurn(ctx, turn.Conversation)
		s.spawn("showing a turn", func() { s.present(turn, place) })
	}
	return turn, err
}

func (s *session) presentAt(turn wire.Turn, focus *prompt.Focus) {
	place := s.placeOf(focus)
	s.spawn("showing a turn", func() { s.present(turn, place) })
}

// announcing says what a command changed, since that need not be in the file at hand.
func announcing(did string, run func(*session, context.Context, wire.UndoParams) (wire.Draft, error)) func(*session, context.Context, wire.UndoParams) (wire.Draft, error) {
	return func(s *session, ctx context.Context, params wire.UndoParams) (wire.Draft, error) {
		changed, err := run(s, ctx, params)
		if err == nil {
			s.say(protocol.MessageTypeInfo, did+" "+text.Count(len(changed.Hunks), "hunk"))
		}
		return changed, err
	}
}

func (s *session) focus(arguments askArguments) (*prompt.Focus, error) {
	if arguments.URI == "" {
		return nil, nil
	}
	path, ok := s.pathOf(arguments.URI)
	if !ok {
		return nil, fmt.Errorf("%s is not a file in the workspace; save it under %s, or open its own folder", arguments.URI, s.Workspace.Root())
	}
	focus := &prompt.Focus{Path: path, FirstLine: 1, LastLine: 1}
	if arguments.Range != nil {
		first, last := linesOf(*arguments.Range)
		focus.FirstLine, focus.LastLine = first+1, last+1
	}
	for _, d := range slices.DeleteFunc(arguments.Diagnostics, isOwn) {
		from, _ := d.Source.Get()
		focus.Diagnostics = append(focus.Diagnostics, fmt.Sprintf("%s:%d: %s (%s)", path, d.Range.Start.Line+1, messageOf(d), cmp.Or(from, "editor")))
	}
	return focus, nil
}

func deciding(approve bool) func(*session, context.Context, wire.Decision) (wire.Approval, error) {
	return func(s *session, ctx context.Context, decision wire.Decision) (wire.Approval, error) {
		decision.Approve = approve
		return s.decide(ctx, decision)
	}
}

func (s *session) showPlan(ctx context.Context, params wire.ConversationParams) (string, error) {
	plan, err := s.Agent.Plan(params.Conversation)
	if err != nil {
		return "", err
	}
	return s.show(ctx, view{"plan.md", "markdown", phrase.Checklist(plan), "there is no plan"}, s.placeOfTurn(ctx, params.Conversation))
}

func (s *session) showDiff(ctx context.Context, params wire.ConversationParams) (string, error) {
	review, err := s.Agent.Review(ctx, agent.Selection{Conversation: params.Conversation})
	if err != nil {
		return "", err
	}
	shown := review.Draft.Show()
	if shown != "" {
		shown = "# Verify: " + text.Abridge(phrase.Checks(*review.Check), 500) + "\n" + shown
	}
	return s.show(ctx, view{"draft.diff", "diff", shown, "nothing is pending"}, s.placeOfTurn(ctx, review.Conversation))
}

func (s *session) showStatus(ctx context.Context, _ wire.None) (wire.Status, error) {
	status, err := s.status(ctx, wire.None{})
	if err != nil {
		return status, err
	}
	running, hunks := 0, 0
	for _, c := range status.Conversations {
		if hunks += c.Hunks; c.Running {
			running++
		}
	}
	s.say(protocol.MessageTypeInfo, strings.Join(append([]string{
		status.Provider + " " + status.Model, status.Approval + " mode",
		text.Count(status.Index.Files, "file"), text.Count(running, "running turn"), text.Count(hunks, "pending hunk"),
	}, status.Problems...), "; "))
	return status, nil
}
