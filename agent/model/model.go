// Package model is what the agent needs from a language model. Each
// subpackage implements it for one API.
package model

import (
	"context"
	"encoding/json"
	"regexp"

	"jarvis/agent/event"
)

// A Provider asks one model for replies.
type Provider interface {
	// Reply passes text to stream as it arrives. A reply that was cut off is an
	// error, never a shorter reply, so that half a call cannot run.
	Reply(ctx context.Context, request Request, stream func(text string)) (Reply, error)
}

// A Request is everything that the model sees.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
}

// A Role says who a message is from.
type Role string

// The roles. A Result answers one call of the Assistant message before it.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Result    Role = "tool"
)

// A Message is one entry of the history.
type Message struct {
	Role    Role
	Content string
	Calls   []Call // for Assistant
	CallID  string // for Result
}

// A Call is the model's request for a tool, by its wire name.
type Call struct {
	ID        string
	Name      string
	Arguments string // as the model wrote them, so not always JSON
}

// A Tool is offered to the model, by its wire name.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// A Reply is the model's whole answer to one request.
type Reply struct {
	Content string
	Calls   []Call
	Usage   event.Usage
}

var notInWireName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// WireName returns a tool's name as services accept it: fs.read becomes fs_read.
// They check the names in the history too, including those that a model made up.
func WireName(name string) string {
	const maxLength = 64
	if name = notInWireName.ReplaceAllString(name, "_"); name == "" {
		return "unnamed"
	}
	return name[:min(len(name), maxLength)]
}
