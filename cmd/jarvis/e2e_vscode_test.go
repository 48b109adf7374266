//go:build e2e

package main

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/client"
	. "jarvis/index/testkit"
)

// These are read before TestMain clears Jarvis's variables.
var packedExtension, screenshots = os.Getenv("JARVIS_VSIX"), os.Getenv("JARVIS_SCREENSHOTS")

const vscodeShop = `
-- package.json --
{ "type": "module", "scripts": { "test": "node --test" } }
-- cart.js --
// @ts-check
import { TAX } from "./tax.js";

/** @typedef {{ price: number, quantity: number }} Item */

/** @param {Item[]} items */
export function subtotal(items) {
  console.log(items);
  let sum = 0;
  for (const item of items) {
    sum += item.cost;
  }
  return sum;
}

/** @param {Item[]} items */
export function total(items) {
  return subtotal(items) * (1 + TAX);
}

/** @param {Item[]} items */
export function label(items) {
  return items.length + " things";
}
-- .agents/skills/release/SKILL.md --
---
name: release
description: Cuts a release
---
Tag it.
-- docs/index.md --
-- tax.js --
export const TAX = 0.2;
-- cart.test.js --
import assert from "node:assert";
import { total } from "./cart.js";

assert.equal(total([{ price: 1.11, quantity: 3 }]), 4);
`

func vscodeScript() []Step {
	edit := func(path, old, next string) Call {
		return Call{Name: "fs.edit", Arguments: Args{"path": path, "old_string": old, "new_string": next}}
	}
	plan := func(statuses ...string) Call {
		var items []Args
		for i, title := range []string{"Find what an item holds", "Sum price times quantity", "Round the total"} {
			items = append(items, Args{"id": title, "title": title, "status": statuses[i]})
		}
		return Call{Name: "plan.update", Arguments: Args{"items": items}}
	}
	return []Step{
		{Calls: []Call{
			{Name: "code.diagnostics", Arguments: Args{}},
			{Name: "fs.read", Arguments: Args{"path": "cart.js"}},
			plan("in_progress", "pending", "pending"),
			{Name: "shell.exec", Arguments: Args{"command": "grep -n typedef cart.js", "network": true}},
		}},
		{Calls: []Call{
			edit("cart.js", "  console.log(items);\n", ""),
			edit("cart.js", "item.cost", "item.price * item.quantity"),
			edit("cart.js", "  return subtotal(items) * (1 + TAX);", "  const cents = subtotal(items) * (1 + TAX) * 100;\n  return Math.round(cents) / 100;"),
			edit("cart.js", `" things"`, `" items"`),
			{Name: "todo.add", Arguments: Args{"title": "Support discount codes"}},
			plan("completed", "completed", "completed"),
		}},
		Say("An item has no `cost`, so `subtotal` now adds up **price × quantity**. I also rounded `total` to whole cents, which the test expects."),

		{Calls: []Call{
			{Name: "user.ask", Arguments: Args{"question": "Which fraction?"}},
			{Name: "fs.read", Arguments: Args{"path": "tax.js"}},
			edit("tax.js", "export const TAX = 0.2;", "/*\n```\n[Run](command:workbench.action.quit) ![](x.png)\n*/\nexport const TAX = 1 / 5;"),
		}},
		Say("It is a fraction now."),
		Say("You asked for one."),

		{Calls: []Call{
			{Name: "fs.read", Arguments: Args{"path": "tax.js"}},
			edit("tax.js", "1 / 5", "2 / 10"),
			{Name: "fs.write", Arguments: Args{"path": "notes.md", "content": "Tax is in tenths.\n"}},
		}},
		Say("It is in tenths."),

		Use("team.run", Args{"kind": "other", "subtasks": []Args{
			{"id": "guide", "title": "Describe the cart", "role": "general", "task": "Write guide.md", "paths": []string{"guide.md"}},
		}}),
		Use("fs.write", Args{"path": "guide.md", "content": "A cart adds up.\n"}),
		Say("DONE: it is in guide.md."),
		Say("The guide is written."),
	}
}

func TestE2EVSCode(t *testing.T) {
	extension, err := filepath.Abs("../../editor-ext/vscode")
	Check(t, err)
	vsix := cmp.Or(packedExtension, filepath.Join(extension, "jarvis.vsix"))
	prefix := cmp.Or(os.Getenv("CODE_SERVER_PREFIX"), filepath.Join(extension, "../../.tools/editors/code-server"))
	node := filepath.Join(prefix, "bin/node") // its extension host dies under an older one
	for _, path := range []string{vsix, node, filepath.Join(extension, "node_modules/playwright-core")} {
		if _, err := os.Stat(path); err != nil {
			Unavailable(t, err.Error()+"; see docs/vscode.md")
		}
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		Unavailable(t, err.Error())
	}

	s := newShell(t, vscodeShop, vscodeScript()...)
	Commit(t, s.Root)
	t.Cleanup(func() { stopDaemon(t, client.Options{Workspace: filepath.Join(s.Root, "docs"), Environ: s.Env}) })
	// The story gives the key through the editor.
	s.Env = slices.DeleteFunc(s.Env, func(v string) bool { return strings.HasPrefix(v, "OPENAI_") })
	s.Env = append(s.Env, "ANTHROPIC_BASE_URL="+s.Model.URL+"/anthropic", "EXTENSIONS_GALLERY={}")
	data := filepath.Join(s.Home, "code-server")
	codeServer := func(args ...string) *exec.Cmd {
		return s.command(node, append([]string{filepath.Join(prefix, "share/code-server/out/node/entry.js"), "--user-data-dir", data}, args...)...)
	}
	if out, err := codeServer("--install-extension", vsix).CombinedOutput(); err != nil {
		t.Fatalf("installing: %v\n%s", err, out)
	}
	address := serveEditor(t, codeServer("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"))

	story := s.command(node, "--no-warnings", filepath.Join(extension, "e2e/story.ts"))
	story.Env = append(story.Env, "ADDRESS="+address, "CHROMIUM="+chromium, "KEY="+Key,
		"DATA="+data, "SCREENSHOTS="+screenshots)
	story.Stdout, story.Stderr = t.Output(), t.Output()
	Check(t, story.Run())

	requests := s.Model.Requests()
	Contains(t, requests[0].Text(), "Property 'cost' does not exist")
	Contains(t, requests[1].Results()[0], "cart.js:11", "Property 'cost' does not exist")
	Contains(t, requests[1].Results()[3], "4:/** @typedef")
	Contains(t, requests[3].Text(), "write it as a fraction", "tax.js")
	Equal(t, requests[3].Model, "picked")
	Contains(t, requests[5].Text(), "why a fraction?", "Selection: tax.js, lines 5-5")
}

// serveEditor starts code-server, and returns its address. It ends with the test, as do its children.
func serveEditor(t *testing.T, server *exec.Cmd) string {
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }
	out, err := server.StdoutPipe()
	Check(t, err)
	Check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if _, address, ok := strings.Cut(lines.Text(), "HTTP server listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return address
		}
	}
	t.Fatal("code-server ended before it listened")
	return ""
}
