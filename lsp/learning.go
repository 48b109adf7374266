package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/learn"
	"jarvis/lsp/wire"
)

const usualMemories = 50

// lenientSettings are the client's, even with no key: what needs the model is then left out.
func (s *session) lenientSettings() (agent.Settings, error) {
	if settings, err := s.Host.Settings(s.greeting(), wire.Overrides{}); err == nil {
		return settings, nil
	}
	return s.checkSettings()
}

func (s *session) rate(ctx context.Context, params wire.FeedbackParams) (wire.Memory, error) {
	shown, err := s.Agent.Rate(ctx, params.Conversation, event.Feedback{Turn: params.Turn, Rating: params.Rating, Content: params.Content}, s.caller())
	return wireMemory(shown), err
}

func (s *session) listMemories(ctx context.Context, query wire.MemoryQuery) (wire.Memories, error) {
	if query.Limit < 0 || !slices.Contains([]string{"", event.Experience, event.Lesson, event.Preference, event.Skill}, query.Kind) {
		return wire.Memories{}, fmt.Errorf("cannot list %d of the kind %q; give a limit above 0, and experience, lesson, preference or skill", query.Limit, query.Kind)
	}
	settings, err := s.lenientSettings()
	if err != nil {
		return wire.Memories{}, err
	}
	shown, omitted, err := s.Agent.Memories(ctx, settings, query.Kind, cmp.Or(query.Limit, usualMemories), query.Wait)
	listed := wire.Memories{Omitted: omitted, Enabled: settings.Learning.Enabled}
	for _, m := range shown {
		listed.Memories = append(listed.Memories, wireMemory(m))
	}
	return listed, err
}

func (s *session) getMemory(ctx context.Context, params wire.MemoryParams) (wire.Memory, error) {
	shown, err := s.Agent.Memory(ctx, params.ID)
	return wireMemory(shown), err
}

func (s *session) forgetMemory(ctx context.Context, params wire.MemoryParams) (wire.Memory, error) {
	shown, err := s.Agent.Forget(ctx, params.ID)
	return wireMemory(shown), err
}

func (s *session) recall(ctx context.Context, params wire.RecallParams) (wire.Recalled, error) {
	settings, err := s.lenientSettings()
	if err != nil {
		return wire.Recalled{}, err
	}
	return s.Agent.Recall(ctx, settings, params.Task)
}

func wireMemory(m learn.Shown) wire.Memory {
	return wire.Memory{
		ID: m.ID, Kind: m.Kind, Title: m.Title(), State: m.State, Outcome: m.Record.Outcome, Description: m.Description, Note: m.Note(), Detail: m.Detail,
		Files:  slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Record.Files, m.Record.Refused)))),
		Source: wire.MemorySource{Conversation: m.Source.Conversation, Seq: m.Source.Seq, Time: m.Source.Time, Memories: m.From},
	}
}

func (s *session) rateAndSay(ctx context.Context, params wire.FeedbackParams) (wire.Memory, error) {
	m, err := s.rate(ctx, params)
	if err == nil {
		s.say(protocol.MessageTypeInfo, "remembered as "+m.Kind+" "+m.ID)
	}
	return m, err
}

func (s *session) showMemories(ctx context.Context, _ wire.None) (string, error) {
	listed, err := s.listMemories(ctx, wire.MemoryQuery{})
	if err != nil {
		return "", err
	}
	var page strings.Builder
	for _, m := range listed.Memories {
		fmt.Fprintf(&page, "# %s %s, %s\n\nFrom conversation %s. %s\n\n%s\n", m.Kind, m.ID, m.State, m.Source.Conversation, m.Note, m.Detail)
	}
	if listed.Omitted > 0 {
		fmt.Fprintf(&page, "%d more: see `jarvis memory --limit`.\n", listed.Omitted)
	}
	return s.show(ctx, view{"memory.md", "markdown", page.String(), "nothing has been learnt yet"}, s.placeOfTurn(ctx, ""))
}
