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
	// Reply does not retry a passing fault, and passes what the model writes to stream as it arrives.
	// A reply that was cut off is a Fault, never a shorter reply, so that half a call cannot run.
	// The reply that comes with an error has only its Usage.
	Reply(ctx context.Context, request Request, stream func(Piece)) (Reply, error)
}

// A Piece is some of a reply's text, or of its reasoning.
type Piece struct {
	Text      string
	Reasoning bool
}

// Traits are what is known of a model.
type Traits struct {
	ContextTokens int  // its window, for request and reply together
	OutputTokens  int  // of that, what a reply may take
	Blind         bool // it is known to take no images
}

// A Request is everything that the model sees. Equal requests are sent as equal bytes,
// and one that adds messages to another starts as that one does, so that caches hit.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	CacheKey string // the same for the requests of one conversation
}

// A Role says who a message is from.
type Role string

// The roles. Each call of an Assistant message is answered by one of the Results that follow it, in order.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Result    Role = "tool"
)

// A Message is one entry of the history. The first is a User's, and several of one role may follow each other.
type Message struct {
	Role    Role
	Content string
	Images  []event.Image // for User

	// For Assistant, as in Reply. Another provider may have written it.
	Reasoning string
	Calls     []Call
	Layout    event.Layout

	// For Result.
	CallID string
	Failed bool
}

// A Call is the model's request for a tool, by its wire name.
// In a Request its id is unique, and need not be the one that the service gave.
type Call struct {
	ID        string
	Name      string
	Arguments string // in a Reply as the model wrote them; in a Request a JSON object
}

// A Tool is offered to the model, by its wire name.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// A Reply is the model's whole answer to one request.
type Reply struct {
	Content   string
	Reasoning string // as far as the service shows it
	Calls     []Call // each once, however often it was delivered
	Layout    event.Layout
	Usage     event.Usage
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

// An Embedder turns texts into vectors.
type Embedder interface {
	// Name is the same for embedders whose vectors can be compared.
	Name() string
	// Embed returns a vector for each text, in order.
	Embed(ctx context.Context, texts []string) ([][]float32, event.Usage, error)
}
