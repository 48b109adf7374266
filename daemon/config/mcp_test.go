package config

import (
	"testing"

	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func loadServers(t *testing.T, file, variable string) (map[string]wire.MCPServer, error) {
	home := t.TempDir()
	Write(t, home, ".config/jarvis/config.toml", "[mcp_servers]\n"+file)
	c, err := Load(Source{Environ: []string{"HOME=" + home, "JARVIS_MCP_SERVERS=" + variable}}, "")
	servers := map[string]wire.MCPServer{}
	for prefix, server := range c.MCPServers() {
		servers[prefix] = server.MCPServer
	}
	return servers, err
}

func TestServersInEachForm(t *testing.T) {
	servers, err := loadServers(t, `
fs = "npx -y server '/my files' ~/notes *.md"
git = "replaced"
keyed = "TOKEN=$MY_TOKEN serve"
short = "https://example.com/mcp"
table = { type = "stdio", command = "/my programs/serve", args = [], env = { A = "${B}" } }
[mcp_servers.far]
url = "https://example.com/mcp"
headers = { Authorization = "Bearer ${TOKEN}" }
`, "git=serve --only a,b --level=2, web=http://localhost:1/mcp?a=1,")
	Check(t, err)
	Equal(t, servers, map[string]wire.MCPServer{
		"fs":    {Command: "npx", Args: []string{"-y", "server", "/my files", "${HOME}/notes", "*.md"}},
		"git":   {Command: "serve", Args: []string{"--only", "a,b", "--level=2"}},
		"keyed": {Command: "serve", Env: map[string]string{"TOKEN": "${MY_TOKEN}"}},
		"short": {URL: "https://example.com/mcp"},
		"table": {Command: "/my programs/serve", Env: map[string]string{"A": "${B}"}},
		"far":   {URL: "https://example.com/mcp", Headers: map[string]string{"Authorization": "Bearer ${TOKEN}"}},
		"web":   {URL: "http://localhost:1/mcp?a=1"},
	})
}

func TestABadServerNamesItsFault(t *testing.T) {
	for file, cause := range map[string]string{
		`a = ""`:                              "needs either a command or a url",
		`a = { command = "x", url = "y" }`:    "needs either a command or a url",
		`a = { url = "example.com" }`:         "start it with https://",
		`a = { comand = "x" }`:                `unknown field "comand"`,
		`a = { command = "x", args = "y z" }`: "args is a list",
		`a = "'' serve"`:                      "names no program",
		`a = 7`:                               `give "command args"`,
		`a = "serve | tee log"`:               "sh -c",
		`a = "serve 'open"`:                   "close its quotes",
		`"a.b" = "serve"`:                     "call it a_b",
	} {
		_, err := loadServers(t, file, "")
		Fails(t, err, "config.toml: mcp_servers.a", cause)
	}
	_, err := loadServers(t, "", "serve --stdio")
	Fails(t, err, "JARVIS_MCP_SERVERS", "prefix=command")
}
