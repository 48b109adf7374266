//go:build e2e

package main

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

// The page's own tests are in editor-ext/vscode/page/test.

func TestE2EATurnCrossesThreeDoors(t *testing.T) {
	rest := make(chan struct{})
	s := newShell(t, cart,
		Step{Text: "I will look first.", Hold: rest, Calls: []Call{{Name: "shell.exec", Arguments: Args{"command": "echo $((6 * 7))", "network": true}}}},
		edits("return 0", "return sum(prices)"), Say("The prices add up."))
	t.Cleanup(func() { close(rest) })
	Commit(t, s.Root)
	page := s.openPage()
	s.jarvis("install", "nvim")
	Write(t, s.Home, ".config/nvim/init.lua", "require('jarvis').setup()\n")
	editor, terminal := s.tmux(120, 40, "exec nvim cart.py"), s.chat("")

	editor.shows("def total")
	editor.enter(":Jarvis ask add the prices up")
	page.do("click", "add the prices up")
	page.do("see", "I will look first.")
	rest <- struct{}{}
	page.do("see", "Run this command?")

	terminal.shows("Another conversation waits")
	terminal.enter("/resume")
	terminal.answer(allow, "y")
	page.do("lose", "Run this command?")
	page.do("see", "The prices add up.")
	editor.shows("return sum(prices)")
	Contains(t, s.Model.Last().Results()[0], "42")

	page.do("click", "Accept all")
	page.do("see", "1 hunk accepted")
	Contains(t, Read(t, s.Root, "cart.py"), "return sum(prices)")
}

// A webPage is the page in Chromium, signed in to a `jarvis serve` of its own.
type webPage struct {
	t       testing.TB
	orders  *json.Encoder
	answers *bufio.Scanner
}

func (s shell) openPage() webPage {
	t := s.T
	extension, err := filepath.Abs("../../editor-ext/vscode")
	Check(t, err)
	if _, err := os.Stat(filepath.Join(extension, "node_modules/playwright-core")); err != nil {
		Unavailable(t, err.Error()+"; see docs/web.md")
	}
	if _, err := exec.LookPath("chromium"); err != nil {
		Unavailable(t, err.Error())
	}
	printed := s.background(s.command("jarvis", "serve", "--addr", "127.0.0.1:0"))
	if !printed.Scan() {
		t.Fatal("jarvis serve ended without printing a link")
	}
	browser := s.command("node", filepath.Join(extension, "page/test/puppet.mjs"), printed.Text())
	orders, err := browser.StdinPipe()
	Check(t, err)
	return webPage{t, json.NewEncoder(orders), s.background(browser)}
}

// background starts a command that is interrupted when the test ends, and returns its output's lines.
func (s shell) background(cmd *exec.Cmd) *bufio.Scanner {
	cmd.Stderr = s.T.Output()
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	out, err := cmd.StdoutPipe()
	Check(s.T, err)
	Check(s.T, cmd.Start())
	s.T.Cleanup(func() { _ = cmd.Wait() })
	return bufio.NewScanner(out)
}

// do waits to "see" a text or to "lose" it from sight, or to "click" the button that has it.
func (p webPage) do(act, text string) {
	p.t.Helper()
	Check(p.t, p.orders.Encode([]string{act, text}))
	if !p.answers.Scan() {
		p.t.Fatalf("the page could not %s %q", act, text)
	}
}
