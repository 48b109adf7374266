package tool

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/index/text"
)

type searchArguments struct {
	Query string `json:"query" jsonschema:"a few words for what you want done, or a tool's name"`
}

// MaxFound is how many one search gives.
const MaxFound = 8

// Search stands in for tools that are too many to offer.
var Search = define("tools.search", guard.Reads,
	"Search your other tools, which are too many to list. Those that it finds can be called from your next step on.",
	func(_ context.Context, env Env, a searchArguments) (Result, error) {
		found := bestFor(a.Query, env.Others)
		result := list(found[:min(len(found), MaxFound)], "No tool matches; try other words, or the start of a name.", "", func(t *Tool) string {
			return model.WireName(t.Name) + ": " + text.Abridge(t.Description, maxLineSize)
		})
		if result.Found = Names(found[:min(len(found), MaxFound)]); len(found) > MaxFound {
			result.Text += fmt.Sprintf("[%d more match less well; narrow the query for those]\n", len(found)-MaxFound)
		}
		return result, nil
	})

// SearchAmong returns Search, saying what kinds of tool there are.
func SearchAmong(others []*Tool) *Tool {
	var prefixes []string
	for _, t := range others {
		if prefix, _, _ := strings.Cut(t.Name, "."); !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	search := *Search
	search.Description += " Their names start with: " + strings.Join(prefixes, ", ") + "."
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
