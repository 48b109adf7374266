package tool

import (
	"context"
	"encoding/json"
	"strings"

	"jarvis/agent/check"
	"jarvis/agent/guard"
)

var projectChecks = define("project.checks", guard.Reads,
	"Suggest the commands that test, build and lint this project, from its manifests. It runs nothing.",
	func(_ context.Context, env Env, _ struct{}) (Result, error) {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		err := encoder.Encode(check.Suggest(env.Snapshot))
		return Result{Text: out.String()}, err
	})
