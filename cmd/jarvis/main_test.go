package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"jarvis/agent/model/modeltest"
	"jarvis/daemon/client"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// The test binary is put on the PATH as jarvis, so commands and their daemons are real processes.
func TestMain(m *testing.M) {
	testscript.Main(Isolated{M: m}, map[string]func(){"jarvis": func() {
		if pretended := os.Getenv("TEST_VERSION"); pretended != "" {
			version = pretended
		}
		main()
	}})
}

// A race-enabled process otherwise waits a second before it exits.
const quickExit = "GORACE=atexit_sleep_ms=0"

// Each script runs in $WORK/project. It has two more commands: `model FILE`
// starts a model that gives the replies in FILE, and `exits N ARGS...` runs jarvis and checks its exit code.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Cd = filepath.Join(env.WorkDir, "project")
			env.Vars = append(env.Vars, "HOME="+filepath.Join(env.WorkDir, "home"), "GOCACHE="+os.Getenv("GOCACHE"), quickExit)
			options := client.Options{Workspace: env.Cd, Environ: slices.Clone(env.Vars)}
			env.Defer(func() { stopDaemon(t, options) })
			return os.MkdirAll(env.Cd, 0o777)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"model": func(ts *testscript.TestScript, _ bool, args []string) {
				var script []modeltest.Step
				ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &script))
				server := modeltest.Serve(script...)
				ts.Defer(server.Close)
				for _, variable := range server.Env() {
					name, value, _ := strings.Cut(variable, "=")
					ts.Setenv(name, value)
				}
			},
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("jarvis", args[1:]...); strconv.Itoa(exitCode(err)) != args[0] {
					ts.Fatalf("got %v, want exit code %s", err, args[0])
				}
			},
		},
	})
}

func exitCode(err error) int {
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // exec does not wrap it
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func stopDaemon(t *testing.T, options client.Options) {
	if _, err := client.Stop(context.Background(), options); err != nil {
		t.Error(err)
	}
}

// A shell runs jarvis processes in a world, whose daemon they start.
type shell struct{ *daemontest.World }

func newShell(t *testing.T, archive string, script ...modeltest.Step) shell {
	s := shell{daemontest.New(t, archive, script...)}
	s.Env = append(s.Env, quickExit)
	t.Cleanup(func() { stopDaemon(t, client.Options{Workspace: s.Root, Environ: s.Env}) })
	return s
}

func (s shell) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.T.Context(), program, args...)
	cmd.Dir, cmd.Env = s.Root, slices.Clone(s.Env)
	return cmd
}

func (s shell) jarvis(args ...string) string {
	s.T.Helper()
	cmd := s.command("jarvis", args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.T.Errorf("jarvis %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}

func (s shell) status() (status wire.Status) {
	s.T.Helper()
	if err := json.Unmarshal([]byte(s.jarvis("status", "--json")), &status); err != nil {
		s.T.Error(err)
	}
	return status
}
