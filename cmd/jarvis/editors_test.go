//go:build editors

package main

import (
	"path/filepath"
	"testing"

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
	helix := s.tmux(120, 30, "hx cart.py")
	helix.await("the connection", func() bool { return len(s.status().Editors) == 1 })
	press := func(shows string, keys ...string) {
		t.Helper()
		helix.press(keys...)
		helix.shows(shows)
	}
	press("add the prices up", "O", "# jarvis: add the prices up")
	press("NOR", "Escape")
	press("Run this instruction", "Space", "a")
	press("2 hunks to review", "Enter")
	press("Accept all", "Space", "a")
	press("return sum(prices)\n", "Down", "Down", "Enter")
	press("written", ":write", "Enter")
	Equal(t, Read(t, s.Root, "cart.py"), mended)
}
