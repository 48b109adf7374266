package model_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

// Each case spoils a request that its server has just accepted.
func TestTheServersRefuseWhatServicesDo(t *testing.T) {
	type spoiling struct{ from, to, want string }
	const lastResult = `"call_1","content":"read"`
	spoilings := map[string][]spoiling{
		"openai":     {{`"tool_call_id":"call_1"`, `"tool_call_id":"other"`, "do not pair"}, {"call_1", strings.Repeat("x", 41), "too long"}, {`"hello"`, `""`, "empty"}},
		"azure":      {{`"model"`, `"max_tokens":9,"model"`, "max_completion_tokens"}},
		"deepseek":   {{"reasoning_content", "x", "passed back"}},
		"kimi":       {{`"reasoning_content":`, `"reasoning_content":"","x":`, "passed back"}},
		"openrouter": {{"so on", "so off", "signature"}},
		"openai-responses": {
			{`"encrypted_content":"`, `"encrypted_content":"x`, "verified"}, {`"call_1","output"`, `"other","output"`, "do not pair"},
			{"call_1", "a:1", "invalid call id"}, {"output_text", "input_text", "cannot hold"}, {`"role":"assistant"`, `"role":"user"`, "following item"},
		},
		"codex": {{`"model"`, `"max_output_tokens":9,"model"`, "unsupported"}, {`"store":false`, `"store":true`, "store must"}},
		"anthropic": {
			{"so on", "so off", "signature"}, {`"signature"`, `"x"`, "signature"}, {"call_1", "a.1", "call id"}, {"call_1", "call_0", "repeated"},
			{"I’ll read both", " ", "empty"}, {lastResult, `"other","content":"read"`, "do not pair"}, {"max_tokens", "x", "required"},
		},
		"google": {
			{"thoughtSignature", "x", "missing"}, {`"thoughtSignature":"`, `"thoughtSignature":"x`, "corrupted"},
			{"parametersJsonSchema", "parameters", "additionalProperties"}, {`}}},{"functionResponse"`, `}}}]},{"role":"user","parts":[{"functionResponse"`, "each call"},
		},
		"ollama": {{`"num_ctx":32768`, `"num_ctx":2`, "exceed_context_size_error"}, {`{"path":"a"}`, `"{}"`, "cannot unmarshal"}},
	}
	eachProvider(t, func(t *testing.T, r *rig, name string) {
		body := r.sent(answered(r.must(twoCalls))...)
		accepted := r.Last()
		for _, s := range append(spoilings[name], spoiling{"fs_read", "fs.read", "invalid tool name"}) {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, r.URL+accepted.Path, strings.NewReader(strings.ReplaceAll(body, s.from, s.to)))
			Check(t, err)
			request.Header = accepted.Header
			response, err := r.Client().Do(request)
			Check(t, err)
			said, _ := io.ReadAll(response.Body)
			Check(t, response.Body.Close())
			Contains(t, response.Status+string(said), "400", s.want)
		}
	})
}
