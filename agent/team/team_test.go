package team_test

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"jarvis/agent/internal/savedtest"
	"jarvis/agent/team"
	. "jarvis/index/testkit"
)

const scribe = "---\ndescription: Writes résumés\ntools: fs.read, code.*\nmodel: small\n---\n\nIn verse.\nBriefly.\n"

func rolesOf(content string) (roles team.Roles) {
	roles.Add(fstest.MapFS{"scribe.md": {Data: []byte(content)}}, "roles")
	return roles
}

func TestARoleReadsTheSameHoweverItWasSaved(t *testing.T) {
	forms := savedtest.Forms(scribe)
	forms["a list"] = strings.Replace(scribe, "fs.read, code.*", "\n  - fs.read\n  - code.*", 1)
	for name, saved := range forms {
		t.Run(name, func(t *testing.T) {
			Equal(t, rolesOf(saved).All, []team.Role{{
				Name: "scribe", Description: "Writes résumés", Instructions: "In verse.\nBriefly.", Tools: []string{"fs.read", "code.*"}, Model: "small", File: "roles/scribe.md",
			}})
		})
	}
}

func TestAMistypedToolIsReported(t *testing.T) {
	problems := func(line string) error {
		return errors.Join(rolesOf("---\ndescription: x\n"+line+"\n---\n").Problems([]string{"code.grep", "fs.read"}, []string{"notes"})...)
	}
	Check(t, problems(`tools: fs.*, code.grep, notes.search, *.search, *`))
	Fails(t, problems("tools: fs.raed"), "roles/scribe.md names fs.raed", "the nearest is fs.read")
	Fails(t, problems("tools: note.*"), "names note.*")
	for _, key := range []string{"tool", "Tools", "disallowedTools"} {
		Fails(t, problems(key+": fs.read"), "is skipped", key, "write tools:")
	}
}

func FuzzRole(f *testing.F) {
	f.Add(scribe)
	f.Add("---\ndescription: a: b\ntools: [fs.read, {x: 1}]\n---")
	f.Fuzz(func(t *testing.T, content string) {
		roles := rolesOf(content)
		Equal(t, len(roles.All)+len(roles.Skipped), 1)
		for _, role := range roles.All {
			Equal(t, strings.Count(team.Orchestrator(roles.All), "\n"), strings.Count(team.Orchestrator(nil), "\n")+1)
			if !role.Allows("fs.read") { // so it has a list, none of which is that tool
				Equal(t, len(roles.Problems([]string{"fs.read"}, nil)), len(role.Tools))
			}
		}
	})
}

// A plan that passes its check runs each subtask once, after those that it needs.
func FuzzPlan(f *testing.F) {
	const subtask = `"title":"t","role":"general","task":"do"`
	f.Add(`{"kind":"fix","subtasks":[{"id":"b",`+subtask+`,"paths":["src/**"],"depends_on":["a"]},{"id":"a",`+subtask+`,"paths":["."]}]}`, uint8(2))
	f.Add(`{"kind":"new","stack":"Go","subtasks":[{"id":"a",`+subtask+`,"paths":["../x"],"depends_on":["a","c"]}]}`, uint8(0))
	var roles team.Roles
	roles.AddBuiltIn()
	f.Fuzz(func(t *testing.T, written string, workers uint8) {
		var plan team.Plan
		finished := map[string]team.Outcome{"earlier": {Joined: true}}
		if json.Unmarshal([]byte(written), &plan) != nil || plan.Check(roles.All, finished) != nil {
			return
		}
		var begun sync.Map
		outcomes, err := plan.Run(1+int(workers%3), finished, func(s team.Subtask, given map[string]team.Outcome) (team.Outcome, error) {
			if _, again := begun.LoadOrStore(s.ID, true); again {
				return team.Outcome{}, errors.New(s.ID + " ran twice")
			}
			for _, id := range s.DependsOn {
				if !given[id].Joined {
					return team.Outcome{}, errors.New(s.ID + " ran before " + id)
				}
			}
			return team.Outcome{Joined: true}, nil
		})
		Check(t, err)
		_, whole := plan.Summary(outcomes)
		Equal(t, whole, true)
		var tree team.Tree
		tree.Add("the request", plan, finished)
		Equal(t, len(tree.Plan().Items), 1+len(plan.Subtasks))
	})
}

func FuzzReport(f *testing.F) {
	f.Add("I looked.\n**Status: DONE** — added a.py")
	f.Add("Blocked：no key\nDone.")
	f.Fuzz(func(t *testing.T, message string) {
		Contains(t, message, team.ReadReport(message).Text)
		// The first word decides, whatever follows.
		Equal(t, team.ReadReport("DONE: "+message), team.Report{Text: strings.TrimSpace(message)})
		Equal(t, team.ReadReport("**BLOCKED:** "+message), team.Report{Blocked: true, Text: strings.TrimSpace(message)})
	})
}
