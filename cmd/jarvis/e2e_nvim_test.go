//go:build e2e

package main

import (
	"bufio"
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

func TestE2EStockNeovim(t *testing.T) {
	typed := make(chan struct{})
	s := newShell(t, `
-- cart.py --
def total(prices):
    return 0


def count(prices):
    return -1
-- empty.py --
-- prices.py --
TEA = 4
`,
		Step{Calls: []Call{
			{Name: "fs.read", Arguments: Args{"path": "cart.py"}},
			{Name: "plan.update", Arguments: Args{"items": []Args{
				{"id": "1", "title": "Sum the prices", "status": "in_progress"}, {"id": "2", "title": "Count them", "status": "pending"},
			}}},
			{Name: "shell.exec", Arguments: Args{"command": "echo approved", "network": true}},
		}},
		Step{Hold: typed, Calls: []Call{
			{Name: "fs.edit", Arguments: Args{"path": "cart.py", "old_string": "return 0", "new_string": "return sum(prices)"}},
			{Name: "fs.patch", Arguments: Args{"diff": "--- a/cart.py\n+++ b/cart.py\n@@\n-    return -1\n+    return len(prices)\n--- a/prices.py\n+++ b/prices.py\n@@\n-TEA = 4\n+TEA = 5\n"}},
			{Name: "fs.edit", Arguments: Args{"path": "cart.py", "old_string": "import math", "new_string": "import cmath"}},
			{Name: "fs.write", Arguments: Args{"path": "empty.py", "content": "x = 1\n"}},
		}},
		Say("The prices add up."),
		Say("It adds them up."),
	)
	Commit(t, s.Root)
	version, err := s.command("nvim", "--version").Output()
	Check(t, err)
	Contains(t, string(version), "NVIM v0.12")

	story, err := filepath.Abs("../../testdata/e2e/stock.lua")
	Check(t, err)
	nvim := s.command("nvim", "--clean", "--headless", "-l", story)
	var stderr strings.Builder
	nvim.Stderr = &stderr
	stdout, err := nvim.StdoutPipe()
	Check(t, err)
	Check(t, nvim.Start())
	last := ""
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if last = lines.Text(); last == "TYPED" {
			close(typed)
		}
	}
	if err := nvim.Wait(); err != nil || last != "PASS" {
		t.Fatalf("Neovim ended with %v after %q:\n%s\nThe model was told: %q", err, last, &stderr, s.Model.Last().Results())
	}

	requests := s.Model.Requests()
	Contains(t, requests[0].Text(), "add the prices up", "Enclosing symbol: function total", "Unsaved in the editor: cart.py")
	Contains(t, requests[1].Results()[0], "1\tCURRENCY = '€'  # unsaved")
	Contains(t, requests[1].Results()[2], "approved")
	Equal(t, Git(t, s.Root, "status", "--short"), " M prices.py\n")
}

func TestE2ETypingInNeovimDuringALanding(t *testing.T) {
	s := newShell(t, "")
	Git(t, s.Root, "init", "-q")
	story, err := filepath.Abs("../../testdata/e2e/racing.lua")
	Check(t, err)
	out, _ := s.command("nvim", "--clean", "--headless", "-l", story).CombinedOutput()
	Contains(t, string(out), "PASS\n")
}
