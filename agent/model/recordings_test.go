package model_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"jarvis/agent/model"
	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

const recordings = "../../../shared/wire"

// What each response comes to, in the form that describe gives. Text and reasoning are counted in bytes.
var expected = map[string][]string{
	"anthropic/adaptive-thinking-tool.yaml":        {`get_weather{"city": "Tokyo"} 913>68`, "text:381 1036>179"},
	"anthropic/parallel-tools-cache-control.yaml":  {`text:50 add{"a": 2, "b": 3} multiply{"a": 2, "b": 3} 502>137`, "text:41 700>31"},
	"anthropic/thinking-tool.yaml":                 {`reasoning:301 weather{"location": "Florence, Italy"} 424>119`, "text:204 558>51"},
	"anthropic/tool-no-args.jsonl":                 {"text:35 updateIssueList{} 565>48"},
	"chat/azure-tool.yaml":                         {`weather{"location":"Florence, Italy"} 145>154`, "text:241 176>192"},
	"chat/deepseek-empty-arguments-length.yaml":    {"372>16 cached:256 overrun"},
	"chat/deepseek-reasoning-tool.jsonl":           {`reasoning:191 weather{"location": "San Francisco"} 339>83 cached:320`},
	"chat/glm-on-mistral-empty-name.jsonl":         {`webSearchTool{"query": "current Berlin weather"} 171>14 cached:128`},
	"chat/kimi-on-groq-tool.yaml":                  {`text:50 weather{"location":"Florence,Italy"} 93>32`, "text:52 143>13"},
	"chat/llamacpp-context-overflow.yaml":          {"0>0 overflow window:512"},
	"chat/llamacpp-two-tools.yaml":                 {"lookup_harbor_label{} lookup_orchard_label{} 286>42"},
	"chat/mistral-no-index.jsonl":                  {`weather{"location": "San Francisco"} 124>22`},
	"chat/openai-cut-mid-arguments.yaml":           {"101>16 overrun"},
	"chat/openai-parallel-tools.yaml":              {`add{"a": 2, "b": 3} multiply{"a": 2, "b": 3} 106>50`, "text:46 172>20"},
	"chat/openrouter-error-in-200.yaml":            {"43>10 overrun"},
	"chat/openrouter-signed-reasoning-tool.yaml":   {`reasoning:212 lookup{"value": "cobalt"} 635>113 usd:0.0012`, "text:4 770>5 usd:0.000795"},
	"chat/qwen-tool.jsonl":                         {`weather{"location": "San Francisco"} 295>22`},
	"codex/401.yaml":                               {"0>0 permanent unauthorised:true"},
	"codex/parallel-tools.yaml":                    {"lookup_harbor_label{} lookup_orchard_label{} 160>49", "text:34 244>15"},
	"codex/reasoning-two-tools.yaml":               {`get_weather{"city":"Tokyo"} get_weather{"city":"Paris"} 144>61`, "text:227 275>59"},
	"codex/tool-empty-completed-output.yaml":       {"ping{} 56>14"},
	"gemini/429-retry-info.json":                   {"0>0 passing wait:34.4s"},
	"gemini/gemini3-parallel-tools.yaml":           {`add{"a": 2,"b": 3} multiply{"b": 3,"a": 2} 157>470`, "text:48 646>39"},
	"gemini/signature-roundtrip.yaml":              {"get_country{} 29>212", "text:37 257>8"},
	"gemini/tool-no-id.jsonl":                      {`weather{"location":"San Francisco"} 29>60`},
	"ollama-native/thinking-tool.yaml":             {"text:1906 lookup_harbor_label{} lookup_orchard_label{} 262>473"},
	"responses/azure-tool.jsonl":                   {`weather{"location":"San Francisco"} 45>24`},
	"responses/openai-incomplete-mid-call.yaml":    {"83>16 overrun"},
	"responses/openai-parallel-tools.yaml":         {"lookup_harbor_label{} lookup_orchard_label{} 160>49"},
	"responses/openai-quota-error-in-stream.jsonl": {"0>0 permanent"},
	"responses/openai-encrypted-reasoning.jsonl": {
		`reasoning:163 calculator{"a":12,"b":7,"op":"add"} 134>28`, `calculator{"a":19,"b":3,"op":"multiply"} 221>26`,
		`calculator{"a":57,"b":10,"op":"multiply"} 260>26`, "text:28 299>12",
	},
}

func TestRecordings(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(recordings); err != nil {
		Unavailable(t, "the recorded traffic is not in ../shared/wire, beside the repository")
	}
	files, _ := filepath.Glob(recordings + "/*/*")
	replayed := 0
	for _, file := range files {
		name := strings.TrimPrefix(file, recordings+"/")
		if path.Dir(name) == "LICENSES" {
			continue
		}
		replayed++
		t.Run(name, func(t *testing.T) {
			provider := map[string]string{"chat": "openai", "responses": "openai-responses", "gemini": "google", "ollama-native": "ollama"}[path.Dir(name)]
			r := newRig(t, cmp.Or(provider, path.Dir(name)), "")
			var got []string
			for _, response := range responsesIn(t, name) {
				reply, err := r.ask(response)
				if got = append(got, describe(reply, err)); err == nil {
					Equal(t, []string{r.text, r.reasoning}, []string{reply.Content, reply.Reasoning})
					checkSeals(t, reply, response.Body)
				}
			}
			Equal(t, got, expected[name])
		})
	}
	Equal(t, replayed, len(expected))
}

// checkSeals checks that a reply keeps the last signature of each kind that came with it.
func checkSeals(t *testing.T, reply model.Reply, body string) {
	body, _, _ = strings.Cut(body, "response.completed") // which encrypts the reasoning anew
	layout, err := json.Marshal(reply.Layout)
	Check(t, err)
	for _, field := range []string{`"signature":`, `"thoughtSignature":`, `"encrypted_content":`} {
		if at := strings.LastIndex(body, field); at >= 0 {
			Contains(t, string(layout), strings.Split(body[at+len(field):], `"`)[1])
		}
	}
}

func describe(reply model.Reply, err error) string {
	var words []string
	note := func(name string, value any) {
		if shown := fmt.Sprint(value); shown != "0" && shown != "0s" && shown != "false" {
			words = append(words, name+":"+shown)
		}
	}
	note("reasoning", len(reply.Reasoning))
	note("text", len(reply.Content))
	words = append(append(words, written(reply.Calls)...), fmt.Sprint(reply.Usage.InputTokens, ">", reply.Usage.OutputTokens))
	note("cached", reply.Usage.CachedTokens)
	note("usd", reply.Usage.CostUSD)
	if fault, ok := errors.AsType[*model.Fault](err); ok {
		words = append(words, []string{"permanent", "passing", "overflow", "overrun"}[fault.Kind])
		note("window", fault.Window)
		note("wait", fault.Wait)
		note("unauthorised", fault.Unauthorised)
	}
	return strings.Join(words, " ")
}

func responsesIn(t *testing.T, name string) []Step {
	content := Read(t, recordings, name)
	var steps []Step
	switch path.Ext(name) {
	case ".json": // an error's body, named for its status
		steps = []Step{{Body: content}}
		_, err := fmt.Sscanf(path.Base(name), "%d", &steps[0].Status)
		Check(t, err)
	case ".jsonl": // frames without their framing
		for line := range strings.Lines(content) {
			if steps == nil || strings.HasPrefix(line, `{"type":"response.created"`) {
				steps = append(steps, raw(""))
			}
			steps[len(steps)-1].Body += "data: " + strings.TrimSpace(line) + "\n\n"
		}
	default:
		steps = cassette(t, content)
	}
	return steps
}

// cassette reads any of the three recorders' YAML.
func cassette(t *testing.T, content string) (steps []Step) {
	for documents := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document struct {
			Then *struct {
				Status int
				Body   string
			}
			Interactions []struct{ Response struct{ Body any } }
		}
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return steps
		}
		if Check(t, err); document.Then != nil {
			steps = append(steps, Step{Status: document.Then.Status, Body: document.Then.Body})
		}
		for _, interaction := range document.Interactions {
			body := interaction.Response.Body
			if wrapped, ok := body.(map[string]any); ok {
				body = wrapped["string"]
			}
			steps = append(steps, raw(body.(string)))
		}
	}
}
