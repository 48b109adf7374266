package tool_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

// results runs one turn in which the model makes the calls, and returns what it was told.
func results(w *World, mode string, calls ...Step) []string {
	w.Model.Add(append(calls, Say("done"))...)
	w.Connect().Run(wire.TurnParams{Overrides: wire.Overrides{Approval: mode}})
	return w.Model.Last().Results()
}

func TestEveryReadSeesTheDraft(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- a.go --\npackage a\n\nfunc Old() {}\n-- gone.txt --\nx\n")
	Commit(t, w.Root)
	got := results(w, "review",
		Use("fs.patch", Args{"diff": "--- a/a.go\n+++ b/a.go\n@@\n-func Old() {}\n+func New() {}\n--- /dev/null\n+++ b/sub/b.go\n@@\n+package b\n+var _ = a.New\n--- a/gone.txt\n+++ /dev/null\n"}),
		Use("fs.read", Args{"path": "a.go", "offset": 3, "limit": nil}),
		Use("fs.list", Args{}),
		Use("fs.list", Args{"glob": "*.go"}),
		Use("code.grep", Args{"pattern": "Old|New"}),
		Use("code.symbol", Args{"name": "New"}),
		Use("code.references", Args{"name": "New"}),
		Use("code.outline", Args{"path": "a.go"}),
		Use("git.status", Args{}),
		Use("git.diff", Args{"path": "a.go"}),
	)
	Equal(t, got[:8], []string{
		"a.go +1 -1\ngone.txt +0 -1 (deleted)\nsub/b.go +2 -0 (new file)\nThe edit is in the draft, for review later. Tools and commands see it.\n",
		"3\tfunc New() {}\n",
		"a.go\nsub/\n",
		"a.go\nsub/b.go\n",
		"a.go:3: func New() {}\nsub/b.go:2: var _ = a.New\n",
		"a.go:3 function New\n3\tfunc New() {}\n\n",
		"? sub/b.go:2: var _ = a.New\n",
		"3-3 function New: func New()\n",
	})
	Contains(t, got[8], "## main", "sub/b.go +2 -0")
	Contains(t, got[9], "+func New() {}")
	Lacks(t, got[9], "sub/b.go")
	Equal(t, Git(t, w.Root, "status", "--short"), "")
}

func TestAPatchIsAllOrNothing(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- a --\none\n-- b --\ntwo\n")
	got := results(w, "auto", Use("fs.patch", Args{"diff": "--- a/a\n+++ b/a\n@@\n-one\n+ONE\n--- a/b\n+++ b/b\n@@\n-three\n+THREE\n"}), Use("fs.read", Args{"path": "a"}))
	Contains(t, got[0], "no file was changed: b: hunk 1 does not match")
	Equal(t, got[1], "1\tone\n")
}

func TestACutResultSaysSo(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	Write(t, w.Root, "many", strings.Repeat("line\n", 3000))
	Write(t, w.Root, "wide", strings.Repeat("x", 17<<20)+"\nnext\n")
	Write(t, w.Root, "binary", "\x00")
	got := results(w, "review",
		Use("fs.read", Args{"path": "many"}), Use("code.grep", Args{"pattern": "line"}),
		Use("fs.read", Args{"path": "wide"}), Use("fs.read", Args{"path": "wide", "offset": 2}), Use("fs.read", Args{"path": "binary"}),
	)
	Contains(t, got[0], "2000\tline\n[more lines follow; go on with offset 2001]")
	Contains(t, got[1], "[cut: 200 of 3000 shown")
	Contains(t, got[2][200_000:], "[limits].read_chars")
	Equal(t, got[3], "2\tnext\n")
	Contains(t, got[4], "binary file")
}

func TestGitToolsStayInTheWorkspace(t *testing.T) {
	t.Parallel()
	w := New(t, "-- outside.txt --\nbeyond\n-- sub/inside.txt --\nwithin\n")
	Commit(t, w.Root)
	w.Root = filepath.Join(w.Root, "sub")
	w.Options.Root = w.Root
	w.StartDaemon()
	got := results(w, "review", Use("git.log", Args{}), Use("git.show", Args{}), Use("git.show", Args{"revision": "HEAD:outside.txt"}))
	Contains(t, got[0], "Test: Add the files")
	Contains(t, got[1], "+within")
	Lacks(t, strings.Join(got, ""), "beyond")
}

func TestWorkspaceTools(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- go.mod --\n-- AGENTS.md --\n-- my app/package.json --\n{\"scripts\":{\"test\":\"vitest\"}}\n-- my app/yarn.lock --\n")
	got := results(w, "review", Use("workspace.context", ""), Use("project.checks", ""), Use("time.now", ""),
		Use("plan.update", Args{"items": []Args{{"id": "1", "title": "x", "status": "soon"}}}))
	Contains(t, got[0], w.Root, "not a repository", "Instruction files: AGENTS.md", "Manifests: go.mod, my app/package.json")
	Contains(t, got[1], `{"manifest":"go.mod","kind":"test","command":"go test ./...","why":"a Go module"}`, `cd './my app' && yarn run test`)
	_, err := time.Parse("Monday "+time.RFC3339, got[2])
	Check(t, err)
	Contains(t, got[3], `"soon" is not a status`)
}

func TestASuggestedCheckSaysIfItsProgramIsMissing(t *testing.T) {
	t.Parallel()
	w := Start(t, "-- go.mod --\n-- web/package.json --\n{\"scripts\":{\"test\":\"vitest\"}}\n-- web/pnpm-lock.yaml --\n")
	Check(t, os.WriteFile(filepath.Join(w.Home, "go"), nil, 0o755))
	w.Env = append(w.Env, "PATH="+w.Home)
	got := results(w, "review", Use("project.checks", ""))[0]
	Contains(t, got, "but pnpm is not on the PATH")
	Lacks(t, got, "but go is")
}

func TestCommands(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	Write(t, w.Root, "notes", "my key is "+Key+"\n")
	shell := func(command string) Step { return Use("shell.exec", Args{"command": command}) }
	got := results(w, "auto", shell(`printf "\e[31moops\e[0m\n" >&2; exit 3`), shell("cat notes"), Use("shell.exec", Args{"command": "true", "timeout_ms": 600_001}))
	Equal(t, got[0], "exit code 3\noops\n")
	Equal(t, got[1], "exit code 0\nmy key is [hidden OPENAI_API_KEY]\n")
	Contains(t, got[2], "[limits].command_timeout_ms")
}
