package textcall

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"jarvis/agent/model"
)

const (
	toolCallTag = "<tool_call>"
	dsml        = "｜DSML｜"
)

// parse returns the calls in a text, or none unless all of it is calls of offered tools.
func parse(text string, tools []model.Tool) []model.Call {
	read := parseJSON
	if strings.HasPrefix(strings.TrimSpace(text), "<"+dsml) {
		read = parseDSML
	}
	calls := read(text)
	for i, call := range calls {
		calls[i].Name = model.WireName(call.Name)
		if !slices.ContainsFunc(tools, func(tool model.Tool) bool { return tool.Name == calls[i].Name }) {
			return nil
		}
	}
	return calls
}

func parseJSON(text string) []model.Call {
	wrapping := regexp.MustCompile("^(?:[\\s,\\[\\]]|```\\w*|</?tool_call>)*")
	var calls []model.Call
	for {
		if text = text[len(wrapping.FindString(text)):]; text == "" {
			return calls
		}
		var written struct {
			Name, Type, ID        string
			Arguments, Parameters json.RawMessage
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields() // with a description, it is a tool's definition
		if decoder.Decode(&written) != nil {
			return nil
		}
		arguments := string(written.Arguments) + string(written.Parameters)
		_ = json.Unmarshal([]byte(arguments), &arguments) // if they were quoted, as on the wire
		if !strings.HasPrefix(arguments, "{") || !json.Valid([]byte(arguments)) {
			return nil
		}
		calls, text = append(calls, model.Call{Name: written.Name, Arguments: arguments}), text[decoder.InputOffset():]
	}
}

// parseDSML reads DeepSeek's markup, in which a parameter is either a bare string or JSON.
// V4.1 puts a space before a tag's name.
func parseDSML(text string) []model.Call {
	element := func(name, attributes string) *regexp.Regexp {
		return regexp.MustCompile(`(?s)<` + dsml + ` ?` + name + ` name="([^"]*)"` + attributes + `>(.*?)</` + dsml + ` ?` + name + `>`)
	}
	invoke, parameter := element("invoke", ""), element("parameter", ` string="(true|false)"`)
	if !regexp.MustCompile(`^(\s|</?` + dsml + ` ?\w*calls>)*$`).MatchString(invoke.ReplaceAllString(text, "")) {
		return nil
	}
	var calls []model.Call
	for _, call := range invoke.FindAllStringSubmatch(text, -1) {
		arguments := map[string]any{}
		for _, p := range parameter.FindAllStringSubmatch(call[2], -1) {
			if arguments[p[1]] = p[3]; p[2] == "false" {
				arguments[p[1]] = json.RawMessage(p[3])
			}
		}
		encoded, err := json.Marshal(arguments)
		if err != nil || strings.TrimSpace(parameter.ReplaceAllString(call[2], "")) != "" {
			return nil
		}
		calls = append(calls, model.Call{Name: call[1], Arguments: string(encoded)})
	}
	return calls
}
