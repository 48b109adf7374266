package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"syscall"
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
		if n, err := strconv.Atoi(os.Getenv("TEST_KILL_AT")); err == nil {
			landingFault = func(string) error {
				if n--; n == 0 {
					_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
					select {}
				}
				return nil
			}
		}
		if pipe := os.Getenv("TEST_GOROUTINES"); pipe != "" {
			go countGoroutines(pipe)
		}
		main()
	}})
}

// countGoroutines answers a signal. It also leaves a profile of the heap, for when a soak fails.
func countGoroutines(pipe string) {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	for range asked {
		if profile, err := os.Create(os.Getenv("TEST_HEAP")); err == nil {
			_, _ = pprof.WriteHeapProfile(profile), profile.Close()
		}
		_ = os.WriteFile(pipe, []byte(strconv.Itoa(runtime.NumGoroutine())), 0o600)
	}
}

// A race-enabled process otherwise waits a second before it exits.
const quickExit = "GORACE=atexit_sleep_ms=0"

func exitCode(err error) int {
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // exec does not wrap it
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func stopDaemon(t testing.TB, options client.Options) {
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
