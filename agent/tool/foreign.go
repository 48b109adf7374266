package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/index/text"
)

// A Foreign tool is another program's. That program checks its arguments.
type Foreign struct {
	Name        string // with its prefix
	Description string
	Schema      json.RawMessage // of an object
	ReadOnly    bool            // by the program's own word, which is enough for a plan but not to skip an approval
	Call        func(ctx context.Context, arguments json.RawMessage) (Result, error)
}

// Adopt makes tools of them. One whose name a model could not tell from an earlier or a built-in one gets a number.
func Adopt(all []Foreign) []*Tool {
	const longest = 60 // leaves room for the number in a name on the wire
	taken := map[string]bool{}
	for _, name := range slices.Concat(Names(All()), Names(Lent()), []string{Search.Name, SkillLoad.Name, event.ShellChanges, event.DraftAccept}) {
		taken[model.WireName(name)] = true
	}
	tools := make([]*Tool, len(all))
	for i, f := range all {
		stem := text.Prefix(f.Name, longest)
		for n := 2; taken[model.WireName(f.Name)]; n++ {
			f.Name = fmt.Sprint(stem, "_", n)
		}
		taken[model.WireName(f.Name)] = true
		tools[i] = &Tool{
			Name: f.Name, Description: f.Description, Effect: guard.Reaches,
			schema: func() schema { return schema{json: f.Schema} },
			bind: func(arguments json.RawMessage) (Action, error) {
				return func(ctx context.Context, env Env) (Result, error) { return f.run(ctx, env, arguments) }, nil
			},
		}
	}
	return tools
}

func (f Foreign) run(ctx context.Context, env Env, arguments json.RawMessage) (Result, error) {
	err := env.Permit(ctx, Permit{
		Grant: "the tool: " + f.Name, Preview: f.Name + " " + event.Call{Arguments: arguments}.Written(),
		Reason: "this MCP tool runs outside the sandbox", Setting: "[approval].tools", Allowed: env.Policy.AllowsTool(f.Name), Changes: !f.ReadOnly,
	})
	if err != nil {
		return Result{}, err
	}
	result, err := f.Call(ctx, arguments)
	return Result{Text: env.paged(result.Text), Failed: result.Failed, Images: result.Images}, err
}

// Names returns the tools' names.
func Names(tools []*Tool) []string {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	return names
}

// Size returns the bytes that offering some tools takes.
func Size(tools []*Tool) (size int) {
	for _, t := range tools {
		size += len(t.Name) + len(t.Description) + len(t.Schema())
	}
	return size
}

type searchArguments struct {
	Query string `json:"query" jsonschema:"a few words for what you want done, or a tool's name"`
}

const maxFound = 8

// Search stands in for foreign tools that are too many to offer.
var Search = define("tools.search", guard.Reads,
	"Search the tools of the user's MCP servers, which are too many to list. Those that it finds can be called from your next step on.",
	func(_ context.Context, env Env, a searchArguments) (Result, error) {
		found := bestFor(a.Query, env.Foreign)
		result := list(found[:min(len(found), maxFound)], "No tool matches; try other words, or a server's name.", "", func(t *Tool) string {
			return model.WireName(t.Name) + ": " + text.Abridge(t.Description, maxLineSize)
		})
		if result.Found = Names(found[:min(len(found), maxFound)]); len(found) > maxFound {
			result.Text += fmt.Sprintf("[%d more match less well; narrow the query for those]\n", len(found)-maxFound)
		}
		return result, nil
	})

// SearchAmong returns Search, saying whose tools there are.
func SearchAmong(foreign []*Tool) *Tool {
	var prefixes []string
	for _, t := range foreign {
		if prefix, _, _ := strings.Cut(t.Name, "."); !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	search := *Search
	search.Description += " The servers: " + strings.Join(prefixes, ", ") + "."
	return &search
}

// bestFor ranks tools by the query's words in their names and descriptions. A rare word counts for more.
func bestFor(query string, tools []*Tool) []*Tool {
	scores := map[*Tool]float64{}
	for _, word := range strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return strings.ContainsRune(" \t\n,._-", r) }) {
		hits := map[*Tool]float64{}
		word = cmp.Or(strings.TrimSuffix(word, "s"), word)
		for _, t := range tools {
			if strings.Contains(strings.ToLower(t.Name), word) {
				hits[t] = 3
			} else if strings.Contains(strings.ToLower(t.Description), word) {
				hits[t] = 1
			}
		}
		for t, hit := range hits {
			scores[t] += hit * math.Log(1+float64(len(tools))/float64(len(hits)))
		}
	}
	found := slices.DeleteFunc(slices.Clone(tools), func(t *Tool) bool { return scores[t] == 0 })
	slices.SortStableFunc(found, func(a, b *Tool) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), len(a.Name)-len(b.Name)) })
	return found
}
