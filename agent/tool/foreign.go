package tool

import (
	"context"
	"encoding/json"
	"fmt"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/agent/phrase"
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
	for _, name := range append(BuiltIn(), event.ShellChanges, event.DraftAccept, event.TeamJoin) {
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
		Grant: "the tool: " + f.Name, Preview: f.Name + " " + phrase.Arguments(event.Call{Arguments: arguments}),
		Reason: "this MCP tool runs outside the sandbox", Setting: "[approval].tools", Allowed: env.Policy.AllowsTool(f.Name), Changes: !f.ReadOnly,
	})
	if err != nil {
		return Result{}, err
	}
	result, err := f.Call(ctx, arguments)
	return Result{Text: env.paged(result.Text), Failed: result.Failed, Images: result.Images}, err
}
