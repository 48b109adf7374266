package web

import (
	"context"
	"strings"

	"jarvis/agent/event"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

// A prompt is a request that begins a turn.
type prompt interface {
	begin(ctx context.Context, s *server) (wire.Turn, error)
}

// turnOptions are those of wire.TurnParams that go with any prompt.
type turnOptions struct {
	Images    []wire.Image   `json:"images,omitzero"`
	Focus     *wire.Focus    `json:"focus,omitzero"`
	Plan      bool           `json:"plan,omitzero" jsonschema:"only plan"`
	Team      bool           `json:"team,omitzero" jsonschema:"hand the work to a team of agents"`
	Overrides wire.Overrides `json:"overrides,omitzero" jsonschema:"may tighten the server's settings, and never loosen them"`
}

// A message is a prompt in a conversation.
type message struct {
	Conversation string `json:"conversation,omitzero"`
	Content      string `json:"content" jsonschema:"if empty, the turn takes the last one's offer"`
	Queue        bool   `json:"queue,omitzero" jsonschema:"during a turn, wait for its end"`
	Steer        bool   `json:"steer,omitzero" jsonschema:"during a turn, join it at its next step"`
	Attended     bool   `json:"attended,omitzero" jsonschema:"approvals and questions wait for an answer"`
	turnOptions
}

func (m message) begin(ctx context.Context, s *server) (wire.Turn, error) {
	return call(ctx, s, wire.TurnStart, wire.TurnParams{
		Conversation: m.Conversation, Prompt: m.Content, Queue: m.Queue, Steer: m.Steer,
		Images: m.Images, Focus: m.Focus, Plan: m.Plan, Team: m.Team, Attended: m.Attended, Overrides: m.Overrides,
	})
}

// A completion is a prompt that brings its history with it.
type completion struct {
	Messages []wire.Message `json:"messages" jsonschema:"the last is the user's prompt"`
	Attended bool           `json:"attended,omitzero" jsonschema:"approvals and questions wait for an answer"`
	turnOptions
}

// Stock clients send a model, a temperature and more.
func (completion) ignoresUnknownFields() {}

func (c completion) begin(ctx context.Context, s *server) (wire.Turn, error) {
	last := len(c.Messages) - 1
	if last < 0 || c.Messages[last].Role != event.User || strings.TrimSpace(c.Messages[last].Content) == "" {
		return wire.Turn{}, invalid.because(`there is no prompt; end messages with {"role": "user", "content": "…"}`)
	}
	first := message{Content: c.Messages[last].Content, Attended: c.Attended, turnOptions: c.turnOptions}
	if last == 0 {
		return first.begin(ctx, s)
	}
	made, err := call(ctx, s, wire.ConversationCreate, wire.CreateParams{Messages: c.Messages[:last]})
	if err != nil {
		return wire.Turn{}, err
	}
	first.Conversation = made.ID
	turn, err := first.begin(ctx, s)
	if err != nil { // or each refused attempt would leave a conversation that nobody knows of
		_, _ = call(context.WithoutCancel(ctx), s, wire.ConversationDelete, wire.DeleteParams{Conversation: made.ID})
	}
	return turn, err
}

// A reply is what a whole turn came to.
type reply struct {
	Conversation string         `json:"conversation"`
	Message      wire.Message   `json:"message" jsonschema:"the model's last"`
	Iterations   int            `json:"iterations" jsonschema:"the calls of the model"`
	History      []wire.Message `json:"history" jsonschema:"all of the conversation, which can be sent back as messages"`
	Usage        event.Usage    `json:"usage"`
	event.Done
}

// converse runs a turn to its end. If the client goes first, the turn goes on.
func converse[P prompt](s *server, ctx context.Context, asked P) (reply, error) { //nolint:revive // it has the shape of a method, which cannot be generic
	turn, err := asked.begin(ctx, s)
	if err != nil {
		return reply{}, err
	}
	daemon, err := s.connect(ctx)
	if err != nil {
		return reply{}, err
	}
	whole := reply{Conversation: turn.Conversation, Message: wire.Message{Role: event.Assistant}}
	for e, err := range daemon.Follow(ctx, turn) {
		if err != nil {
			return reply{}, faultOf(err).in(turn.Conversation)
		}
		switch data := e.Data.(type) {
		case event.AssistantMessage:
			whole.Message.Content = data.Content
			whole.Iterations++
		case event.Usage:
			whole.Usage = whole.Usage.Plus(data)
		case event.Done:
			whole.Done = data
		case event.Error:
			return reply{}, turnFailed.because("%s", data.Message).in(turn.Conversation)
		}
	}
	said, err := client.Call(ctx, daemon, wire.ConversationMessages, wire.ConversationParams{Conversation: turn.Conversation})
	whole.History = said.Messages
	return whole, err
}
