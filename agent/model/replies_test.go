package model_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/event"
	"jarvis/agent/model"
	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

func TestAReplyStreamsAndGoesBackAsItCame(t *testing.T) {
	eachProvider(t, func(t *testing.T, r *rig, name string) {
		reply := r.must(twoCalls)
		Equal(t, []string{reply.Content, r.text, reply.Reasoning, r.reasoning}, []string{twoCalls.Text, twoCalls.Text, twoCalls.Reasoning, twoCalls.Reasoning})
		Equal(t, written(reply.Calls), []string{`fs_read{"path":"a"}`, `fs_read{"path":"b"}`})
		Equal(t, reply.Usage, event.Usage{InputTokens: 100, OutputTokens: 10})

		before := r.sent(answered(reply)...)
		Lacks(t, before, "skip_thought")
		if name != "google" { // which takes back only the signature
			Contains(t, before, "so on")
		}
		stored, err := json.MarshalIndent(reply.Layout, "", " ")
		Check(t, err)
		reply.Layout = event.Layout{}
		Check(t, json.Unmarshal(stored, &reply.Layout))
		Equal(t, r.sent(answered(reply)...), before)
	})
}

func TestAnyHistoryIsAccepted(t *testing.T) {
	eachProvider(t, func(t *testing.T, r *rig, _ string) {
		own := r.must(twoCalls)
		for name, change := range map[string]func(*model.Reply){
			"another model's": func(reply *model.Reply) { reply.Layout.Source += "-mini" },
			"longer text":     func(reply *model.Reply) { reply.Content += " now" },
			"shorter text":    func(reply *model.Reply) { reply.Content = "\n" },
			"fewer calls":     func(reply *model.Reply) { reply.Calls = reply.Calls[:1] },
			"no calls":        func(reply *model.Reply) { reply.Calls, reply.Content = nil, " " },
			"a broken seal":   func(reply *model.Reply) { reply.Layout.Parts = []event.Part{{Seal: json.RawMessage("7")}, {Text: -1}} },
			"odd ids": func(reply *model.Reply) {
				reply.Calls[0].ID, reply.Calls[1].ID, reply.Calls[0].Arguments = "functions.a:0", "functions.a.0", `{"path":"[hidden]"}`
			},
			"long ids": func(reply *model.Reply) {
				reply.Calls[0].ID, reply.Calls[1].ID = strings.Repeat("x", 70), strings.Repeat("x", 71)
			},
		} {
			reply := own
			reply.Calls = slices.Clone(own.Calls)
			change(&reply)
			sent := r.sent(append(answered(reply), user("stop"), user(""))...)
			if name == "another model's" {
				Lacks(t, sent, "so on", `"signature"`, "encrypted_content\":")
			}
			got := r.Last()
			Contains(t, got.Text(), strings.TrimSpace(reply.Content), "stop\n(empty)")
			Equal(t, len(got.Results()), len(reply.Calls))
			if calls := got.Messages[2].ToolCalls; len(calls) == 2 && calls[0].ID == calls[1].ID {
				t.Errorf("%s: both calls are %s", name, calls[0].ID)
			}
		}
	})
}

func TestARefusedSealIsSentNoMore(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"anthropic", "google", "openai-responses", "codex", "openrouter"} {
		r := newRig(t, name, "")
		stale := newRig(t, name, "", "JARVIS_MODEL=other").must(twoCalls)
		stale.Layout.Source, stale.Calls[0].ID, stale.Calls[1].ID = name+"/scripted", "a", "b"
		history := answered(stale)
		reply := r.must(twoCalls, history...)
		Equal(t, []any{reply.Layout.Voids, r.text, history[1].Layout}, []any{true, twoCalls.Text, stale.Layout})

		later := r.sent(append(history, answered(reply)[1:]...)...)
		if name == "google" {
			Equal(t, []int{strings.Count(later, "skip_thought"), strings.Count(later, "thoughtSignature")}, []int{1, 2})
		} else {
			Equal(t, strings.Count(later, "so on"), 1)
		}
	}
}

func TestAnthropicGoesOnAfterCompaction(t *testing.T) {
	t.Parallel()
	r := newRig(t, "anthropic", "")
	history := answered(r.must(twoCalls))
	history[0] = user("a summary")
	Equal(t, r.must(Say("ok"), history...).Layout, event.Layout{Source: "anthropic/scripted", Voids: true})
}

func TestARequestNeedsNeitherToolsNorSystem(t *testing.T) {
	eachProvider(t, func(t *testing.T, r *rig, _ string) {
		history := append(answered(r.must(twoCalls)), user("sum up"))
		r.Summarise(func(request Request) Step { return Say(request.Results()[1]) })
		reply, err := r.provider.Reply(t.Context(), model.Request{Messages: history}, func(model.Piece) {})
		Check(t, err)
		Equal(t, reply.Content, "read")
	})
}

func TestImages(t *testing.T) {
	images := []event.Image{{MediaType: "image/png", Data: []byte("\x89PNG\r\n\x1a\n")}}
	eachProvider(t, func(t *testing.T, r *rig, name string) {
		history := []model.Message{{Role: model.User, Content: "look", Images: images}, {Role: model.User, Images: images}}
		r.sent(history...)
		Equal(t, r.Last().Images, slices.Concat(images, images))
		Contains(t, r.Last().Text(), "look")

		blind := newRig(t, name, "", "JARVIS_MODEL=deepseek-v4-pro")
		Contains(t, blind.sent(history...), "takes no images")
		Equal(t, blind.Last().Images, nil)
	})
}

func TestACallDeliveredTwiceIsOne(t *testing.T) {
	eachProvider(t, func(t *testing.T, r *rig, _ string) {
		a, b := twoCalls.Calls[0], twoCalls.Calls[1]
		Equal(t, written(r.must(Step{Calls: []Call{a, b, a}, SameID: true}).Calls), []string{`fs_read{"path":"a"}`, `fs_read{"path":"b"}`})
		Equal(t, len(r.must(Step{Calls: []Call{a, a}}).Calls), 2)
	})
}

func TestOptionsTakeEachAPIsForm(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ provider, model, effort, settings, want, unwanted string }{
		{"openai", "local", "", "", `"include_usage":true`, "max_ reasoning"},
		{"openai", "local", "low", "openai.output_tokens = 900", `"reasoning_effort":"low" "max_tokens":900`, ""},
		{"azure", "gpt-5.6-sol", "", "azure.api_version = 'v9'", `"reasoning_effort":"none" "max_completion_tokens":64000 /deployments/gpt-5.6-sol/ api-version=v9`, ""},
		{"deepseek", "deepseek-v4-pro", "none", "", `"thinking":{"type":"disabled"}`, "reasoning_effort"},
		{"deepseek", "deepseek-v4-pro", "medium", "", `"reasoning_effort":"high" "max_tokens":64000`, ""},
		{"qwen", "m", "none", "", `"enable_thinking":false`, "reasoning_effort"},
		{"openrouter", "anthropic/m", "high", "", `"reasoning":{"effort":"high"} "cache_control"`, ""},
		{"openai-responses", "gpt-5.4", "max", "[provider.openai-responses]\nservice_tier = 'flex'\nreasoning_summary = 'concise'", `"effort":"xhigh" "concise" "flex" "prompt_cache_key":"c1" "strict":false "store":false "max_output_tokens"`, ""},
		{"openai-responses", "gpt-4.1", "high", "", "", "reasoning"},
		{"codex", "gpt-5.4", "low", "", `"effort":"low" "summary":"auto"`, "max_output_tokens"},
		{"anthropic", "claude-fable-5", "none", "", `"adaptive" "output_config":{"effort":"low"}`, "budget"},
		{"anthropic", "claude-sonnet-4-6", "none", "", `"disabled"`, "output_config"},
		{"anthropic", "claude-haiku-4-5-20251001", "medium", "", `"budget_tokens":8192 "max_tokens":50000`, "adaptive"},
		{"anthropic", "claude-haiku-4-5", "", "", "", "thinking"},
		{"google", "gemini-3.7-flash", "max", "", `"thinkingLevel":"HIGH" "includeThoughts":true`, ""},
		{"google", "gemini-2.5-flash", "none", "", `"thinkingBudget":0`, "thinkingLevel"},
		{"google", "gemini-3.1-pro-preview", "none", "", `"thinkingLevel":"LOW"`, ""},
		{"google", "gemini-3-pro-preview", "minimal", "", `"thinkingLevel":"LOW"`, ""},
		{"kimi", "kimi-k2.7-code", "none", "", "", "thinking reasoning_effort"},
		{"anthropic", "claude-fable-5-1", "none", "", `"adaptive" "effort":"low"`, ""},
		{"anthropic", "claude-opus-4-6", "xhigh", "", `"effort":"max" "max_tokens":50000`, ""},
		{"openai", "gpt-4.1", "high", "", "", "reasoning"},
		{"azure", "gpt-4o-mini", "none", "", "", "reasoning"},
		{"ollama", "llama3.2", "high", "", "", "think"},
		{"ollama", "qwen3", "none", "", `"think":false "num_ctx":32768 "truncate":false "shift":false`, ""},
		{"ollama", "gpt-oss", "max", "ollama.context_tokens = 8192", `"think":"high" "num_ctx":8192 "num_predict":2048`, ""},
	} {
		r := newRig(t, c.provider, c.settings, "JARVIS_MODEL="+c.model, "JARVIS_REASONING_EFFORT="+c.effort)
		sent := r.sent() + r.Last().Path
		Contains(t, sent, strings.Fields(c.want)...)
		Lacks(t, sent, strings.Fields(c.unwanted)...)
	}
}

func TestAnthropicCachesWhereThisRequestAndTheLastEnd(t *testing.T) {
	t.Parallel()
	r := newRig(t, "anthropic", "")
	const mark = `","cache_control":{"type":"ephemeral"}}]`
	Contains(t, r.sent(answered(r.must(twoCalls))...), "be brief"+mark, "hello"+mark, "read"+mark)
}

func TestCacheTokensAreInputWithTheirOwnPrice(t *testing.T) {
	t.Parallel()
	for provider, body := range map[string]string{
		"anthropic": `{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":100,"cache_read_input_tokens":600,"cache_creation_input_tokens":300,"output_tokens":50}}`,
		"qwen":      `{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":1000,"completion_tokens":50,"prompt_tokens_details":{"cached_tokens":600,"cache_write_tokens":300}}}`,
		"codex":     `{"type":"response.completed","response":{"usage":{"input_tokens":1000,"output_tokens":50,"input_tokens_details":{"cached_tokens":600,"cache_write_tokens":300}}}}`,
	} {
		r := newRig(t, provider, provider+".price = {input = 10, output = 20, cache_read = 1, cache_write = 12.5}")
		Equal(t, r.must(raw("data: "+body+"\n\n")).Usage, event.Usage{InputTokens: 1000, CachedTokens: 600, CacheWriteTokens: 300, OutputTokens: 50, CostUSD: 0.00635})
	}
}

func TestChatDialectsOfCalls(t *testing.T) {
	t.Parallel()
	const a, b = `"function":{"name":"f","arguments":"{}"}`, `"function":{"name":"f","arguments":"{\"n\":2}"}`
	r := newRig(t, "openai", "")
	for name, pieces := range map[string][]string{
		"interleaved": {
			`{"index":0,"id":"a","function":{"name":"f","arguments":"{"}},{"index":1,"id":"b","function":{"name":"f"}}`,
			`{"index":0,"id":"","function":{"name":"","arguments":"}"}},{"index":1,"function":{"arguments":"{\"n\":2}"}}`,
		},
		"no index":              {`{"id":"a",` + a + `},{"id":"b",` + b + `}`},
		"no index and no id":    {`{` + a + `}`, `{` + b + `}`},
		"one index and one id":  {`{"id":"a",` + a + `}`, `{"id":"a","function":{"name":"f"}}`, `{"function":{"arguments":"{\"n\":2}"}}`},
		"the first again":       {`{"id":"a",` + a + `}`, `{"id":"b",` + b + `}`, `{"id":"a",` + a + `}`},
		"a name on every piece": {`{"id":"a",` + a + `}`, `{"id":"a","function":{"name":"f"}}`, `{"id":"b",` + b + `}`},
	} {
		body := strings.Repeat(": ping\n\n", 500)
		for _, piece := range pieces {
			body += `data: {"choices":[{"delta":{"tool_calls":[` + piece + "]}}]}\n\n"
		}
		got := r.must(raw(body + `data: {"choices":[{"finish_reason":"stop"}]}` + "\n\n"))
		Equal(t, append(written(got.Calls), name), []string{"f{}", `f{"n":2}`, name})
	}
}

func TestCallsWrittenAsText(t *testing.T) {
	t.Parallel()
	const call = `{"name": "fs_read", "arguments": {"path":"a"}}`
	const dsml = "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"fs_read\">\n<｜DSML｜parameter name=\"path\" string=\"true\">a</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>"
	for _, provider := range []string{"openai", "ollama"} {
		r := newRig(t, provider, "")
		for text, prose := range map[string]string{
			call: "", "\n[" + call + "]": "", "```json\n" + call + "\n```\n": "", "<tool_call>\n" + call: "", dsml: "",
			`{"name": "fs.read", "parameters": "{\"path\":\"a\"}"}`:   "",
			"```\nx\n```\nLook:\n<tool_call>" + call + "</tool_call>": "```\nx\n```\nLook:\n",
			"Look.\n\n" + dsml:                "Look.\n",
			"~~~\nx\n~~~\n<tool_call>" + call: "~~~\nx\n~~~\n",
			strings.NewReplacer("tool_", "", "L｜", "L｜ ").Replace(dsml): "",
		} {
			reply := r.must(Say(text))
			Equal(t, append(written(reply.Calls), reply.Content, r.text), []string{`fs_read{"path":"a"}`, prose, prose})
		}
		for _, text := range []string{
			"For example: " + call, "For example:\n```json\n" + call + "\n```", call + "\nis how it looks.", "Write `<tool_call>" + call + "</tool_call>`",
			"So:\n```\n<tool_call>" + call + "</tool_call>\n```", strings.Replace(call, "fs_read", "other", 1), call[:30], `{"name": "fs_read"}`,
			`{"name": "fs_read", "description": "reads", "parameters": {}}`, dsml + " and so on", "<tool",
			"So:\n\n    <tool_call>" + call, "So:\n\n\t<tool_call>" + call, "~~~\n<tool_call>" + call, "So:\n~~~\n```\n<tool_call>" + call,
			"So:\n````\n```\n<tool_call>" + call, "So:\n```\n```xml\n<tool_call>" + call, "- ```\n  <tool_call>" + call,
		} {
			reply := r.must(Say(text))
			Equal(t, append(written(reply.Calls), reply.Content, r.text), []string{text, text})
		}
		reply := r.must(Step{Text: call, Calls: twoCalls.Calls[1:]})
		Equal(t, append(written(reply.Calls), reply.Content), []string{`fs_read{"path":"b"}`, call})
	}
}
