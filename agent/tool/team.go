package tool

import (
	"context"
	"errors"
	"strings"

	"jarvis/agent/guard"
	"jarvis/agent/team"
)

// A Team takes work off a turn's hands.
type Team interface {
	Run(ctx context.Context, plan team.Plan) (Result, error)
	Ask(ctx context.Context, question string) (answer string, err error)
}

// TeamRun is offered only to an orchestrator. By itself it changes nothing: each worker's calls pass the guard.
var TeamRun = define("team.run", guard.Reads,
	"Have workers carry out a plan, and wait for them. It gives each subtask's outcome.",
	func(ctx context.Context, env Env, plan team.Plan) (Result, error) { return env.Team.Run(ctx, plan) })

type consultArguments struct {
	Question string `json:"question" jsonschema:"complete in itself, since the worker sees nothing of this conversation"`
}

// TeamAsk is offered to every turn but a worker's.
var TeamAsk = define("team.ask", guard.Reads,
	"Hand a question about the code to a worker that can only read, and get just its answer. Use it when finding out would mean reading many files that you will not change.",
	func(ctx context.Context, env Env, a consultArguments) (Result, error) {
		if strings.TrimSpace(a.Question) == "" {
			return Result{}, errors.New("the question is empty; say what you need to know")
		}
		answer, err := env.Team.Ask(ctx, a.Question)
		return env.cut(answer), err
	})
