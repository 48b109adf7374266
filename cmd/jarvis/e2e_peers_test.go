//go:build e2e

package main

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

func peer(t *testing.T, name string) string {
	dir, err := filepath.Abs("../../testdata/e2e/peers")
	Check(t, err)
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		Unavailable(t, "the peers are not installed; `make e2e` does that")
	}
	return filepath.Join(dir, name)
}

// serveEverything runs the reference server over HTTP. It cannot choose a port itself.
func (s shell) serveEverything(t *testing.T) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	Check(t, free.Close())
	cmd := s.command(peer(t, "node_modules/.bin/mcp-server-everything"), "streamableHttp")
	cmd.Env = append(cmd.Env, "PORT="+port)
	log, err := cmd.StderrPipe()
	Check(t, err)
	Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "listening") {
			break
		}
	}
	return "http://127.0.0.1:" + port + "/mcp"
}

func TestE2ETheReferenceMCPServers(t *testing.T) {
	notes := Dir(t, "-- todo.txt --\nbuy tea\n")
	s := newShell(t, "-- cart.py --\nTEA = 4\n",
		Use("fs.read_text_file", Args{"path": notes + "/todo.txt"}), Use("fs.read", Args{"path": "cart.py"}),
		Use("fs.write_file", Args{"path": notes + "/todo.txt", "content": "gone"}),
		Use("near.get-sum", Args{"a": 2, "b": 3}), Use("near.get-sum", Args{"a": "two"}), Use("near.get-env", Args{}),
		Use("far.get-tiny-image", Args{}), Use("far.get-resource-links", Args{"count": 1}), Say("done"))
	Write(t, s.Home, ".config/jarvis/config.toml", fmt.Sprintf("[approval]\ntools = ['fs.read_*', 'near.*', 'far.*']\n[mcp_servers]\nfs = '%s %s'\nfar = { url = '%s' }",
		peer(t, "node_modules/.bin/mcp-server-filesystem"), notes, s.serveEverything(t)))
	s.Env = append(s.Env, "JARVIS_MCP_SERVERS=near="+peer(t, "node_modules/.bin/mcp-server-everything")+" stdio")
	Contains(t, s.jarvis("status", "--wait"), "fs: 14 tools", "near: 13 tools (JARVIS_MCP_SERVERS)", "far: 13 tools")

	s.jarvis("run", "--approval", "auto", "try them")
	results := s.Model.Last().Results()
	for i, part := range []string{"buy tea", "1\tTEA = 4", "tool denied", "is 5", "expected number", `"PATH"`, "MCP logo", "demo://"} {
		Contains(t, results[i], part)
	}
	Lacks(t, results[5], "OPENAI_API_KEY")
	Equal(t, Read(t, notes, "todo.txt"), "buy tea\n")
	Equal(t, s.Model.Last().Images[0].MediaType, "image/png")
}

func TestE2EAPluginIsInstalledUsedAndRemoved(t *testing.T) {
	s := newShell(t, "", Say("before"), Use("skill.load", Args{"name": "facts"}), Use("skill.load", Args{"name": "code-review"}))
	source := Dir(t, fmt.Sprintf(`-- plugin.json --
{"name": "almanac", "skills": ["facts"], "mcp_servers": {"almanac": "%s ${PLUGIN_DIR}"}}
-- facts/SKILL.md --
---
name: facts
description: Look a fact up.
---
Read tea.txt with the almanac.
-- tea.txt --
Steep for three minutes.
`, peer(t, "node_modules/.bin/mcp-server-filesystem")))
	Commit(t, source)
	Write(t, s.Home, ".config/jarvis/config.toml", "[approval]\ntools = ['almanac.*']\n")
	s.jarvis("run", "start the daemon")
	daemon := s.status().Daemon.PID

	s.jarvis("plugin", "install", "--yes", "file://"+source)
	s.jarvis("plugin", "install", "--yes", "code-review-pack")
	Contains(t, s.jarvis("status", "--wait"), "almanac: 14 tools (plugin almanac)")
	s.Model.Add(Use("almanac.read_text_file", Args{"path": s.Home + "/.local/share/jarvis/plugins/almanac/tea.txt"}), Say("done"), Say("after"))
	s.jarvis("run", "how long for tea?")
	Contains(t, strings.Join(s.Model.Last().Results(), ""), "Read tea.txt", "code_impact", "three minutes")

	s.jarvis("plugin", "remove", "almanac")
	s.jarvis("plugin", "remove", "code-review-pack")
	s.jarvis("run", "and now?")
	Lacks(t, string(s.Model.Last().Body), "almanac", "skill_load")
	Equal(t, s.status().Daemon.PID, daemon)
	for path := range Survey(t, s.Home) {
		Lacks(t, path, "plugin", "almanac")
	}
}

func TestE2ETheOfficialACPClient(t *testing.T) {
	never := make(chan struct{})
	s := newShell(t, "-- cart.py --\nTEA = 4\n",
		Use("plan.update", Args{"items": []Args{{"id": "1", "title": "Price it", "status": "in_progress"}}}),
		Step{Reasoning: "Add first.", Calls: []Call{{Name: "The_Reference.get-sum", Arguments: Args{"a": 2, "b": 3}}}},
		Use("fs.edit", Args{"path": "cart.py", "old_string": "CAKE = 1", "new_string": "CAKE = 5"}), Say("Priced."), Step{Text: "Wait.", Hold: never})
	t.Cleanup(func() { close(never) })
	s.Env = append(s.Env, "JARVIS_VERIFY=off")
	said, err := s.command("node", peer(t, "acp-client.mjs")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	live, loaded, _ := strings.Cut(string(said), "LOADING")
	for _, shown := range []string{live, loaded} {
		Contains(t, shown, `"sessionUpdate":"plan"`, "agent_thought_chunk", "is 5", `"oldText":"CAKE = 1"`, `"text":"Priced."`, "exit [0,null]")
		Lacks(t, shown, "Error", "Invalid")
	}
	Contains(t, live, `modes "review"`, "Always allow the tool: The_Reference.get-sum", "Review cart.py:2", `buffers ["TEA = 4\nCAKE = 5\n"]`,
		`ended {"stopReason":"end_turn"}`, `ended {"stopReason":"cancelled"}`, `"name":"review"`)
	Contains(t, loaded, "user_message_chunk", "price the cake")
	Contains(t, s.Model.Last().Text(), "only read and plan")
	Equal(t, Read(t, s.Root, "cart.py"), "TEA = 4\n")
}
