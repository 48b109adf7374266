package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"jarvis/agent/check"
	"jarvis/agent/event"
	"jarvis/agent/guard"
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

// PlanUpdate is the name of the tool that replaces the plan.
const PlanUpdate = "plan.update"

type planArguments struct {
	Items []struct {
		ID     string `json:"id"`
		Title  string `json:"title"`
		Status string `json:"status" jsonschema:"pending, in_progress, completed, cancelled or blocked"`
	} `json:"items"`
}

var planUpdate = define(PlanUpdate, guard.Reads,
	"Show the user your plan, replacing the whole of the last one. Call it again as steps start and finish.",
	func(_ context.Context, _ Env, a planArguments) (Result, error) {
		plan := event.PlanUpdate{Items: []event.PlanItem{}}
		for _, item := range a.Items {
			if err := event.CheckStatus(item.Status); err != nil {
				return Result{}, err
			}
			plan.Items = append(plan.Items, event.PlanItem{ID: item.ID, Title: item.Title, Status: item.Status})
		}
		return Result{Text: "The plan is updated.", Plan: &plan}, nil
	})

var timeNow = define("time.now", guard.Reads,
	"Give the local date and time.",
	func(context.Context, Env, struct{}) (Result, error) {
		return Result{Text: time.Now().Format("Monday " + time.RFC3339)}, nil
	})

type echoArguments struct {
	Text string `json:"text"`
}

var echo = define("echo", guard.Reads,
	"Give a text back, to test the connection.",
	func(_ context.Context, env Env, a echoArguments) (Result, error) { return env.cut(a.Text), nil })

var harnessHealth = define("harness.health", guard.Reads,
	"Score, from this workspace's history, how well Jarvis finishes turns, uses tools, gets edits accepted and passes checks. Gives JSON, with failures as evidence and suggested actions.",
	func(ctx context.Context, env Env, _ struct{}) (Result, error) {
		report, err := env.Health(ctx)
		return Result{Text: report}, err
	})
