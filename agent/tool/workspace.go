package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"jarvis/agent/guard"
	"jarvis/agent/internal/check"
	"jarvis/agent/prompt"
)

var workspaceContext = define("workspace.context", guard.Reads,
	"Describe the workspace as it is now: root, git state, top level, instruction files, manifests and your jobs.",
	func(ctx context.Context, env Env, _ struct{}) (Result, error) {
		return Result{Text: fmt.Sprintf("%sInstruction files: %s\nManifests: %s\n%s",
			prompt.Workspace(ctx, env.Snapshot, env.ReadsGit),
			cmp.Or(strings.Join(prompt.InstructionFiles(env.Snapshot.Root()), ", "), "none"),
			cmp.Or(strings.Join(check.Manifests(env.Snapshot), ", "), "none"),
			list(env.Jobs, "", "", DescribeJob).Text,
		)}, nil
	})

var timeNow = define("time.now", guard.Reads,
	"Give the local date and time.",
	func(context.Context, Env, struct{}) (Result, error) {
		return Result{Text: time.Now().Format("Monday " + time.RFC3339)}, nil
	})
