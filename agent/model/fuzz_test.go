package model_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"jarvis/agent/model"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/config"
	. "jarvis/index/testkit"
)

// One provider for each API.
var apis = []string{"openai", "openai-responses", "anthropic", "google", "ollama"}

// A wire is a provider of each API, in front of a server that does what it is told.
type wire struct {
	providers []model.Provider
	answer    atomic.Pointer[http.HandlerFunc]
}

func newWire(f *testing.F) *wire {
	w := &wire{}
	server := &Server{Server: httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) { (*w.answer.Load())(out, r) }))}
	f.Cleanup(server.Close)
	for _, name := range apis {
		c, err := config.Load(config.Source{Environ: append(server.EnvFor(name), "HOME="+f.TempDir())}, "")
		Check(f, err)
		m, err := c.Model("")
		Check(f, err)
		w.providers = append(w.providers, m.Provider)
	}
	return w
}

// ask also holds the provider to its word: what it streams is the reply, and a failure is a fault with a remedy and no key.
func (w *wire) ask(t testing.TB, api uint8, answer http.HandlerFunc, history ...model.Message) (model.Reply, error) {
	w.answer.Store(&answer)
	streamed := map[bool]string{}
	reply, err := w.providers[int(api)%len(apis)].Reply(t.Context(), model.Request{Messages: history, Tools: tools}, func(p model.Piece) { streamed[p.Reasoning] += p.Text })
	if err == nil {
		Equal(t, []string{streamed[false], streamed[true]}, []string{reply.Content, reply.Reasoning})
	} else if fault, ok := errors.AsType[*model.Fault](err); !ok || fault.Remedy == "" || fault.Wait < 0 || fault.Window < 0 || strings.Contains(fault.Error(), Key) {
		t.Fatalf("%#v is no usable fault", err)
	} else {
		Equal(t, reply, model.Reply{Usage: reply.Usage})
	}
	return reply, err
}

func scripted(t testing.TB, step Step) http.HandlerFunc {
	server := Serve(step)
	t.Cleanup(server.Close)
	return server.Config.Handler.ServeHTTP
}

// record returns the bytes in which an API sends a step.
func (w *wire) record(t testing.TB, api uint8, step Step) []byte {
	script, recorded := scripted(t, step), httptest.NewRecorder()
	_, _ = w.ask(t, api, func(_ http.ResponseWriter, r *http.Request) { script(recorded, r) }, user("hello")) // it gets nothing
	return recorded.Body.Bytes()
}

func sending(status int, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}
}

// Whatever a service sends, the outcome is a reply or a fault.
func FuzzStream(f *testing.F) {
	w := newWire(f)
	for api := range uint8(len(apis)) {
		for _, step := range []Step{twoCalls, {Text: "cut", Finish: "length"}} {
			f.Add(api, false, w.record(f, api, step))
		}
		f.Add(api, true, []byte(`{"error":{"message":"`+Key+`: maximum context length is 99999999999999999999","retryDelay": "3s"}}`))
	}
	f.Fuzz(func(t *testing.T, api uint8, refuses bool, body []byte) {
		status := map[bool]int{false: http.StatusOK, true: http.StatusBadRequest}[refuses]
		if _, err := w.ask(t, api, sending(status, body), user("hello")); refuses && err == nil {
			t.Fatal("a refusal was taken for a reply")
		}
	})
}

// What the model writes arrives as it was written, and the service takes it back. Cut off anywhere, it is that reply or a fault.
func FuzzReply(f *testing.F) {
	w := newWire(f)
	for api := range uint8(len(apis)) {
		f.Add(api, "a < b\r\n", "data: [DONE]\n\n\"error\" 完成\u2028", `x\"y`, uint16(600))
	}
	f.Fuzz(func(t *testing.T, api uint8, reasoning, text, path string, cut uint16) {
		if !utf8.ValidString(reasoning) || !utf8.ValidString(text) || !utf8.ValidString(path) {
			t.Skip("JSON cannot carry it")
		}
		stream := w.record(t, api, Step{Reasoning: reasoning, Text: text, Calls: []Call{{Name: "fs.read", Arguments: Args{"path": path}}}})
		reply, err := w.ask(t, api, sending(http.StatusOK, stream), user("hello"))
		Check(t, err)
		if part, err := w.ask(t, api, sending(http.StatusOK, stream[:int(cut)%len(stream)]), user("hello")); err == nil {
			part.Usage = reply.Usage // which may come last
			Equal(t, part, reply)
		}
		Equal(t, len(reply.Calls), 1)
		var arguments struct{ Path string }
		Check(t, json.Unmarshal([]byte(reply.Calls[0].Arguments), &arguments))
		Equal(t, []string{reply.Reasoning, reply.Content, arguments.Path}, []string{reasoning, text, path})
		reply.Calls[0].ID = cmp.Or(reply.Calls[0].ID, "call_0")
		_, err = w.ask(t, api, scripted(t, Say("ok")), answered(reply)...)
		Check(t, err)
	})
}
