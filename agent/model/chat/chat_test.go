package chat_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"jarvis/agent/model"
	"jarvis/agent/model/chat"
	. "jarvis/index/testkit"
)

func reply(t *testing.T, status int, body string) (model.Reply, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	return chat.Provider{Endpoint: model.Endpoint{BaseURL: server.URL, Key: "short", Model: "m", KeyRemedy: "check OPENAI_API_KEY"}}.Reply(t.Context(), model.Request{}, func(model.Piece) {})
}

func calls(pieces string) string {
	return `data: {"choices":[{"delta":{"tool_calls":[` + pieces + "]}}]}\n\n"
}

func finish(reason string) string {
	return `data: {"choices":[{"delta":{},"finish_reason":"` + reason + "\"}]}\n\n"
}

func TestDialectsOfCalls(t *testing.T) {
	for name, stream := range map[string]string{
		"interleaved": calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{"}},{"index":1,"id":"b","function":{"name":"g"}}`) +
			calls(`{"index":0,"id":"","function":{"name":"","arguments":"}"}},{"index":1,"function":{"arguments":"{}"}}`),
		"no index": calls(`{"id":"a","function":{"name":"f","arguments":"{}"}},{"id":"b","function":{"name":"g","arguments":"{}"}}`),
		"always index 0, after keep-alives": strings.Repeat(": ping\n\n", 500) +
			calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}`) + calls(`{"index":0,"id":"b","function":{"name":"g","arguments":"{}"}}`),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := reply(t, http.StatusOK, stream+finish("stop")+"data: [DONE]\n\n")
			Check(t, err)
			Equal(t, got.Calls, []model.Call{{ID: "a", Name: "f", Arguments: "{}"}, {ID: "b", Name: "g", Arguments: "{}"}})
		})
	}
}

func TestFailuresNameCauseAndRemedy(t *testing.T) {
	half := calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"pa"}}`)
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, half, "ended before it was complete"},
		{200, half + finish("length"), "output limit"},
		{200, finish("stop") + `data: {"id":"x","error":{"message":"upstream died"}}` + "\n\n", "upstream died"},
		{401, `{"error":{"message":"bad key short"}}`, "(401: bad key [key]); check OPENAI_API_KEY"},
		{404, "<html>\nnot found</html>", "check JARVIS_MODEL"},
		{429, `{"error":{"message":"slow down"}}`, "wait and try again"},
	} {
		got, err := reply(t, c.status, c.body)
		Fails(t, err, c.want)
		Equal(t, got.Calls, nil)
	}
}

func TestAnUnreachableModel(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	_, err := chat.Provider{Endpoint: model.Endpoint{BaseURL: server.URL, URLVariable: "OPENAI_BASE_URL"}}.Reply(t.Context(), model.Request{}, func(model.Piece) {})
	Fails(t, err, "cannot be reached", "OPENAI_BASE_URL")
}
