// Package demo is the provider for a user who has no key. It is a fixed
// script, not a model, and every text that it writes says so.
//
// In the sample project it mends the one known bug. Anywhere else it only
// looks names up in the index. Either way it works through the real tools.
package demo

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"jarvis/agent/event"
	"jarvis/agent/internal/lazy"
	"jarvis/agent/model"
)

// Task is the prompt that `jarvis demo` sends.
const Task = "TestReceipt fails. Make Total add the prices up."

const (
	label       = "[demo: not a model] "
	connect     = "To connect a model, run `jarvis init`, or set a key such as OPENAI_API_KEY."
	sampleTitle = "# The sample project of `jarvis demo`"
	wrongLine   = "total = item.Price"
	rightLine   = "total += item.Price * item.Quantity"
	maxLookups  = 8
)

//go:embed sample.txtar
var sample []byte

// Sample returns the sample project, whose one test fails.
func Sample() (fs.FS, error) { return txtar.FS(txtar.Parse(sample)) }

// Provider implements model.Provider.
type Provider struct{}

// Reply depends on nothing but the request.
func (Provider) Reply(_ context.Context, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	prompt, results := currentTurn(request.Messages)
	reply := lookUp(prompt, results)
	if prompt == Task && strings.Contains(request.Messages[0].Content, sampleTitle) {
		reply = mendSample(results)
	}
	reply.Content = label + reply.Content
	stream(model.Piece{Text: reply.Content})
	return reply, nil
}

// currentTurn returns the last prompt and the tool results since.
func currentTurn(messages []model.Message) (prompt string, results []string) {
	for _, m := range messages {
		switch {
		case m.Role == model.Result:
			results = append(results, m.Content)
		case m.Role == model.User && !strings.HasPrefix(m.Content, "<context>"):
			prompt, results = m.Content, nil
		}
	}
	return prompt, results
}

func mendSample(results []string) model.Reply {
	switch {
	case len(results) == 0:
		return model.Reply{Content: "Looking for Total and its callers in the index.", Calls: []model.Call{
			call("code_symbol", map[string]string{"name": "Total"}),
			call("code_references", map[string]string{"name": "Total"}),
			plan(event.InProgress, event.Pending),
		}}
	case !strings.Contains(results[0], wrongLine):
		return model.Reply{Content: "Total no longer has the one bug that this script knows. " + connect}
	case len(results) == 3:
		return model.Reply{Content: "The loop overwrites the total, and ignores the quantity.", Calls: []model.Call{
			call("fs_edit", map[string]string{"path": "cart.go", "old_string": wrongLine, "new_string": rightLine}),
		}}
	case !strings.HasPrefix(results[3], "cart.go +1 -1"):
		return model.Reply{Content: "The edit was not made: " + results[3]}
	case len(results) == 4:
		return model.Reply{Content: "The edit is made.", Calls: []model.Call{plan(event.Completed, event.Completed)}}
	}
	return model.Reply{Content: "Total now adds up price times quantity."}
}

var word = lazy.Pattern(`[\pL_][\pL\pN_]{2,}(\.[\pL_][\pL\pN_]*)*`)

func lookUp(prompt string, results []string) model.Reply {
	var names []string
	for _, name := range word().FindAllString(prompt, -1) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	// The longest words are the likeliest to be names from the code.
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	if names = names[:min(len(names), maxLookups)]; len(results) == 0 && len(names) > 0 {
		reply := model.Reply{Content: "Looking the words of your request up in the index."}
		for _, name := range names {
			reply.Calls = append(reply.Calls, call("code_symbol", map[string]string{"name": name}))
		}
		return reply
	}
	found := "The index defines none of the names in your request.\n"
	if places := definitionHeading.FindAllString(strings.Join(results, "\n"), 2*maxLookups); places != nil {
		found = "The index has:\n- " + strings.Join(places, "\n- ") + "\n"
	}
	return model.Reply{Content: fmt.Sprintf("No model is connected, so nothing was understood or changed. %s\n%s", found, connect)}
}

// definitionHeading matches the line that code.symbol puts above each definition.
var definitionHeading = regexp.MustCompile(`(?m)^[^\t\n]+:\d+ \w+ \S+$`)

func plan(find, mend string) model.Call {
	return call("plan_update", event.PlanUpdate{Items: []event.PlanItem{
		{ID: "1", Title: "Find why the total is wrong", Status: find},
		{ID: "2", Title: "Mend Total", Status: mend},
	}})
}

func call(name string, arguments any) model.Call {
	encoded, _ := json.Marshal(arguments) // strings always encode
	return model.Call{Name: name, Arguments: string(encoded)}
}
