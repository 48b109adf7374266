package lsp

import (
	"context"
	"errors"
	"math"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/lsp/wire"
)

func (s *session) listTools(context.Context, wire.None) (tools []wire.Tool, _ error) {
	settings, err := s.checkSettings()
	for _, t := range settings.Lent() {
		tools = append(tools, wire.Tool{Name: t.Name, Description: t.Description, Schema: t.Schema(), Effect: t.Effect.String()})
	}
	return tools, err
}

func (s *session) callTool(ctx context.Context, params wire.CallParams) (wire.CallResult, error) {
	if params.Conversation == "" {
		return wire.CallResult{}, errors.New("name a conversation, which jarvis/conversation/create makes")
	}
	request, err := s.turnRequest(wire.TurnParams{Conversation: params.Conversation, Attended: true, Overrides: wire.Overrides{Provider: "demo"}})
	if err != nil {
		return wire.CallResult{}, err
	}
	result, news, err := s.Agent.Call(ctx, request, params.Name, string(params.Arguments))
	return wire.CallResult{Content: result.Content, Error: result.Error, Images: result.Images, News: news}, err
}

func (s *session) health(ctx context.Context, _ wire.None) (wire.Health, error) {
	return s.Agent.Health(ctx)
}

func (s *session) listSkills(ctx context.Context, _ wire.None) (wire.Skills, error) {
	listed, err := s.Host.Skills(s.greeting())
	if err != nil {
		return listed, err
	}
	forged, _, err := s.Agent.Memories(ctx, agent.Settings{}, event.Skill, math.MaxInt, false)
	for _, m := range forged {
		listed.Forged = append(listed.Forged, wire.Skill{Name: m.Name, Description: m.Description, Source: "forged", ID: m.ID, State: m.State})
	}
	return listed, err
}
