package tool

import (
	"context"
	"fmt"

	"jarvis/agent/guard"
	"jarvis/agent/skill"
)

type skillArguments struct {
	Name string `json:"name"`
}

// SkillLoad is offered only where there are skills.
var SkillLoad = define("skill.load", guard.Reads,
	"Get the instructions of one of the user's skills.",
	func(_ context.Context, env Env, a skillArguments) (Result, error) {
		if s, found := skill.Named(env.Skills, a.Name); found && !s.OnlyByUser {
			return Result{Text: s.Load()}, nil
		}
		return Result{}, fmt.Errorf("there is no skill %q for you to load; give a name from the list in your instructions", a.Name)
	})
