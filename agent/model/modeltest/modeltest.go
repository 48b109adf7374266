// Package modeltest is a scripted model behind a loopback HTTP server, for tests.
//
// It speaks Chat Completions, and refuses what the real service refuses: dotted
// tool names, and calls that were left without a result.
package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

// Key is the only key that a Server accepts.
const Key = "sk-scripted-0123456789"

// A Step is one reply.
type Step struct {
	Text  string
	Calls []Call
	// Hold, if set, delays the end of the reply until it is closed.
	Hold <-chan struct{}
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

// A Request is what the server received.
type Request struct {
	Model    string                         `json:"model"`
	Messages []openai.ChatCompletionMessage `json:"messages"`
	Tools    []openai.Tool                  `json:"tools"`
	Received time.Time                      `json:"-"`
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

// A Server gives out its steps in order, one for each request.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	steps    []Step
	requests []Request
}

// Serve starts a server. The caller closes it.
func Serve(steps ...Step) *Server {
	s := &Server{steps: steps}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Add appends to the script.
func (s *Server) Add(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, steps...)
}

// Env returns the variables that point Jarvis at the server.
func (s *Server) Env() []string {
	return []string{"OPENAI_BASE_URL=" + s.URL + "/v1", "OPENAI_API_KEY=" + Key, "JARVIS_MODEL=scripted"}
}

// Requests returns the requests that were answered so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last returns the latest request.
func (s *Server) Last() Request {
	requests := s.Requests()
	return requests[len(requests)-1]
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	request := Request{Received: time.Now()}
	err := json.NewDecoder(r.Body).Decode(&request)
	if err == nil {
		err = validate(request)
	}
	switch key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); {
	case r.URL.Path != "/v1/chat/completions":
		http.NotFound(w, r)
	case key != Key:
		refuse(w, http.StatusUnauthorized, "Incorrect API key provided: "+key)
	case err != nil:
		refuse(w, http.StatusBadRequest, err.Error())
	default:
		if step, ok := s.next(request); ok {
			send(w, r, step)
		} else {
			refuse(w, http.StatusBadRequest, "the script has no more replies")
		}
	}
}

func (s *Server) next(request Request) (Step, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.steps) == 0 {
		return Step{}, false
	}
	step := s.steps[0]
	s.steps, s.requests = s.steps[1:], append(s.requests, request)
	return step, true
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func validate(request Request) error {
	for _, tool := range request.Tools {
		if !validName.MatchString(tool.Function.Name) {
			return fmt.Errorf("invalid tool name %q", tool.Function.Name)
		}
	}
	var unanswered []string
	for _, m := range append(slices.Clip(request.Messages), openai.ChatCompletionMessage{Content: "end"}) {
		switch {
		case m.Content == "" && len(m.ToolCalls) == 0:
			return fmt.Errorf("a %s message is empty", m.Role)
		case m.Role == openai.ChatMessageRoleTool && len(unanswered) > 0 && unanswered[0] == m.ToolCallID:
			unanswered = unanswered[1:]
		case m.Role == openai.ChatMessageRoleTool || len(unanswered) > 0:
			return fmt.Errorf("calls %q and result %q do not pair", unanswered, m.ToolCallID)
		}
		for _, call := range m.ToolCalls {
			if !validName.MatchString(call.Function.Name) || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("invalid call %q in the history", call.Function.Name)
			}
			unanswered = append(unanswered, call.ID)
		}
	}
	return nil
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(Args{"error": Args{"message": message}})
}

func send(w http.ResponseWriter, r *http.Request, step Step) {
	w.Header().Set("Content-Type", "text/event-stream")
	emit := func(chunk Args) {
		encoded, _ := json.Marshal(chunk)
		_, _ = fmt.Fprintf(w, "data: %s\n\n", encoded)
		_ = http.NewResponseController(w).Flush()
	}
	delta := func(delta Args) { emit(Args{"choices": []Args{{"delta": delta}}}) }
	for word := range strings.SplitAfterSeq(step.Text, " ") {
		delta(Args{"content": word})
	}
	for i, call := range step.Calls {
		arguments, ok := call.Arguments.(string)
		if !ok {
			encoded, _ := json.Marshal(call.Arguments)
			arguments = string(encoded)
		}
		// Like some real services, this one reuses ids from one reply to the next.
		name := strings.ReplaceAll(call.Name, ".", "_")
		delta(Args{"tool_calls": []Args{{"index": i, "id": fmt.Sprint("call_", i), "type": "function", "function": Args{"name": name}}}})
		delta(Args{"tool_calls": []Args{{"index": i, "function": Args{"arguments": arguments}}}})
	}
	if step.Hold != nil {
		select {
		case <-step.Hold:
		case <-r.Context().Done():
			return
		}
	}
	emit(Args{"choices": []Args{{"delta": Args{}, "finish_reason": "stop"}}})
	emit(Args{"choices": []Args{}, "usage": Args{"prompt_tokens": 100, "completion_tokens": 10}})
	_, _ = fmt.Fprint(w, "data: [DONE]\n\n")
}
