//go:build editors

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

const mended = "def total(prices):\n    return sum(prices)\n"

// stockStory is a comment, its code action, and accepting the result.
func stockStory(t *testing.T) shell {
	s := newShell(t, "-- cart.py --\ndef total(prices):\n    return 0\n",
		Use("fs.edit", Args{"path": "cart.py", "old_string": "return 0", "new_string": "return sum(prices)"}), Say("Summed."))
	Commit(t, s.Root)
	return s
}

func TestStockEmacs(t *testing.T) {
	s := stockStory(t)
	story, err := filepath.Abs("../../testdata/e2e/emacs-story.el")
	Check(t, err)
	out, _ := s.command("emacs", "-Q", "--batch", "-l", story).CombinedOutput()
	Contains(t, string(out), "PASS\n")
	Equal(t, Read(t, s.Root, "cart.py"), mended)
}

func TestStockHelix(t *testing.T) {
	s := stockStory(t)
	Write(t, s.Home, ".config/helix/languages.toml", `
[language-server.jarvis]
command = "jarvis"
args = ["lsp"]

[[language]]
name = "python"
language-servers = ["jarvis"]
`)
	socket := filepath.Join(s.Home, "tmux")
	tmux := func(args ...string) string {
		out, err := s.command("tmux", append([]string{"-u", "-S", socket}, args...)...).CombinedOutput()
		Check(t, err)
		return string(out)
	}
	// A terminal sends no events, so its screen is polled.
	await := func(what string, test func(screen string) bool) {
		t.Helper()
		for began := time.Now(); !test(tmux("capture-pane", "-p")); time.Sleep(20 * time.Millisecond) {
			if time.Since(began) > 30*time.Second {
				t.Fatalf("gave up waiting for %s:\n%s", what, tmux("capture-pane", "-p"))
			}
		}
	}
	press := func(shows string, keys ...string) {
		t.Helper()
		tmux(append([]string{"send-keys"}, keys...)...)
		await(shows, func(screen string) bool { return strings.Contains(screen, shows) })
	}
	tmux("new-session", "-d", "-x", "120", "-y", "30", "hx cart.py")
	t.Cleanup(func() { _ = exec.Command("tmux", "-S", socket, "kill-server").Run() })
	await("the connection", func(string) bool { return len(s.status().Editors) == 1 })

	press("add the prices up", "O", "# jarvis: add the prices up")
	press("NOR", "Escape")
	press("Run this instruction", "Space", "a")
	press("2 hunks to review", "Enter")
	press("Accept all", "Space", "a")
	press("return sum(prices)\n", "Down", "Down", "Enter")
	press("written", ":write", "Enter")
	Equal(t, Read(t, s.Root, "cart.py"), mended)
}
