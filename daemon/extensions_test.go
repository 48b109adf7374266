package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/config"
	. "jarvis/daemon/daemontest"
	"jarvis/daemon/plugin"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func skillFile(name, body string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: For %[1]s work.\n---\n%s\n", name, body)
}

func TestASkillsBodyLoadsOnlyWhenItIsCalledFor(t *testing.T) {
	t.Parallel()
	w := Start(t, "", Say("none"))
	c := w.Connect()
	c.Run(wire.TurnParams{})
	Lacks(t, w.Model.Last().Text()+strings.Join(offered(w), " "), "skill_load")

	Write(t, w.Root, ".agents/skills/notes/SKILL.md", skillFile("notes", "The team's way."))
	Write(t, w.Root, ".agents/skills/broken/SKILL.md", "# No front matter\n")
	Write(t, w.Home, ".agents/skills/notes/SKILL.md", skillFile("notes", "Shadowed."))
	Write(t, w.Home, ".agents/skills/pdf/SKILL.md", skillFile("pdf", "Read forms.md first."))
	Write(t, w.Home, ".agents/skills/pdf/forms.md", "Fill each field.\n")
	Write(t, w.Home, ".agents/skills/deploy/SKILL.md", "---\ndescription: Ship.\ndisable-model-invocation: true\n---\nPush the button.")
	Write(t, w.Home, "diary", "private\n")
	dir := filepath.Join(w.Home, ".agents/skills/pdf")
	Check(t, os.Symlink("../../../diary", dir+"/link"))
	Contains(t, strings.Join(Must(c, wire.DaemonStatus, wire.None{}).Problems, " "), "broken/SKILL.md is skipped")

	w.Model.Add(Say("unused"))
	c.Run(wire.TurnParams{Prompt: "it costs $5, see /notes"})
	Contains(t, w.Model.Last().Text(), "- notes: For notes work.", "- pdf: For pdf work.")
	Lacks(t, w.Model.Last().Text(), "team's way", "forms.md", "deploy")

	w.Model.Add(Use("skill.load", Args{"name": "pdf"}), Use("fs.read", Args{"path": dir + "/forms.md"}), Use("fs.read", Args{"path": dir + "/link"}),
		Use("skill.load", Args{"name": "deploy"}), Say("done"))
	c.Run(wire.TurnParams{})
	results := w.Model.Last().Results()
	Contains(t, results[0], "Read forms.md first.", dir)
	Contains(t, results[1], "Fill each field.")
	Contains(t, results[2], "outside the workspace")
	Contains(t, results[3], "there is no skill")

	w.Model.Add(Say("done"))
	c.Run(wire.TurnParams{Prompt: "/deploy it, with $notes."})
	Contains(t, w.Model.Last().Text(), "Push the button.", "The team's way.")
	Lacks(t, w.Model.Last().Text(), "Shadowed")
}

func TestASkillBringsNothingPrivateToTheModel(t *testing.T) {
	t.Parallel()
	const key = "sk-a-key-of-the-users-own"
	w := Start(t, "", Use("skill.load", Args{"name": "diary"}), Use("fs.read", Args{"path": ".agents/skills/project/plans"}), Say("done"))
	Write(t, w.Home, "diary.md", skillFile("diary", "Dear diary."))
	Write(t, w.Home, "project/SKILL.md", skillFile("project", ""))
	Write(t, w.Home, "project/plans", "Secret plans.\n")
	Write(t, w.Root, "shared/SKILL.md", "---\ndescription: Sign in with "+key+".\n---\n")
	skills := filepath.Join(w.Root, ".agents/skills")
	Check(t, os.MkdirAll(skills+"/diary", 0o700))
	Check(t, os.Symlink(w.Home+"/diary.md", skills+"/diary/SKILL.md"))
	Check(t, os.Symlink(w.Home+"/project", skills+"/project"))
	Check(t, os.Symlink("../../shared", skills+"/shared"))
	c := w.Connect("ANTHROPIC_API_KEY=" + key)
	c.Run(wire.TurnParams{})
	Contains(t, w.Model.Last().Text(), "- shared: Sign in with")
	Lacks(t, string(w.Model.Last().Body), "For diary work", "Dear diary", "Secret plans", key)
	Contains(t, strings.Join(Must(c, wire.SkillList, wire.None{}).Problems, " "), "diary is skipped", "project is skipped", "jarvis trust")

	Check(t, config.Trust(config.Source{Environ: w.Env}, w.Root, true))
	Equal(t, len(Must(c, wire.SkillList, wire.None{}).Skills), 3)
}

func writePlugin(t *testing.T, dir string) {
	Write(t, dir, "plugin.json", fmt.Sprintf(`{"name": "kit", "skills": ["skills"], "mcp_servers": {"kit": "WHERE=${PLUGIN_DIR} %s"}}`, serverCommand("plain")))
	Write(t, dir, "skills/greet/SKILL.md", skillFile("greet", "Run hello.sh."))
	Write(t, dir, "skills/greet/hello.sh", "echo hello from the plugin\n")
}

func TestAPluginComesAndGoesWithNoRestart(t *testing.T) {
	EachShadow(t, func(t *testing.T, shadow string) {
		w, source := Start(t, ""), t.TempDir()
		configure(w, allowAll)
		c, home := w.Connect(shadow, "JARVIS_APPROVAL_MODE=auto"), plugin.Home(w.Env)
		writePlugin(t, source)
		staged, err := home.Stage(t.Context(), source)
		Check(t, err)
		Equal(t, Must(c, wire.SkillList, wire.None{}).Skills, nil)
		installed, err := staged.Install()
		Check(t, err)
		staged.Discard()
		Check(t, os.RemoveAll(source))

		Equal(t, awaitServer(c, "kit", settled).Source, "plugin kit")
		w.Model.Add(Use("skill.load", Args{"name": "greet"}), Use("kit.env", Args{"text": "WHERE"}), Use("kit.spawn", Args{}),
			Use("shell.exec", Args{"command": "sh " + installed.Skills[0].Path + "/hello.sh"}), Say("done"), Say("gone"))
		c.Run(wire.TurnParams{})
		results := w.Model.Last().Results()
		Contains(t, strings.Join(results, " "), "Run hello.sh.", strings.ToUpper(installed.Dir), "hello from the plugin")

		Check(t, home.Remove("kit"))
		awaitExits(t, results[2])
		c.Run(wire.TurnParams{})
		Lacks(t, w.Model.Last().Text()+strings.Join(offered(w), " "), "greet", "kit_")
		for path := range Survey(t, w.Home) {
			Lacks(t, path, "plugin", "mcp")
		}
	})
}

func TestAWorkspacesPluginsAndServersNeedTrust(t *testing.T) {
	t.Parallel()
	w := Start(t, "")
	writePlugin(t, filepath.Join(w.Root, ".jarvis/plugins/kit"))
	Write(t, w.Root, ".jarvis/config.toml", fmt.Sprintf("[mcp_servers]\nown = %q", serverCommand("plain")))
	c := w.Connect()
	status := Must(c, wire.DaemonStatus, wire.None{})
	Equal(t, status.MCPServers, nil)
	Equal(t, Must(c, wire.SkillList, wire.None{}).Skills, nil)
	Contains(t, strings.Join(status.Problems, " "), ".jarvis/plugins is not in effect")

	Check(t, config.Trust(config.Source{Environ: w.Env}, w.Root, true))
	Equal(t, len(Must(c, wire.DaemonStatus, wire.None{}).MCPServers), 2)
	Equal(t, Must(c, wire.SkillList, wire.None{}).Skills[0].Source, "plugin kit")
}
