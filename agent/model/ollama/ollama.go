// Package ollama speaks Ollama's own API. Its Chat Completions cannot set the
// size of the context, and silently drop the messages that do not fit.
package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/model/chat"
	"jarvis/agent/model/internal/attempt"
	"jarvis/agent/model/internal/textcall"
)

// A Provider implements model.Provider.
type Provider struct{ model.Endpoint }

type message struct {
	Role     model.Role `json:"role"`
	Content  string     `json:"content"`
	Thinking string     `json:"thinking,omitempty"`
	Images   [][]byte   `json:"images,omitempty"`
	Calls    []call     `json:"tool_calls,omitempty"`
	Tool     string     `json:"tool_name,omitempty"`
	CallID   string     `json:"tool_call_id,omitempty"`
}

type call struct {
	ID       string   `json:"id,omitempty"`
	Function function `json:"function"`
}

type function struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

type frame struct {
	Message message
	Done    bool
	Reason  string `json:"done_reason"`
	Input   int    `json:"prompt_eval_count"`
	Output  int    `json:"eval_count"`
}

// Reply implements model.Provider.
func (p Provider) Reply(ctx context.Context, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	return attempt.Run(ctx, p.Endpoint, request, stream, p.exchange)
}

func (p Provider) exchange(ctx context.Context, a *attempt.Attempt, request model.Request) error {
	if p.Key != "" {
		a.Header.Set("Authorization", "Bearer "+p.Key)
	}
	body, err := a.Post(ctx, strings.TrimSuffix(strings.TrimSuffix(p.BaseURL, "/v1"), "/api")+"/api/chat", p.encode(request))
	if err != nil && p.Effort != "" && strings.Contains(err.Error(), "does not support thinking") { // a name does not tell
		p.Effort = ""
		return p.exchange(ctx, a, request)
	} else if err != nil {
		return err
	}
	reply := assembly{Attempt: a, text: textcall.Filter{Tools: request.Tools, Pass: a.Text}}
	return attempt.Read(a, attempt.Lines(body), reply.take)
}

type object = map[string]any

func (p Provider) encode(request model.Request) object {
	body := object{
		"model": p.Model, "messages": p.messages(request), "tools": chat.Tools(request.Tools), "stream": true,
		"options":  object{"num_ctx": p.ContextTokens, "num_predict": p.OutputTokens},
		"truncate": false, "shift": false, // so that a request that does not fit is refused
	}
	if strings.Contains(p.Model, "gpt-oss") && p.Effort != "" { // it takes only a level
		body["think"] = strings.NewReplacer("none", "low", "minimal", "low", "xhigh", "high", "max", "high").Replace(p.Effort)
	} else if p.Effort != "" {
		body["think"] = p.Effort != "none"
	}
	return body
}

func (p Provider) messages(request model.Request) []message {
	var messages []message
	if request.System != "" {
		messages = append(messages, message{Role: "system", Content: request.System})
	}
	for _, m := range attempt.History(p.Endpoint, request.Messages) {
		next := message{Role: m.Role, Content: m.Content, CallID: m.CallID, Tool: m.Tool}
		if m.Layout.Source == p.Source() {
			next.Thinking = m.Reasoning
		}
		for _, image := range m.Images {
			next.Images = append(next.Images, image.Data)
		}
		for _, c := range m.Calls {
			next.Calls = append(next.Calls, call{c.ID, function{c.Name, json.RawMessage(c.Arguments)}})
		}
		messages = append(messages, next)
	}
	return messages
}

// An assembly builds a reply from a stream's frames.
type assembly struct {
	*attempt.Attempt
	text     textcall.Filter
	calls    []model.Call
	thinking bool
}

func (a *assembly) take(f frame) (last bool) {
	a.thinking = a.thinking || f.Message.Thinking != ""
	a.Reasoning(f.Message.Thinking)
	a.text.Write(f.Message.Content)
	for _, c := range f.Message.Calls {
		a.calls = append(a.calls, model.Call{ID: c.ID, Name: c.Function.Name, Arguments: cmp.Or(string(c.Function.Arguments), "{}")})
	}
	if !f.Done {
		return false
	}
	if a.thinking {
		a.Sealed("", "thinking") // so that the reply has a layout, which says whose reasoning it is
	}
	for _, c := range append(a.calls, a.text.Finish(len(a.calls) > 0)...) {
		a.Call(c, nil)
	}
	a.Usage = event.Usage{InputTokens: f.Input, OutputTokens: f.Output}
	a.End(map[string]attempt.Ending{"length": attempt.OutputLimit}[f.Reason], f.Reason)
	return true
}
