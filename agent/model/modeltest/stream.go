package modeltest

import (
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"strings"
)

// Every reply reports these counts.
const inputTokens, outputTokens = 100, 10

// A stream sends one step.
type stream struct {
	Step
	request Request
	to      http.ResponseWriter
	gone    <-chan struct{}
}

func (s *stream) send(text string) {
	_, _ = fmt.Fprint(s.to, text)
	_ = http.NewResponseController(s.to).Flush()
}

func (s *stream) data(frame Args) { s.send("data: " + encode(frame) + "\n\n") }

// event sends a frame under the name of its type.
func (s *stream) event(kind string, frame Args) {
	frame["type"] = kind
	s.send("event: " + kind + "\ndata: " + encode(frame) + "\n\n")
}

func (s *stream) sign(text string) string { return sign(s.request.Model, text) }

type sentCall struct {
	id, name, arguments string
	cut                 bool
}

func (s *stream) calls() []sentCall {
	var calls []sentCall
	for i, call := range s.Calls {
		arguments, ok := call.Arguments.(string)
		if !ok {
			arguments = encode(call.Arguments)
		}
		// Like some real services, this one reuses ids from one reply to the next.
		sent := sentCall{fmt.Sprint("call_", i), strings.ReplaceAll(call.Name, ".", "_"), arguments, s.Cut && i == len(s.Calls)-1}
		if s.SameID {
			sent.id = "call_0"
		}
		if sent.cut {
			sent.arguments = arguments[:len(arguments)/2]
		}
		calls = append(calls, sent)
	}
	return calls
}

// mayEnd waits for the step's Hold, and reports whether the reply is to have its end.
func (s *stream) mayEnd() bool {
	if s.Hold != nil {
		select {
		case <-s.Hold:
		case <-s.gone:
			return false
		}
	}
	return !s.Cut
}

func words(text string) iter.Seq[string] {
	if text == "" {
		return func(func(string) bool) {}
	}
	return strings.SplitAfterSeq(text, " ")
}

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // a mistake in the script
	}
	return string(encoded)
}
