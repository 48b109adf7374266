//go:build e2e

package main

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	"jarvis/agent/team"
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

func TestE2EATeamAndFeedbackInStockNeovim(t *testing.T) {
	sum := team.Subtask{ID: "sum", Title: "Sum the prices", Role: "backend", Task: "Mend total", Paths: []string{"cart.py"}}
	s := newShell(t, pluginWorkspace, Use("team.run", team.Plan{Kind: "fix", Subtasks: []team.Subtask{sum}}), Say("They add up."))
	s.Model.When("Your subtask, sum:",
		Use("fs.read", Args{"path": "cart.py"}),
		Step{Calls: []Call{pluginEdit("cart.py", "return 0", "return sum(prices)")}},
		Say("DONE: it sums."),
	)
	Commit(t, s.Root)
	runNeovimStory(t, s, "nvim", "stock_team.lua")
}

func TestE2EATeamInTheNeovimPlugin(t *testing.T) {
	inEachNeovim(t, "plugin_team.lua", func(_ *testing.T, s shell) {
		s.Model.Add(Use("team.run", team.Plan{Kind: "feature", Subtasks: []team.Subtask{
			{ID: "rate", Title: "The rate %{1+1}", Role: "backend", Task: "Write the rate", Paths: []string{"tax.py"}},
			{ID: "check", Title: "Its test", Role: "test", Task: "Test it", Paths: []string{"check.py"}, DependsOn: []string{"rate"}},
		}}), Say("Tax is in."))
		s.Model.When("Your subtask, rate:",
			Use("plan.update", Args{"items": []Args{{"id": "1", "title": "Look it up", "status": "in_progress"}}}),
			Use("shell.exec", Args{"command": "echo rates"}),
			Use("fs.write", Args{"path": "tax.py", "content": "RATE = 20\n"}),
			Say("This is no report."),
			Say("DONE: it is 20."),
		)
		s.Model.When("Your subtask, check:",
			Use("fs.write", Args{"path": "check.py", "content": "from tax import RATE\n\nassert RATE\n"}),
			Say("DONE: it is tested."),
		)
	})
}

func TestE2ELearningInTheNeovimPlugin(t *testing.T) {
	export := func(thing string) Step {
		return Use("fs.write", Args{"path": thing + ".py", "content": "def export_" + thing + "(rows):\n    return '" + thing + "'\n"})
	}
	inEachNeovim(t, "plugin_learning.lua", func(t *testing.T, s shell) {
		Write(t, s.Home, ".config/jarvis/config.toml", "[learning]\nskill_threshold = 2\n")
		Write(t, s.Root, ".agents/skills/release/SKILL.md", "---\nname: release\ndescription: Cut a release\n---\nTag it first.\n")
		s.jarvis("trust")
		s.Model.Add(
			export("orders"), Say("Orders are exported."),
			Use("user.ask", Args{"question": "Which columns?", "options": []string{"all", "some"}}), export("customers"), Say("Customers too."),
			Step{Status: 400, Body: `{"error": {"message": "out of order"}}`}, Say("Tidied."),
			Say("Hello to you."), Say("There are no refunds."),
		)
		s.Model.Summarise(func(r Request) Step {
			if strings.Contains(r.Text(), "SKILL.md") {
				return Say("---\nname: csv-export\ndescription: For exports\n---\n## Steps\nUse csv.writer.\n")
			}
			return Say("Exports get a module each.")
		})
	})
}

// inEachNeovim plays a story with the plugin in both supported versions, each in a world that prepare has scripted.
func inEachNeovim(t *testing.T, story string, prepare func(*testing.T, shell)) {
	old, err := filepath.Abs("../../.tools/editors/nvim/bin/nvim")
	Check(t, err)
	for version, program := range map[string]string{"0.12": "nvim", "0.11": cmp.Or(os.Getenv("NVIM_OLD"), old)} {
		t.Run(version, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				Unavailable(t, "Neovim "+version+" is missing; .ci/tools installs it: "+err.Error())
			}
			s := newShell(t, pluginWorkspace)
			s.Env = append(s.Env, "LANG=C.UTF-8", "JARVIS_VERIFY=off")
			s.jarvis("install", "nvim")
			Write(t, s.Home, ".config/nvim/init.lua", pluginInit)
			prepare(t, s)
			runNeovimStory(t, s, program, story)
		})
	}
}

func runNeovimStory(t *testing.T, s shell, program, story string) {
	path, err := filepath.Abs("../../testdata/e2e/" + story)
	Check(t, err)
	out, err := s.command(program, "--clean", "--headless", "-l", path).CombinedOutput()
	if err != nil || !strings.HasSuffix(string(out), "PASS\n") {
		t.Fatalf("%s ended with %v:\n%s", story, err, out)
	}
}
