package config

import (
	"testing"

	. "jarvis/index/testkit"
)

func TestServerSettingsAreChecked(t *testing.T) {
	load := func(table string, environ ...string) (Config, error) {
		dir := t.TempDir()
		Write(t, dir, "config.toml", "[server]\n"+table)
		return Load(Source{Environ: environ, File: dir + "/config.toml"}, "")
	}
	for table, wants := range map[string]string{
		`addr = "7001"`: "a host and a port", `addr = "localhost:70000"`: "a host and a port",
		`origins = ["a.example"]`: "[server].origins", `origins = ["https://a.example/"]`: "[server].origins",
		`origins = ["https://a.example:443"]`: "[server].origins", `origins = ["https://*.example"]`: "[server].origins",
	} {
		c, err := load(table)
		Check(t, err)
		Fails(t, c.Server.Check(), wants)
	}
	_, err := load(`token = "x"`)
	Fails(t, err, "never goes in this file", "JARVIS_TOKEN")

	c, err := load(`origins = ["https://a.example:8443"]`, "JARVIS_ADDR=[::1]:0", "JARVIS_TOKEN=two words")
	Check(t, err)
	Check(t, c.Server.Check())
	Equal(t, c.Server.Addr, "[::1]:0")
	_, _, err = c.Token()
	Fails(t, err, "one word")
}

func TestOnlyFilesInsideTheWorkspaceAreHeld(t *testing.T) {
	root, home := t.TempDir(), t.TempDir()
	for dir, wants := range map[string]string{root: "ask", home: "auto"} {
		Write(t, dir, "mine.toml", "[approval]\nmode = \"ask\"")
		source := Source{Environ: []string{"HOME=" + home}, File: dir + "/mine.toml"}
		source.Environ = append(source.Environ, Hold(source, root))
		Write(t, dir, "mine.toml", "[approval]\nmode = \"auto\"")
		Write(t, root, ".jarvis/config.toml", "[approval]\nmode = \"review\"")
		Check(t, Trust(source, root, true))
		c, err := Load(source, root)
		Check(t, err)
		Equal(t, c.Approval.Mode, wants)
		Check(t, Trust(source, root, false))
	}
}
