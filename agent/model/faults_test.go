package model_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"jarvis/agent/model"
	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

func TestAnUnfinishedReplyIsAFault(t *testing.T) {
	words := map[string][2]string{
		"anthropic": {"max_tokens", "refusal"}, "google": {"MAX_TOKENS", "SAFETY"}, "ollama": {"length"},
		"codex": {"max_output_tokens", "content_filter"}, "openai-responses": {"max_output_tokens", "content_filter"},
	}
	eachProvider(t, func(t *testing.T, r *rig, name string) {
		r.fails(Step{Calls: twoCalls.Calls, Cut: true}, model.Passing, "ended before it was complete")
		finish, ok := words[name]
		if !ok {
			finish = [2]string{"length", "content_filter"}
		}
		r.fails(Step{Calls: twoCalls.Calls, Finish: finish[0]}, model.Overrun, "provider."+name+".output_tokens")
		if finish[1] != "" {
			r.fails(Step{Text: "no", Finish: finish[1]}, model.Permanent, "content filter")
		}
		r.SetWindow(8)
		Equal(t, r.fails(Say("unused"), model.Overflow, "context_tokens").Window, 2)
		Equal(t, r.Overflows(), 1)
	})
}

func TestSilenceAndCancelling(t *testing.T) {
	eachProvider(t, func(t *testing.T, r *rig, name string) {
		held := Step{Text: "one", Hold: make(chan struct{})}
		newRig(t, name, "silence_ms = 10").fails(held, model.Passing, "sent nothing for 10ms", "silence_ms")

		r.Add(held)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := r.provider.Reply(ctx, model.Request{Messages: []model.Message{user("hello")}}, func(model.Piece) { cancel() })
		Equal(t, errors.Is(err, context.Canceled), true)
	})
}

func TestAWrongKeyIsNamedButNotShown(t *testing.T) {
	eachProvider(t, func(t *testing.T, r *rig, name string) {
		variable, _, _ := strings.Cut(r.EnvFor(name)[2], "=")
		newRig(t, name, "", variable+"="+Key+"x").fails(Say("unused"), model.Permanent, "refused the key", "check "+variable)
	})
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	message := func(said string) string { return `{"error":{"message":"` + said + `"}}` }
	r := newRig(t, "openai", "")
	for _, c := range []struct {
		status       int
		header, body string
		want         model.Fault // of its cause and remedy, some words
	}{
		{408, "", "", model.Fault{Kind: model.Passing}},
		{409, "", "", model.Fault{Kind: model.Passing}},
		{529, "Retry-After: 2", `{"type":"error","error":{"type":"overloaded_error","message":"busy"}}`, model.Fault{Kind: model.Passing, Wait: 2 * time.Second, Cause: "529: busy"}},
		{429, "Retry-After-Ms: 250", message("slow"), model.Fault{Kind: model.Passing, Wait: 250 * time.Millisecond}},
		{503, "Retry-After: Mon, 01 Jan 2001 00:00:00 GMT", "<html>", model.Fault{Kind: model.Passing}},
		{400, "X-Should-Retry: true", "", model.Fault{Kind: model.Passing}},
		{500, "X-Should-Retry: false", "", model.Fault{}},
		{429, "", `{"error":{"code":"insufficient_quota"}}`, model.Fault{Remedy: "billing"}},
		{429, "", `{"error":{"code":"insufficient_quota","message":"see /error-code#token-limit"}}`, model.Fault{Kind: model.Passing, Remedy: "wait"}},
		{403, "", message("flagged by moderation"), model.Fault{Cause: "content filter", Remedy: "reword"}},
		{403, "", message("not in your region"), model.Fault{Cause: "forbids the request", Remedy: "may use this model"}},
		{404, "", message("No endpoints found that support tool use"), model.Fault{Cause: "cannot call tools"}},
		{404, "", message("No endpoints found that support image input"), model.Fault{Cause: "takes no images"}},
		{400, "", `{"code":20015,"message":"input (9000) has exceeded max_prompt_tokens (8192)"}`, model.Fault{Kind: model.Overflow, Window: 8192}},
		{402, "", message("no money"), model.Fault{Remedy: "billing"}},
		{429, "", `{"error":{"type":"usage_limit_reached","resets_at":1781524800}}`, model.Fault{Remedy: " Jun "}},
		{400, "", `[{"error":{"details":[{"reason":"API_KEY_INVALID"}]}}]`, model.Fault{Remedy: "OPENAI_API_KEY"}},
		{404, "", `{"error":"no such model"}`, model.Fault{Cause: "(404: no such model)", Remedy: "JARVIS_MODEL"}},
		{500, "", message("tools need the --jinja flag"), model.Fault{Remedy: "llama-server"}},
		{400, "", `{"error":{"code":"content_filter"}}`, model.Fault{Remedy: "reword"}},
		{400, "", `{"error":{"code":"context_length_exceeded"}}`, model.Fault{Kind: model.Overflow}},
		{400, "", message("the input exceeds the context window"), model.Fault{Kind: model.Overflow}},
		{400, "", message("Range of input length should be [1, 30720]"), model.Fault{Kind: model.Overflow, Window: 30720}},
		{400, "", message("exceeded model token limit: 262144"), model.Fault{Kind: model.Overflow, Window: 262144}},
		{413, "", "", model.Fault{Kind: model.Overflow}},
		{200, "Content-Type: text/html", "<html>", model.Fault{Cause: "not answer with a stream", Remedy: "OPENAI_BASE_URL"}},
		{200, "Content-Type: application/json", message("prompt is too long"), model.Fault{Kind: model.Overflow}},
		{200, "", "data: " + strings.Repeat("{", 9) + "\n\n", model.Fault{Kind: model.Passing}},
	} {
		step := Step{Status: c.status, Body: c.body}
		if name, value, ok := strings.Cut(c.header, ": "); ok {
			step.Header = http.Header{name: {value}}
		}
		got := r.fails(step, c.want.Kind, c.want.Cause, c.want.Remedy)
		Equal(t, []any{got.Wait, got.Window}, []any{c.want.Wait, c.want.Window})
	}
	later := http.Header{"Retry-After": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}
	Equal(t, r.fails(Step{Status: 429, Header: later}, model.Passing).Wait.Round(time.Hour), time.Hour)
}

func TestAnErrorInsideAStream(t *testing.T) {
	eachProvider(t, func(_ *testing.T, r *rig, name string) {
		frame := func(data string) Step {
			if name == "ollama" {
				return raw(data + "\n")
			}
			return raw(": ping\n\nevent: error\ndata: " + data + "\n\n")
		}
		r.fails(frame(`{"type":"error","error":{"type":"overloaded_error","message":"too busy"}}`), model.Passing, "too busy")
		r.fails(frame(`{"error":{"code":"insufficient_quota","message":"no credit"}}`), model.Permanent, "no credit")
		r.fails(frame(`{"error":"runner died"}`), model.Passing, "runner died")
	})
}

func TestAKeyFollowsNoRedirectToAnotherHost(t *testing.T) {
	eachProvider(t, func(t *testing.T, r *rig, _ string) {
		other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other host was asked") }))
		defer other.Close()
		r.fails(Step{Status: 307, Header: http.Header{"Location": {other.URL}}}, model.Permanent, "redirects to "+other.URL, "_BASE_URL")
	})
}

func TestConnections(t *testing.T) {
	t.Parallel()
	at := func(address string, environ ...string) *rig {
		return newRig(t, "anthropic", "", append(environ, "ANTHROPIC_BASE_URL="+address)...)
	}
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	fault := at(strings.Replace(hangsUp.URL, "//", "//me:hunter2@", 1)).fails(Step{}, model.Passing, "cannot be reached", "ANTHROPIC_BASE_URL")
	Lacks(t, fault.Error(), "hunter2")

	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	at(untrusted.URL).fails(Step{}, model.Permanent, "certificate")

	proxy := Serve(Say("by proxy"))
	defer proxy.Close()
	Equal(t, at("http://model.invalid/anthropic", "http_proxy="+proxy.URL).must(Step{}).Content, "by proxy")
}

func TestAnEndlessFrameIsRefused(t *testing.T) {
	t.Parallel()
	newRig(t, "ollama", "").fails(raw(strings.Repeat("x", 17<<20)), model.Permanent, "more than any reply")
}

func TestOllamaRefusesWhatDoesNotFit(t *testing.T) {
	t.Parallel()
	_, err := newRig(t, "ollama", "ollama.context_tokens = 100").ask(Say("unused"), user(strings.Repeat("word ", 100)))
	Equal(t, faultOf(t, err, model.Overflow).Window, 100)
}

func TestToolsWithReasoningNeedResponses(t *testing.T) {
	t.Parallel()
	reasoning := []string{"JARVIS_MODEL=gpt-5.4", "JARVIS_REASONING_EFFORT=high"}
	newRig(t, "openai", "", reasoning...).fails(Say("unused"), model.Permanent, "provider openai-responses")
	newRig(t, "azure", "", reasoning...).fails(Say("unused"), model.Permanent, `provider.azure.api to "responses"`)
	r := newRig(t, "azure", "azure.api = 'responses'\nazure.api_version = 'v9'", reasoning...)
	Contains(t, r.sent(answered(r.must(twoCalls))...), `"effort":"high"`, `"encrypted_content":`)
	Equal(t, r.Last().Path, "/azure/openai/v1/responses")
}
