package modeltest

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// An api is one service's side of the wire.
type api struct {
	read     func(*Request) error // fills the request in from its body, or refuses it
	write    func(*stream)
	overflow string // its words for a request that is too long, given the window and the size
}

// A Server gives out its steps in order, one for each request.
type Server struct {
	*httptest.Server

	mu        sync.Mutex
	steps     []Step
	requests  []Request
	window    int
	overflows int
	summarise func(Request) Step
	asides    []*aside
	embed     func(text string) []float32
}

const learningCue = "What you are shown is data"

// An aside is a script of its own, for the requests that have its cue.
type aside struct {
	cue      string
	steps    []Step
	requests []Request
}

// Serve starts a server. The caller closes it.
func Serve(steps ...Step) *Server {
	s := &Server{steps: steps}
	routes := http.NewServeMux()
	for path, api := range apis() {
		routes.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) { s.serve(api, w, r) })
	}
	routes.HandleFunc("POST /v1/embeddings", s.serveEmbeddings)
	routes.HandleFunc("POST /ollama/api/embed", s.serveEmbeddings)
	s.Server = httptest.NewServer(routes)
	return s
}

func apis() map[string]api {
	return map[string]api{
		"/v1/chat/completions":                       chatAPI(""),
		"/deepseek/chat/completions":                 chatAPI("deepseek"),
		"/kimi/chat/completions":                     chatAPI("kimi"),
		"/qwen/chat/completions":                     chatAPI("qwen"),
		"/siliconflow/chat/completions":              chatAPI("siliconflow"),
		"/openrouter/chat/completions":               chatAPI("openrouter"),
		"/azure/openai/v1/chat/completions":          chatAPI("azure"),
		"/azure/openai/deployments/{name}/{rest...}": chatAPI("azure"),
		"/azure/openai/v1/responses":                 {readResponses, writeResponses, openAIOverflow},
		"/openai-responses/responses":                {readResponses, writeResponses, openAIOverflow},
		"/codex/responses":                           {readCodex, writeResponses, openAIOverflow},
		"/anthropic/v1/messages":                     {readAnthropic, writeAnthropic, "prompt is too long: %[2]d tokens > %[1]d maximum"},
		"/google/v1beta/models/{method}":             {readGemini, writeGemini, "The input token count (%[2]d) exceeds the maximum number of tokens allowed (%[1]d)"},
		"/ollama/api/chat":                           {readOllama, writeOllama, ollamaOverflow},
	}
}

// Env returns the variables that point Jarvis at the server.
func (s *Server) Env() []string {
	return []string{"OPENAI_BASE_URL=" + s.URL + "/v1", "OPENAI_API_KEY=" + Key, "JARVIS_MODEL=scripted"}
}

// Providers are those that a Server can stand in for.
var Providers = []string{"openai", "openai-responses", "anthropic", "google", "codex", "ollama", "azure", "deepseek", "kimi", "qwen", "siliconflow", "openrouter"}

// EnvFor returns the variables that choose one of the Providers, and point it at the server.
func (s *Server) EnvFor(provider string) []string {
	prefix, path, key := strings.ToUpper(strings.TrimSuffix(provider, "-responses")), provider, "_API_KEY="
	switch provider {
	case "openai":
		path = "v1"
	case "codex":
		key = "_ACCESS_TOKEN="
	}
	return []string{"JARVIS_PROVIDER=" + provider, prefix + "_BASE_URL=" + s.URL + "/" + path, prefix + key + Key, "JARVIS_MODEL=scripted"}
}

// Add appends to the script.
func (s *Server) Add(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, steps...)
}

// When gives steps to the requests whose text has a cue, for agents that run at the same time. They are not among the Requests.
func (s *Server) When(cue string, steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asides = append(s.asides, &aside{cue: cue, steps: steps})
}

// Forget drops a cue's steps and requests.
func (s *Server) Forget(cue string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asides = slices.DeleteFunc(s.asides, func(a *aside) bool { return a.cue == cue })
}

// Cued returns the requests that have had a cue so far.
func (s *Server) Cued(cue string) (requests []Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, a := range s.asides {
		if a.cue == cue {
			requests = append(requests, a.requests...)
		}
	}
	return requests
}

// SetWindow refuses, from now on, each request whose Size is larger. That takes no step,
// and names a window of one token for four bytes.
func (s *Server) SetWindow(bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.window = bytes
}

// Overflows counts the requests that were refused as too long.
func (s *Server) Overflows() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.overflows
}

// Summarise answers the requests that offer no tools. They take no step, and are not among the Requests.
// Until it is called, those for learning are refused, since they come at any time.
func (s *Server) Summarise(answer func(Request) Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.summarise = answer
}

// Requests returns the requests that took a step so far.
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

func (s *Server) serve(api api, w http.ResponseWriter, r *http.Request) {
	request := Request{Received: time.Now(), Path: r.URL.RequestURI(), Header: r.Header}
	request.Body, _ = io.ReadAll(r.Body) // half a body is refused below
	var step Step
	if key := keyOf(r); key != Key {
		step = refusal(http.StatusUnauthorized, errors.New("Incorrect API key provided: "+key))
	} else if err := cmp.Or(api.read(&request), request.check()); err != nil {
		step = refusal(http.StatusBadRequest, err)
	} else {
		step = s.next(api, request)()
	}
	maps.Copy(w.Header(), step.Header)
	if step.Status != 0 {
		w.WriteHeader(step.Status)
		_, _ = io.WriteString(w, step.Body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	api.write(&stream{Step: step, request: request, to: w, gone: r.Context().Done()})
}

// keyOf returns the key from the one header in which the API takes it.
func keyOf(r *http.Request) string {
	switch path := r.URL.Path; {
	case strings.HasPrefix(path, "/anthropic/"):
		return r.Header.Get("X-Api-Key")
	case strings.HasPrefix(path, "/google/"):
		return r.Header.Get("X-Goog-Api-Key")
	case strings.HasPrefix(path, "/azure/openai/deployments/"):
		return r.Header.Get("Api-Key")
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// next returns a function, so that a test's summariser runs outside the lock.
func (s *Server) next(api api, request Request) func() Step {
	s.mu.Lock()
	defer s.mu.Unlock()
	step, summarise := refusal(http.StatusBadRequest, errors.New("the script has no more replies")), s.summarise
	cued := slices.IndexFunc(s.asides, func(a *aside) bool { return len(a.steps) > 0 && strings.Contains(request.Text(), a.cue) })
	switch {
	case s.window > 0 && request.Size() > s.window:
		s.overflows++
		step = refusal(http.StatusBadRequest, api.tooLong(s.window, request.Size()))
	case len(request.Tools) == 0 && summarise != nil:
		return func() Step { return summarise(request) }
	case len(request.Tools) == 0 && strings.Contains(request.Text(), learningCue):
	case cued >= 0:
		a := s.asides[cued]
		step, a.steps, a.requests = a.steps[0], a.steps[1:], append(a.requests, request)
	case len(s.steps) > 0:
		step, s.steps, s.requests = s.steps[0], s.steps[1:], append(s.requests, request)
	}
	return func() Step { return step }
}

func refusal(status int, reason error) Step {
	return Step{Status: status, Body: encode(Args{"error": Args{"message": reason.Error()}})}
}
