package team

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"jarvis/index/text"
)

//go:embed orchestrator.md
var orchestrator string

//go:embed worker.md
var worker string

// Orchestrator is the system prompt of a turn that leads a team.
func Orchestrator(roles []Role) string {
	prompt := orchestrator
	for _, r := range roles {
		prompt += "- " + r.Name + ": " + r.Description + "\n"
	}
	return prompt
}

// Toolchains says which are installed, since an orchestrator chooses a stack and can run nothing.
func Toolchains(environ []string) string {
	found := slices.DeleteFunc(strings.Fields("cargo cc deno dotnet go gradle java make mvn node php psql pytest python3 ruby sqlite3 swift"), func(name string) bool {
		_, err := interp.LookPathDir("/", expand.ListEnviron(environ...), name)
		return err != nil
	})
	return "On the PATH: " + cmp.Or(strings.Join(found, ", "), "no toolchain that Jarvis knows") + "\n"
}

// System ends the system prompt of a worker.
func (r Role) System() string { return worker + "\nYour role is " + r.Name + ".\n\n" + r.Instructions }

// Consulted ends the system prompt of a worker that is asked a question.
const Consulted = "Another agent asks you one question about this workspace. You can only read. It will see your last message and nothing else, " +
	"so give the answer first, then the paths, lines and names that bear it out. Be brief, and say what you could not find."

// ProposeStack refuses new work that the user has had no say in.
const ProposeStack = "this is new work, and the user has not seen its stack; propose one with user_ask, then call team_run again. If their prompt names the stack, use another kind"

const maxRequest, maxReport = 8000, 4000

// Assignment is a worker's first prompt.
func (p Plan) Assignment(s Subtask, request string, given map[string]Outcome) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Your subtask, %s: %s\n\n%s\n\nYou may change: %s\n", s.ID, s.Title, s.Task, cmp.Or(strings.Join(s.Paths, ", "), "nothing"))
	if p.Stack != "" {
		fmt.Fprintf(&out, "The stack: %s\n", p.Stack)
	}
	for _, id := range s.DependsOn {
		fmt.Fprintf(&out, "\nYou build on %s, whose work you can read. It changed %s, and reported:\n%s\n", id, given[id].changed(), given[id].report())
	}
	fmt.Fprintf(&out, "\nIt is one part of this request, whose other parts are not yours:\n%s", text.Cut(request, maxRequest, "to keep it short"))
	return out.String()
}

// Revision is the prompt that sends work back.
func Revision(reasons []string) string {
	return "The inspector sends your work back:\n\n" + strings.Join(reasons, "\n\n") + "\n\nMend the cause, and do not weaken a test to pass it. Then give your whole report again."
}

// Summary tells the orchestrator how the subtasks ended, and reports whether all have joined.
func (p Plan) Summary(outcomes map[string]Outcome) (summary string, whole bool) {
	var parts []string
	whole = true
	for _, s := range p.Subtasks {
		if o := outcomes[s.ID]; o.Joined {
			parts = append(parts, fmt.Sprintf("%s finished, and changed %s. Checks: %s. It reports:\n%s", s.ID, o.changed(), cmp.Or(o.Checked, "not recorded"), o.report()))
		} else {
			whole = false
			parts = append(parts, fmt.Sprintf("%s did not finish, and none of its work is kept:\n%s", s.ID, text.Cut(strings.Join(o.Reasons, "\n"), maxReport, "to keep it short")))
		}
	}
	return strings.Join(parts, "\n\n") + "\n", whole
}

// Kept tells an orchestrator whose call had no result what it need not repeat.
func Kept(finished map[string]Outcome) string {
	if len(finished) == 0 {
		return ""
	}
	return " These subtasks have finished, and their work is kept: " + strings.Join(slices.Sorted(maps.Keys(finished)), ", ") + ". Others may depend on them."
}

func (o Outcome) changed() string {
	return cmp.Or(text.Abridge(strings.Join(o.Files, ", "), maxReport), "nothing")
}

func (o Outcome) report() string {
	return text.Cut(cmp.Or(ReadReport(o.Report).Text, o.Report), maxReport, "to keep it short")
}
