//go:build e2e

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/agent/phrase"
	"jarvis/agent/team"
	"jarvis/daemon/daemontest"
	"jarvis/daemon/store/storetest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestE2EATeamBuildsAGradeBook(t *testing.T) {
	written := Dir(t, Read(t, "../../testdata/e2e", "gradebook.txtar"))
	writes := func(paths ...string) (step Step) {
		for _, path := range paths {
			step.Calls = append(step.Calls, Call{Name: "fs.write", Arguments: Args{"path": path, "content": Read(t, written, path)}})
		}
		return step
	}
	part := func(id, role, paths string, after ...string) team.Subtask {
		return team.Subtask{ID: id, Title: "The " + id, Role: role, Task: "Write the " + id, Paths: strings.Fields(paths), DependsOn: after}
	}
	EachShadow(t, func(t *testing.T, variable string) {
		s := newShell(t, "-- README.md --\n",
			Use("user.ask", Args{"question": "Which stack?", "options": []string{"Python and SQLite", "Node and PostgreSQL"}}),
			Use("team.run", team.Plan{Kind: team.New, Stack: "Python and SQLite", Subtasks: []team.Subtask{
				part("schema", "database", "gradebook/ pyproject.toml"), part("page", "frontend", "static/"),
				part("api", "backend", "gradebook/api.py tests/test_api.py", "schema"), part("tests", "test", "tests/", "api", "page"),
			}}),
			Say("The grade book is built."))
		s.Env = append(s.Env, variable)
		pageReported := make(chan struct{})
		s.Model.When(workerOn("schema"), writes("pyproject.toml", "gradebook/__init__.py", "gradebook/db.py"), Step{Text: "DONE: db.scores.", Hold: pageReported})
		s.Model.When(workerOn("page"), writes("static/index.html"), Say("DONE: it reads /api/averages."))
		s.Model.When(workerOn("api"), writes("gradebook/api.py", "tests/test_api.py"), Say("DONE: api.serve."),
			Use("fs.edit", Args{"path": "gradebook/api.py", "old_string": "//", "new_string": "/"}), Say("DONE: api.serve, with true division."))
		s.Model.When(workerOn("tests"), writes("tests/test_whole.py"), Say("DONE: one test of the whole."))
		s.status()

		c := s.Connect()
		turn := daemontest.Must(c, wire.TurnStart, wire.TurnParams{Prompt: "Build a grade book with a database, an API, a page and tests", Team: true, Attended: true})
		at := turn
		daemontest.Await[event.Question](c, &at)
		s.jarvis("answer", "1")
		for kind := ""; kind != event.Reported; {
			kind = daemontest.Await[event.AgentMessage](c, &at).Kind
		}
		close(pageReported)
		log := c.Finish(turn)
		Equal(t, log.End(), event.Data(event.Done{Outcome: event.Completed}))
		Contains(t, s.Model.Last().Results()[0], "Python and SQLite")

		var story []string
		for _, m := range daemontest.All[event.AgentMessage](log) {
			story = append(story, m.Subtask+" "+m.Kind)
		}
		Equal(t, slices.Sorted(slices.Values(story[:3])), []string{"page assigned", "page reported", "schema assigned"})
		Equal(t, slices.DeleteFunc(story, func(s string) bool { return !strings.HasSuffix(s, event.SentBack) }), []string{"api sent_back"})
		Contains(t, s.Model.Cued(workerOn("api"))[2].Text(), "test_an_average_keeps_its_fraction", "87")

		checked := daemontest.All[event.CheckResult](log)[0]
		Equal(t, checked.Status, event.Passed)
		Contains(t, phrase.Checks(checked), "pytest")
		Equal(t, len(Survey(t, s.Root)), 2)
		Contains(t, s.jarvis("accept"), "7 hunks")
		out, err := s.command("python3", "-m", "pytest", "-q").CombinedOutput()
		Check(t, err)
		Contains(t, string(out), "2 passed")
	})
}

func TestE2EClonesShareWhatIsLearnt(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *storetest.Server{"postgres": storetest.Postgres, "mysql": storetest.MySQL} {
		t.Run(name, func(t *testing.T) {
			store := "JARVIS_DB_URL=" + start(t).URL
			here, clone, stranger := newShell(t, "-- README.md --\nA shop\n"), newShell(t, ""), newShell(t, "-- README.md --\nA blog\n")
			Commit(t, here.Root)
			Commit(t, stranger.Root)
			Git(t, filepath.Dir(clone.Root), "clone", "-q", here.Root, clone.Root)
			for _, s := range []shell{here, clone, stranger} {
				s.Env = append(s.Env, store)
				Equal(t, s.jarvis("memory"), "")
			}
			here.export("orders")
			Contains(t, clone.jarvis("memory"), "CSV export for orders", "expired")
			Commit(t, here.Root)
			Git(t, clone.Root, "pull", "-q")
			Equal(t, clone.export("customers"), []string{"experience"})
			Equal(t, stranger.jarvis("memory"), "")
			clone.jarvis("memory", "forget", here.memories()[1].ID)
			Equal(t, len(here.memories()), 1)
		})
	}
}
