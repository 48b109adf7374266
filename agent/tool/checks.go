package tool

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"jarvis/agent/guard"
	"jarvis/agent/internal/check"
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
		checks := slices.Insert(check.Suggest(env.Snapshot), 0, affected...)
		for i, c := range checks {
			if _, err := interp.LookPathDir("/", expand.ListEnviron(env.Environ...), c.Program()); err != nil && !strings.Contains(c.Program(), "/") {
				checks[i].Why += "; but " + c.Program() + " is not on the PATH"
			}
		}
		err = encoder.Encode(checks)
		return Result{Text: out.String()}, err
	})
