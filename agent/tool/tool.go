// Package tool holds what the model can call.
//
// A tool reads a snapshot and returns a result. It never writes a file: an
// editing tool returns the content that it proposes, and the turn puts that in
// the draft, as it does with what a command writes. Errors are written for the model, and say what to do next.
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/internal/browser"
	"jarvis/agent/internal/reach"
	"jarvis/agent/shadow"
	"jarvis/agent/skill"
	"jarvis/index"
	"jarvis/index/text"
)

// All returns the built-in tools, in the order in which the model is offered them.
func All() []*Tool {
	return []*Tool{
		workspaceContext, fsRead, fsList, codeGrep, codeSymbol, codeReferences, codeOutline, codeLocate, codeImpact, codeDiagnostics,
		fsEdit, fsPatch, fsWrite, shellExec, shellJobs, gitStatus, gitDiff, gitLog, gitShow,
		projectChecks, planUpdate, todoList, todoAdd, todoUpdate, todoDelete, httpFetch, browserAction, timeNow, userAsk,
	}
}

// Lent returns the tools that only other agents are offered.
func Lent() []*Tool { return []*Tool{echo, harnessHealth} }

// BuiltIn returns the names of all that are no other program's.
func BuiltIn() []string { return Names(builtIn()) }

func builtIn() []*Tool {
	return slices.Concat(All(), Lent(), []*Tool{Search, SkillLoad, TeamRun, TeamAsk})
}

// A Tool is one thing that the model can call.
type Tool struct {
	Name        string
	Description string
	Effect      guard.Effect
	schema      func() schema
	bind        func(arguments json.RawMessage) (Action, error)
}

// An Action is a tool with checked arguments.
type Action func(ctx context.Context, env Env) (Result, error)

// Env is what a call works with.
type Env struct {
	Snapshot    *index.Snapshot // with the draft on top
	Draft       draft.Draft
	Seen        map[string]string // by path, a note of what the model has seen
	Limits      Limits
	Policy      guard.Policy
	ReadsGit    bool
	Environ     []string // of commands
	Outputs     string   // the folder of saved command output
	Jobs        []*shadow.Job
	Run         func(context.Context, Command) (Result, error) // takes a command past the guard, and runs it
	Ask         func(ctx context.Context, question string, options []string) (answer string, err error)
	Others      []*Tool // that a search may find
	Todos       Backlog
	Team        Team
	Health      func(context.Context) (string, error)
	Diagnostics func() []Diagnostic // on the user's files, without the draft
	Skills      []skill.Skill
	Plan        bool // the turn only plans
	Redact      func(string) string

	// For a tool that Reaches.
	Permit  func(context.Context, Permit) error // takes it past the guard
	Gate    reach.Gate
	Proxy   func(*url.URL) (*url.URL, error)
	Browser *browser.Browser
}

// ErrPlanOnly refuses a change in a turn that only plans.
var ErrPlanOnly = guard.Refusal{Layer: guard.Settings, Reason: "this turn only plans, and changes nothing; put that in the plan"}

// A Permit asks to act beyond the shadow.
type Permit struct {
	Grant   string // what an approval for longer would cover, in words for the user
	Preview string
	Reason  string // why it asks
	Setting string // that could allow it
	Allowed bool   // by that setting, so nobody is asked
	Changes bool   // something, or it may, so a turn that only plans cannot
}

// Limits bound one call.
type Limits struct {
	ReadChars         int
	WriteBytes        int
	OutputChars       int
	SavedOutputBytes  int
	CommandTimeout    time.Duration // unless the call asks for another
	MaxCommandTimeout time.Duration
	FetchBytes        int
	FetchTimeout      time.Duration // of a request, or an action in the browser
	TodosListed       int
	TodosDeleted      int // at once
}

// A Result is what a call gave.
type Result struct {
	Text        string
	Failed      bool              // a command ran, and did not succeed
	Interrupted bool              // the turn was stopped first
	Changes     draft.Changes     // what an editing tool proposes
	Edit        draft.Draft       // the same, as hunks on Env.Snapshot
	Read        map[string]string // by path, the whole text of which the model was shown some
	Seen        map[string]string // adds to Env.Seen
	Subtask     string            // whose work the edit is
	Reason      string            // for the user, if they are asked about the edit
	Plan        *event.PlanUpdate
	Images      []event.Image
	Found       []string // tools that the model is offered from now on
	Touched     []string // the files that the model has now seen or changed
}

const (
	maxListed   = 200
	maxLineSize = 300 // of a line quoted in a list
)

// list writes one line for each item, and says so if it leaves some out.
func list[T any](items []T, none, remedy string, line func(T) string) Result {
	if len(items) == 0 {
		return Result{Text: none}
	}
	var out strings.Builder
	for _, item := range items[:min(len(items), maxListed)] {
		out.WriteString(line(item) + "\n")
	}
	if len(items) > maxListed {
		fmt.Fprintf(&out, "[cut: %d of %d shown; %s]\n", maxListed, len(items), remedy)
	}
	return Result{Text: out.String()}
}

// resolve returns the workspace's path for a name that the model gave, unless that is a sensitive file.
func (env Env) resolve(name string) (string, error) {
	path, err := env.Snapshot.Resolve(name)
	if err == nil {
		err = env.Policy.CheckOpen(path)
	}
	return path, err
}

func (env Env) cut(output string) Result {
	return Result{Text: text.Cut(output, env.Limits.OutputChars, "to fit [limits].output_chars")}
}

// Names returns the tools' names.
func Names(tools []*Tool) []string {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	return names
}

// Size returns the bytes that offering some tools takes.
func Size(tools []*Tool) (size int) {
	for _, t := range tools {
		size += len(t.Name) + len(t.Description) + len(t.Schema())
	}
	return size
}

// paged cuts a long text as a command's output is cut, so that the model can read on without asking for it again.
func (env Env) paged(long string) string {
	output := shadow.NewOutput(env.Outputs, env.Limits.OutputChars, env.Limits.SavedOutputBytes)
	defer output.Close()
	output.Add(env.Redact(long))
	return output.Read()
}
