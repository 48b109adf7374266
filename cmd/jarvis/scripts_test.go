package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"jarvis/agent/model/modeltest"
	"jarvis/daemon/client"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
)

// testdata/README.md explains the scripts' commands.
func TestScripts(t *testing.T) { runScripts(t, "scripts") }
func TestEdits(t *testing.T)   { runScripts(t, "cases/edits") }
func TestReview(t *testing.T)  { runScripts(t, "cases/review") }

// A stage is what a script has besides its files.
type stage struct {
	*daemontest.World
	editor *daemontest.Editor
}

func runScripts(t *testing.T, dir string) {
	t.Parallel()
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, run := range map[string]func(*stage, *testscript.TestScript, []string){
		"exits": (*stage).exits, "model": (*stage).model, "call": (*stage).call, "turn": (*stage).turn,
		"put": (*stage).put, "holds": (*stage).holds, "mode": (*stage).mode, "capture": (*stage).capture, "editor": (*stage).edit,
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("%s cannot be negated", name)
			}
			run(ts.Value("stage").(*stage), ts, args)
		}
	}
	testscript.Run(t, testscript.Params{Dir: filepath.Join("../../testdata", dir), Cmds: commands, Setup: func(env *testscript.Env) error {
		env.Cd = filepath.Join(env.WorkDir, "project")
		env.Vars = append(env.Vars, "HOME="+filepath.Join(env.WorkDir, "home"), "GOCACHE="+os.Getenv("GOCACHE"), quickExit)
		for _, role := range []string{"AUTHOR", "COMMITTER"} {
			env.Vars = append(env.Vars, "GIT_"+role+"_NAME=Test", "GIT_"+role+"_EMAIL=test@example.com")
		}
		world := &daemontest.World{T: env.T().(testing.TB), Root: env.Cd, Env: slices.Clone(env.Vars)}
		env.Values["stage"] = &stage{World: world}
		env.Defer(func() { stopDaemon(t, client.Options{Workspace: world.Root, Environ: world.Env}) })
		return os.MkdirAll(env.Cd, 0o777)
	}})
}

func (*stage) exits(ts *testscript.TestScript, args []string) {
	if err := ts.Exec("jarvis", args[1:]...); strconv.Itoa(exitCode(err)) != args[0] {
		ts.Fatalf("got %v, want exit code %s", err, args[0])
	}
}

func (s *stage) serve(ts *testscript.TestScript, steps ...modeltest.Step) {
	s.Model = modeltest.Serve(steps...)
	ts.Defer(s.Model.Close)
	for _, variable := range s.Model.Env() {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
	}
}

func (s *stage) model(ts *testscript.TestScript, args []string) {
	var steps []modeltest.Step
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &steps))
	s.serve(ts, steps...)
}

func (s *stage) call(ts *testscript.TestScript, args []string) {
	if s.Model == nil {
		s.serve(ts)
	}
	if len(args) == 0 {
		s.Model.Add(modeltest.Say("done"))
		return
	}
	arguments := modeltest.Args{}
	for _, arg := range args[1:] {
		if key, file, ok := strings.Cut(arg, "<"); ok && !strings.Contains(key, "=") {
			arguments[key] = ts.ReadFile(filepath.Join("..", file))
		} else if key, value, ok := strings.Cut(arg, ":="); ok && !strings.Contains(key, "=") {
			arguments[key] = json.RawMessage(value)
		} else {
			key, value, _ := strings.Cut(arg, "=")
			arguments[key] = unescape(ts, value)
		}
	}
	s.Model.Add(modeltest.Use(args[0], arguments))
}

func (s *stage) turn(ts *testscript.TestScript, args []string) {
	s.call(ts, nil)
	var known string
	if slices.Contains(args, "--continue") {
		known = s.Model.Last().Text()
	}
	ts.Check(ts.Exec("jarvis", slices.Concat([]string{"run"}, args, []string{"do the task"})...))
	_, _ = fmt.Fprint(ts.Stdout(), strings.TrimPrefix(s.Model.Last().Text(), known))
}

func unescape(ts *testscript.TestScript, s string) string {
	plain, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
	ts.Check(err)
	return plain
}

func same(ts *testscript.TestScript, got, want string) {
	if got != want {
		ts.Fatalf("got  %q\nwant %q", got, want)
	}
}

func (s *stage) put(ts *testscript.TestScript, args []string) {
	Write(s.T, "", ts.MkAbs(args[0]), unescape(ts, args[1]))
}

func (*stage) holds(ts *testscript.TestScript, args []string) {
	same(ts, ts.ReadFile(args[0]), unescape(ts, args[1]))
}

func (*stage) mode(ts *testscript.TestScript, args []string) {
	info, err := os.Lstat(ts.MkAbs(args[0]))
	ts.Check(err)
	if target, err := os.Readlink(ts.MkAbs(args[0])); err == nil {
		same(ts, "->"+target, args[1])
	} else {
		same(ts, fmt.Sprintf("%o", info.Mode().Perm()), args[1])
	}
}

func (*stage) capture(ts *testscript.TestScript, args []string) {
	found := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no match for %s in stdout", args[1])
	}
	ts.Setenv(args[0], found[1])
}

func (s *stage) edit(ts *testscript.TestScript, args []string) {
	if args[0] == "start" {
		ts.Check(ts.Exec("jarvis", "status"))
		s.editor = s.OpenEditor(daemontest.Object{"general": daemontest.Object{"positionEncodings": args[1:]}})
		ts.Defer(s.editor.Close)
		return
	}
	e := s.editor
	typing := func() {
		var line, column uint32
		_, err := fmt.Sscanf(args[2], "%d:%d", &line, &column)
		Check(s.T, err)
		e.Type(args[1], line-1, column, unescape(ts, args[3]))
	}
	switch args[0] {
	case "open":
		e.Open(args[1])
	case "type":
		typing()
	case "race":
		e.Update(func(screen *daemontest.Screen) { screen.BeforeEdit = typing })
	case "strict":
		e.Update(func(screen *daemontest.Screen) { screen.Strict = true })
	case "save":
		e.Save(args[1])
	case "shows":
		same(ts, e.Buffer(args[1]), unescape(ts, args[2]))
	case "suspend":
		e.Update(func(screen *daemontest.Screen) {
			screen.OnEdit = func(ctx context.Context) bool { <-ctx.Done(); return false }
		})
	default:
		ts.Fatalf("the editor cannot %s", args[0])
	}
	e.Settle()
}
