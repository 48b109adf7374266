//go:build e2e

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

func TestE2EABugInTheGoInstallation(t *testing.T) {
	const (
		right = "	host, _ := splitHostPort(u.Host)\n"
		wrong = "	_, host := splitHostPort(u.Host)\n"
	)
	installed, err := exec.Command("go", "env", "GOROOT").Output()
	Check(t, err)
	s := newShell(t, "",
		Step{Calls: []Call{
			{Name: "code.symbol", Arguments: Args{"name": "URL.Hostname"}},
			{Name: "code.references", Arguments: Args{"name": "splitHostPort"}},
		}},
		Use("fs.patch", Args{"diff": "--- a/net/url/url.go\n+++ b/net/url/url.go\n@@\n func (u *URL) Hostname() string {\n-" + wrong + "+" + right}),
		Say("Hostname returned the port."),
	)
	goroot := s.Root
	Check(t, exec.Command("cp", "-RL", strings.TrimSpace(string(installed))+"/.", goroot).Run())
	Check(t, exec.Command("chmod", "-R", "u+w", goroot).Run())
	s.Root = filepath.Join(goroot, "src")
	original := Read(t, s.Root, "net/url/url.go")
	Equal(t, strings.Count(original, right), 1)
	Write(t, s.Root, "net/url/url.go", strings.Replace(original, right, wrong, 1))
	goTest := func() (string, error) {
		cmd := s.command(filepath.Join(goroot, "bin", "go"), "test", "-trimpath", "-vet=off", "net/url")
		cmd.Env = append(os.Environ(), "GOROOT="+goroot, "GOTOOLCHAIN=local")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}

	began := time.Now()
	Contains(t, s.jarvis("def", "URL.Hostname"), "net/url/url.go:")
	t.Logf("first def after %s, with %d MiB resident", time.Since(began), s.status().Daemon.RSSBytes>>20)

	s.jarvis("run", "TestURLHostnameAndPort fails in net/url")
	found := s.Model.Requests()[1].Results()
	Contains(t, found[0], "net/url/url.go:", wrong)
	Contains(t, found[1], "_, port := splitHostPort(u.Host)")
	before, _ := goTest()
	Contains(t, before, "--- FAIL: TestURLHostnameAndPort")

	s.jarvis("accept")
	Equal(t, Read(t, s.Root, "net/url/url.go"), original)
	if after, err := goTest(); err != nil {
		t.Errorf("the tests still fail after accepting:\n%s", after)
	}
}
