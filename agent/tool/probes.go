package tool

import (
	"context"

	"jarvis/agent/guard"
)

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
