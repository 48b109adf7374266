package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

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

	WithoutChanges bool `json:"without_changes,omitempty" jsonschema:"run it without the draft and what this turn landed, to see if a failure is older; what it writes is thrown away"`
}

var shellExec = define("shell.exec", guard.Runs,
	"Run a bash command from the workspace's root, with no input. It runs in a sandboxed shadow of the workspace that has your edits and the user's unsaved typing. "+
		"Files that it changes join your draft. It has no network but localhost, where it reaches the servers that you start; .git is read-only, and scratch files go in $TMPDIR. Very long output is cut for you; prefer quiet flags to a pipe into tail, which hides the exit code.",
	func(ctx context.Context, env Env, c Command) (Result, error) {
		if limit := env.Limits.MaxCommandTimeout; c.TimeoutMS > limit.Milliseconds() {
			return Result{}, fmt.Errorf("timeout_ms is over [limits].command_timeout_ms, which is %d; ask for less", limit.Milliseconds())
		}
		if c.WithoutChanges && (c.InPlace || c.Background) {
			return Result{}, errors.New("without_changes goes with neither in_place nor background; leave one out")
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
		case a.Action == "stop" && env.Jobs[at].IsRunning():
			env.Jobs[at].Stop()
			return Result{Text: fmt.Sprintf("Job %d is stopped: %s\n%s", a.ID, env.Jobs[at].Command, env.Jobs[at].Output.Read())}, nil
		}
		return Result{Text: DescribeJob(env.Jobs[at]) + "\n" + env.Jobs[at].Output.Read()}, nil
	})

// The exit code of a job that the model or the user has stopped, or the system for want of memory.
const killed = 128 + int(syscall.SIGKILL)

// Signalled explains an exit code by which a shell reports a signal, or returns "".
func Signalled(code int) string {
	switch name := unix.SignalName(syscall.Signal(max(code-128, 0))); {
	case code == killed:
		return "It was killed, as when memory runs out."
	case name != "":
		return "It seems to have been ended by " + name + "."
	}
	return ""
}

// DescribeJob says in one line how a job stands.
func DescribeJob(j *shadow.Job) string {
	state := "is running"
	var ports []string
	for _, port := range j.Ports() {
		ports = append(ports, "localhost:"+strconv.Itoa(port))
	}
	if !j.IsRunning() {
		code, _ := j.Wait()
		if state = fmt.Sprint("has ended with exit code ", code); code == killed {
			state = "was stopped or killed"
		}
	} else if len(ports) > 0 {
		state = "listens on " + strings.Join(ports, " and ")
	}
	return fmt.Sprintf("Job %d %s: %s", j.ID, state, j.Command)
}
