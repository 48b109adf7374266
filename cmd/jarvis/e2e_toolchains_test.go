//go:build e2e

package main

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

// Each project in testdata/e2e/toolchains has a failing test, which replacing "a - b" with "a + b" mends.
// Its comment says how to set it up and test it, and which file has the bug.
func TestE2EToolchains(t *testing.T) {
	projects, err := filepath.Glob("../../testdata/e2e/toolchains/*.txtar")
	Check(t, err)
	Equal(t, len(projects) >= 5, true)
	for _, path := range projects {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			EachShadow(t, func(t *testing.T, sandbox string) { mendInTheShadow(t, Read(t, "", path), sandbox) })
		})
	}
}

func mendInTheShadow(t *testing.T, archive, sandbox string) {
	said := map[string]string{}
	for line := range strings.Lines(string(txtar.Parse([]byte(archive)).Comment)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		said[key] = value
	}
	test := Use("shell.exec", Args{"command": said["test"], "timeout_ms": 300_000})
	s := newShell(t, archive,
		test, Use("fs.edit", Args{"path": said["bug"], "old_string": "a - b", "new_string": "a + b"}), Say("done"),
		test, Say("done"))
	// The toolchains, their settings and their downloads are the user's own.
	s.Env = append(os.Environ(), append(s.Env, sandbox, "HOME="+realHome, "JARVIS_CONFIG="+os.DevNull, "PYTHONDONTWRITEBYTECODE=")...)
	for _, folder := range []string{"DATA", "STATE", "CACHE", "CONFIG"} {
		s.Env = append(s.Env, "XDG_"+folder+"_HOME="+filepath.Join(s.Home, folder))
	}
	defer s.jarvis("stop")
	onDisk := func(command string) (string, error) {
		downloading.Lock()
		defer downloading.Unlock()
		out, err := s.command("bash", "-c", command).CombinedOutput()
		return string(out), err
	}
	Commit(t, s.Root)
	if out, err := onDisk(said["set-up"]); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	out, err := onDisk(said["test"])
	Fails(t, err)
	Contains(t, out, said["failure"])
	before := Survey(t, s.Root)

	events := s.jarvis("run", "--json", "mend it")
	Contains(t, s.Model.Last().Results()[0], said["failure"])
	Contains(t, events, `"type":"check_start"`, `"status":"passed","checks":[{"command":"`+said["chosen"])
	s.jarvis("run", "--continue", "test it")
	Contains(t, s.Model.Last().Results()[2], "exit code 0\n")
	Equal(t, s.status().Conversations[0].Paths, []string{said["bug"]})

	// Back on the user's text, nothing that was built from the draft may pass for it.
	checked := s.command("jarvis", "check")
	printed, _ := checked.Output()
	Contains(t, string(printed), "failed: ", said["failure"])
	Equal(t, Survey(t, s.Root), before)

	s.jarvis("accept")
	if out, err := onDisk(said["test"]); err != nil {
		t.Errorf("the test still fails after the accept:\n%s", out)
	}
}

var (
	realHome    = os.Getenv("HOME")
	downloading sync.Mutex // two runs of Maven would fill its repository at once
)
