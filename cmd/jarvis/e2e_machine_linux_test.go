//go:build e2e

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// mounted runs the test again, with a folder mounted by bubblewrap. Only that run gets the folder.
func mounted(t *testing.T, mount func(dir string) []string) string {
	if dir := os.Getenv("TEST_MOUNTED"); dir != "" {
		return dir
	}
	t.Parallel()
	dir := Dir(t, "")
	again := exec.Command("bwrap", append(mount(dir), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")...)
	again.Env = append(os.Environ(), "TEST_MOUNTED="+dir)
	out, _ := again.CombinedOutput()
	Contains(t, string(out), "--- PASS: "+t.Name()+" ")
	return ""
}

const oneHunk = "--- a/a.py\n+++ b/a.py\n@@\n-    return 1\n+    return 2\n"

func (s shell) refuses(remedy string, args ...string) {
	s.T.Helper()
	out, err := s.command("jarvis", args...).CombinedOutput()
	Equal(s.T, exitCode(err), exitFailed)
	Contains(s.T, string(out), remedy)
}

func withOneHunk(t *testing.T, env ...string) shell {
	s := newShell(t, "-- a.py --\ndef a():\n    return 1\n")
	s.Env = append(s.Env, env...)
	Write(t, s.Home, ".config/jarvis/config.toml", "[verify]\ncommands = ['grep -q 2 a.py']\n")
	s.jarvis("status")
	daemontest.Must(s.Connect(), wire.DocumentImport, wire.ImportParams{Content: []byte(oneHunk)})
	return s
}

func TestE2EAFullDisk(t *testing.T) {
	disk := mounted(t, func(dir string) []string {
		return []string{"--dev-bind", "/", "/", "--size", "8000000", "--tmpfs", dir}
	})
	if disk == "" {
		return
	}
	t.Setenv("TMPDIR", disk)
	s := withOneHunk(t)
	filler, err := os.Create(filepath.Join(disk, "filler"))
	Check(t, err)
	zeroes, err := os.Open("/dev/zero")
	Check(t, err)
	_, err = io.Copy(filler, zeroes)
	Fails(t, err, syscall.ENOSPC.Error())

	before := Survey(t, s.Root)
	for _, args := range [][]string{{"accept"}, {"verify"}, {"run", "hello"}, {"todo", "add", "buy a disk"}} {
		s.refuses("free some space", args...)
	}
	Equal(t, Survey(t, s.Root), before)
	Contains(t, s.jarvis("def", "a"), "a.py:1")
	Contains(t, s.jarvis("diff"), "+    return 2")

	Check(t, filler.Truncate(0))
	s.jarvis("verify")
	s.jarvis("accept")
	Equal(t, Read(t, s.Root, "a.py"), "def a():\n    return 2\n")
}

func TestE2EAReadOnlyCache(t *testing.T) {
	cache := mounted(t, func(dir string) []string { return []string{"--dev-bind", "/", "/", "--ro-bind", dir, dir} })
	if cache == "" {
		return
	}
	s := withOneHunk(t, "XDG_CACHE_HOME="+cache)
	Contains(t, s.jarvis("status", "--wait"), "ready", "read-only file system", "XDG_CACHE_HOME")
	Contains(t, s.jarvis("def", "a"), "a.py:1")
	s.refuses("XDG_CACHE_HOME", "verify")
	s.jarvis("accept")
	Equal(t, Read(t, s.Root, "a.py"), "def a():\n    return 2\n")
}
