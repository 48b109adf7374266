package tool

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jarvis/agent/guard"
	"jarvis/agent/shadow"
)

// A Command is what shell.exec is asked to run.
type Command struct {
	Text       string `json:"command"`
	TimeoutMS  int64  `json:"timeout_ms,omitempty" jsonschema:"for a command that needs more than 30 seconds"`
	Network    bool   `json:"network,omitempty" jsonschema:"let it use the network; the user must approve"`
	InPlace    bool   `json:"in_place,omitempty" jsonschema:"run it on the user's real files with no sandbox, as git commit and installs need; the user must approve"`
	Background bool   `json:"background,omitempty" jsonschema:"keep it running as a job, as for a server; no & is needed"`
}

var shellExec = define("shell.exec", guard.Runs,
	"Run a bash command from the workspace's root, with no input. It runs in a sandboxed shadow of the workspace that has your edits and the user's unsaved typing. "+
		"Files that it changes join your draft. It has no network, .git is read-only, and scratch files go in $TMPDIR. Very long output is cut for you; prefer quiet flags to a pipe into tail, which hides the exit code.",
	func(ctx context.Context, env Env, c Command) (Result, error) {
		if limit := env.Limits.MaxCommandTimeout; c.TimeoutMS > limit.Milliseconds() {
			return Result{}, fmt.Errorf("timeout_ms is over [limits].command_timeout_ms, which is %d; ask for less", limit.Milliseconds())
		}
		return env.Run(ctx, c)
	})

type jobsArguments struct {
	Action string `json:"action,omitempty" jsonschema:"list (the default), read or stop"`
	ID     int    `json:"id,omitempty" jsonschema:"the job to read or stop"`
}

var shellJobs = define("shell.jobs", guard.Reads,
	"List your background jobs, read what one has printed since you last did, or stop one. Jobs see your later edits.",
	func(_ context.Context, env Env, a jobsArguments) (Result, error) {
		at := slices.IndexFunc(env.Jobs, func(j *shadow.Job) bool { return j.ID == a.ID })
		switch {
		case a.Action == "list" || a.Action == "" && a.ID == 0:
			return list(env.Jobs, "You have no jobs.", "", DescribeJob), nil
		case !slices.Contains([]string{"", "read", "stop"}, a.Action):
			return Result{}, fmt.Errorf("%q is not an action; use list, read or stop", a.Action)
		case at < 0:
			return Result{}, fmt.Errorf("you have no job %d; give the id of one of these:\n%s", a.ID, list(env.Jobs, "none", "", DescribeJob).Text)
		case a.Action == "stop":
			env.Jobs[at].Stop()
		}
		return Result{Text: DescribeJob(env.Jobs[at]) + "\n" + env.Jobs[at].Output.Read()}, nil
	})

// DescribeJob says in one line how a job stands.
func DescribeJob(j *shadow.Job) string {
	state := "is running"
	var ports []string
	for _, port := range j.Ports() {
		ports = append(ports, "localhost:"+strconv.Itoa(port))
	}
	if !j.IsRunning() {
		code, _ := j.Wait()
		state = fmt.Sprint("has ended with exit code ", code)
	} else if len(ports) > 0 {
		state = "listens on " + strings.Join(ports, " and ")
	}
	return fmt.Sprintf("Job %d %s: %s", j.ID, state, j.Command)
}
