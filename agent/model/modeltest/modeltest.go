// Package modeltest is a scripted model behind a loopback HTTP server, for tests.
//
// One server speaks every API from one script, and refuses what the real service
// refuses. It shares no code with the providers, so it cannot share their mistakes.
package modeltest

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"jarvis/agent/event"
)

// Key is the only key that a Server accepts.
const Key = "sk-scripted-0123456789"

// A Step is one reply.
type Step struct {
	Reasoning string
	Text      string
	Calls     []Call
	SameID    bool // all the calls share one id

	// Hold, if set, delays the end of the reply until it is closed.
	Hold <-chan struct{}
	// Cut ends the stream inside the last call's arguments, or after the text if there is no call.
	Cut bool
	// Finish is the reason for ending, in the API's own word, such as "length".
	Finish string

	// With a Status, the response is only that, the Header and the Body.
	Status int
	Header http.Header
	Body   string
}

// A Call names a tool with dots or without. Arguments are sent as they are if
// they are a string, and as JSON otherwise.
type Call struct {
	Name      string
	Arguments any
}

// Args are the arguments of a Call.
type Args = map[string]any

// Say is a reply that ends the turn.
func Say(text string) Step { return Step{Text: text} }

// Use is a reply with one call.
func Use(name string, arguments any) Step { return Step{Calls: []Call{{name, arguments}}} }

// A Request is what the server received. Whatever its API, it is shown as Chat Completions would have it.
type Request struct {
	Model    string
	Messages []openai.ChatCompletionMessage
	Tools    []openai.Tool
	Images   []event.Image // of all the messages, in order
	Received time.Time

	// As it was sent.
	Path   string
	Header http.Header
	Body   json.RawMessage
}

// Text joins the content of all messages.
func (r Request) Text() string {
	var all strings.Builder
	for _, m := range r.Messages {
		all.WriteString(m.Content + "\n")
	}
	return all.String()
}

// Results returns the content of the tool results, in order.
func (r Request) Results() []string {
	var results []string
	for _, m := range r.Messages {
		if m.Role == openai.ChatMessageRoleTool {
			results = append(results, m.Content)
		}
	}
	return results
}

// Size returns the bytes of all the messages' content.
func (r Request) Size() int { return len(r.Text()) - len(r.Messages) }
