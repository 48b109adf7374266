package chat

import (
	"cmp"
	"fmt"
	"strings"

	"jarvis/agent/model"
)

type object = map[string]any

// The dialects, named as their providers are. Any other service is spoken to as OpenAI is.
const (
	azure       = "azure"
	deepSeek    = "deepseek"
	google      = "google"
	kimi        = "kimi"
	openRouter  = "openrouter"
	qwen        = "qwen"
	siliconFlow = "siliconflow"
)

// dialect goes by the address too, since users reach these services as plain openai.
func (p Provider) dialect() string {
	for _, known := range [][2]string{
		{"//api.deepseek.com", deepSeek}, {"//api.moonshot.", kimi}, {"//openrouter.ai", openRouter},
		{"//dashscope", qwen}, {"//api.siliconflow.", siliconFlow}, {"//generativelanguage.googleapis.com", google},
	} {
		if strings.Contains(p.BaseURL, known[0]) {
			return known[1]
		}
	}
	return p.Provider
}

// options returns the fields on which dialects differ: the output limit and the effort.
func (p Provider) options(request model.Request) object {
	fields := object{}
	if p.Capped {
		limit := "max_tokens"
		if p.dialect() == azure || p.gptVersion() >= 500 {
			limit = "max_completion_tokens"
		}
		fields[limit] = p.OutputTokens
	}
	effort := p.Effort
	if p.gptVersion() >= 504 && len(request.Tools) > 0 {
		effort = cmp.Or(effort, "none") // on this API, these refuse tools while they reason
	}
	if p.dialect() == openRouter && strings.HasPrefix(p.Model, "anthropic/") {
		fields["cache_control"] = object{"type": "ephemeral"} // these cache only when asked
	}
	thinks := effort != "none"
	switch dialect := p.dialect(); {
	case effort == "":
	case dialect == openRouter:
		fields["reasoning"] = object{"effort": effort}
	case dialect == qwen || dialect == siliconFlow:
		fields["enable_thinking"] = thinks
	case (dialect == deepSeek || dialect == kimi) && !thinks:
		fields["thinking"] = object{"type": "disabled"}
	default:
		fields["reasoning_effort"] = effort
	}
	return fields
}

// gptVersion returns 504 for gpt-5.4, and 0 for a model of another family.
func (p Provider) gptVersion() int {
	var major, minor int
	if _, _ = fmt.Sscanf(p.Model, "gpt-%d.%d", &major, &minor); major == 35 { // Azure's name for 3.5
		return 305
	}
	return major*100 + minor
}

// demandedReasoning returns the reasoning_content that the service wants on a message that has none.
func (p Provider) demandedReasoning() *string {
	switch p.dialect() {
	case deepSeek:
		return new("")
	case kimi:
		return new("(none)") // it takes an empty one for a missing one
	}
	return nil
}
