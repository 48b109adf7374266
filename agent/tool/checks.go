package tool

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"jarvis/agent/check"
	"jarvis/agent/guard"
)

var projectChecks = define("project.checks", guard.Reads,
	"Suggest commands that test, build, lint and format this project, from its manifests. Once you have edited, the first ones test just what your draft affects. It runs nothing.",
	func(ctx context.Context, env Env, _ struct{}) (Result, error) {
		affected, err := check.Select(ctx, env.Snapshot, env.Snapshot, env.Draft.Paths())
		if err != nil {
			return Result{}, err
		}
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(slices.Insert(check.Suggest(env.Snapshot), 0, affected...))
		return Result{Text: out.String()}, err
	})
