//go:build e2e

package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

const pluginWorkspace = `
-- cart.py --
def total(prices):
    return 0


def count(prices):
    return -1


def cheapest(prices):
    return None
-- prices.py --
TEA = 4
`

const pluginInit = `
require("jarvis").setup({})
vim.o.modeline = true -- it is off for root
vim.o.statusline = "%f %m%=%{v:lua.require'jarvis'.status()} READY"
vim.keymap.set("n", "]j", "<Plug>(jarvis-next)")
vim.keymap.set("n", ",a", "<Plug>(jarvis-accept)")
`

func pluginEdit(path, old, next string) Call {
	return Call{Name: "fs.edit", Arguments: Args{"path": path, "old_string": old, "new_string": next}}
}

func pluginScript() []Step {
	edit := pluginEdit
	return []Step{
		{Calls: []Call{
			{Name: "plan.update", Arguments: Args{"items": []Args{
				{"id": "1", "title": "Sum the prices", "status": "in_progress"}, {"id": "2", "title": "Count them", "status": "pending"},
			}}},
			{Name: "shell.exec", Arguments: Args{"command": "echo approved", "network": true}},
		}},
		Use("shell.exec", Args{"command": "echo second", "network": true}),
		Use("user.ask", Args{"question": "Which currency?", "options": []string{"euros", "pounds"}}),
		{Calls: []Call{
			{Name: "code.diagnostics", Arguments: Args{}},
			{Name: "fs.read", Arguments: Args{"path": "cart.py"}},
			{Name: "fs.read", Arguments: Args{"path": "prices.py"}},
		}},
		{Calls: []Call{
			edit("cart.py", "return 0", "return sum(prices)"),
			edit("cart.py", "return -1", "return len(prices)"),
			edit("cart.py", "return None", "return min(prices)"),
			edit("prices.py", "4", "5"),
			{Name: "fs.write", Arguments: Args{"path": "tax %{1+1}.py", "content": "RATE = 20\n# vim: shiftwidth=13\n"}},
		}},
		Say("The prices add up."),
		Say("It is a price list."),
		Use("user.ask", Args{"question": "Which roast?", "options": []string{"light", "dark"}}),
		Use("fs.read", Args{"path": "prices.py"}),
		{Calls: []Call{edit("prices.py", "TEA = 5", "TEA = 5\nCOFFEE = 300\t# pence")}},
		Say("Coffee is in."),
		Say("Milk is free."),
		{Status: 400, Body: `{"error": {"message": "out of sugar"}}`},
	}
}

func pluginDecisionsScript() []Step {
	edit := pluginEdit
	return []Step{
		Use("shell.exec", Args{"command": "echo first", "network": true}),
		Use("shell.exec", Args{"command": "echo second", "network": true}),
		Use("fs.read", Args{"path": "cart.py"}),
		{Calls: []Call{
			edit("cart.py", "return 0", "return 'seen'"),
			edit("cart.py", "return -1", "return 'CAPS'"),
			edit("cart.py", "return None", "return 'least'"),
		}},
		Use("user.ask", Args{"question": "Go on?", "options": []string{"yes", "no"}}),
		{Calls: []Call{edit("cart.py", "'seen'", "'later'")}},
		Say("Done."),
		Use("fs.patch", Args{"diff": "*** Begin Patch\n*** Update File: cart.py\n*** Move to: basket.py\n*** Delete File: prices.py\n*** End Patch\n"}),
		Say("Moved."),
		Say(strings.Repeat("A line.\n\n", 300) + "The end."),
	}
}

func TestE2ENeovimPlugin(t *testing.T) {
	old, err := filepath.Abs("../../.tools/editors/nvim/bin/nvim")
	Check(t, err)
	for version, program := range map[string]string{"0.12": "nvim", "0.11": cmp.Or(os.Getenv("NVIM_OLD"), old)} {
		t.Run(version, func(t *testing.T) {
			said, err := exec.CommandContext(t.Context(), program, "--version").Output()
			if err != nil {
				Unavailable(t, "Neovim "+version+" is missing; .ci/tools installs it: "+err.Error())
			}
			Contains(t, string(said), "NVIM v"+version)

			s := playInNeovim(t, program, "plugin.lua", pluginScript()...)
			requests := s.Model.Requests()
			Contains(t, requests[0].Text(), "cart.py:2: prices is never used (lint)")
			results := requests[6].Results()
			Contains(t, results[1], "approved")
			Contains(t, results[2], "denied")
			Contains(t, results[3], "pounds")
			Contains(t, results[4], "prices is never used")
			Contains(t, requests[6].Text(), "count them by hand", "Explain @prices.py\nin two lines")
			byCodeAction := slices.IndexFunc(requests, func(r Request) bool { return strings.Contains(r.Text(), "add coffee") })
			Equal(t, requests[byCodeAction].Model, "picked")

			requests = playInNeovim(t, program, "plugin_decisions.lua", pluginDecisionsScript()...).Model.Requests()
			Contains(t, requests[7].Text(), "all caps is wrong here", "not the least")

			playInNeovim(t, program, "plugin_failures.lua")

			Contains(t, playInNeovim(t, program, "plugin_queue.lua", Say("One."), Say("Two.")).Model.Last().Text(), "first", "One.", "second")
		})
	}
}

// playInNeovim installs the plugin in a new home, and runs a story to its PASS line.
func playInNeovim(t *testing.T, program, story string, script ...Step) shell {
	s := newShell(t, pluginWorkspace, script...)
	s.Env = append(s.Env, "LANG=C.UTF-8")
	s.jarvis("install", "nvim")
	Write(t, s.Home, ".config/nvim/init.lua", pluginInit)
	path, err := filepath.Abs("../../testdata/e2e/" + story)
	Check(t, err)
	if out, err := s.command(program, "--clean", "--headless", "-l", path).CombinedOutput(); err != nil || !strings.HasSuffix(string(out), "PASS\n") {
		t.Fatalf("%s ended with %v:\n%s", story, err, out)
	}
	return s
}
