package tool

import (
	"context"
	"errors"
	"strings"

	"jarvis/agent/guard"
)

// UserAsk is the name of the tool that is offered only while somebody can answer.
const UserAsk = "user.ask"

type askArguments struct {
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty" jsonschema:"a few short answers to choose from; the user may give another"`
}

var userAsk = define(UserAsk, guard.Reads,
	"Ask the user one question, and wait for the answer. Ask only for a choice that is theirs and that changes the work, never for what you can look up.",
	func(ctx context.Context, env Env, a askArguments) (Result, error) {
		if strings.TrimSpace(a.Question) == "" {
			return Result{}, errors.New("the question is empty; say what you need to know")
		}
		answer, err := env.Ask(ctx, a.Question, append([]string{}, a.Options...))
		return Result{Text: "The user answers: " + answer}, err
	})
