package config_test

import (
	"path/filepath"
	"testing"

	"jarvis/daemon/config"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestPrecedence(t *testing.T) {
	home, root := Dir(t, ""), Dir(t, "-- .jarvis/config.toml --\n[provider]\nmodel = 'workspace'\n")
	source := config.Source{Environ: []string{"HOME=" + home, "OPENAI_API_KEY=k"}}
	model := func(flag string) string {
		t.Helper()
		c, err := config.Load(source, root)
		Check(t, err)
		Check(t, c.Override(wire.Overrides{Model: flag}))
		settings, err := c.Turn()
		Check(t, err)
		return settings.ModelName
	}
	Contains(t, model(""), "gpt-")
	Write(t, home, ".config/jarvis/config.toml", "\xef\xbb\xbf[provider]\r\nmodel = 'user'\r\n")
	Equal(t, model(""), "user")
	Check(t, config.Trust(source, root, true))
	Equal(t, model(""), "workspace")
	source.Environ = append(source.Environ, "OPENAI_MODEL=openai's")
	Equal(t, model(""), "openai's")
	source.Environ = append(source.Environ, "JARVIS_MODEL=environment")
	Equal(t, model(""), "environment")
	Equal(t, model("flag"), "flag")
}

func TestMistakesNameTheirPlaceAndRemedy(t *testing.T) {
	for _, c := range []struct{ file, variable, want string }{
		{"[approval]\n\nmdoe = 'ask'\n", "", "config.toml:3: unknown setting approval.mdoe; did you mean approval.mode?"},
		{"[approvals]\nmode = 'ask'\n", "", "config.toml:1: unknown setting approvals; did you mean approval?"},
		{"max_iterations = 3\n", "", "did you mean agent.max_iterations?"},
		{"[provider.openai]\napi_key = 'x'\n", "", "keys never go in this file"},
		{"[agent]\nmax_iterations = 'many'\n", "", "config.toml:2: agent.max_iterations has the wrong type; it takes a whole number"},
		{"[agent]\nmax_iterations = 0\n", "", "config.toml: agent.max_iterations is 0"},
		{"[Agent]\nMax_Iterations = 0\n", "", "config.toml: agent.max_iterations is 0"},
		{"[tools]\nshell_timeout_ms = 9999999999999999\n", "", "of up to 12 digits"},
		{"[approval]\nmode =\u00a0'ask'\n", "", "config.toml:2: column 7 has a no-break or invisible space (U+00A0)"},
		{"[approval]\nmode\u00a0= 'ask'\n", "", "config.toml:2: column 5 has a no-break"},
		{"[approval]\n\u00a0mode = 'ask'\n", "", "config.toml:2: column 1 has a no-break"},
		{"[approval]\nmode = “ask”\n", "", "config.toml:2: column 8 has a curly quote"},
		{"[approval]\nmode = ask\n", "", "config.toml:2: "},
		{"[provider.kimi]\ncontext_tokens = 0\n", "", "provider.kimi.context_tokens is 0"},
		{"[provider.kimi]\nprice.input = -1\n", "", "takes a number from 0 up"},
		{"[provider.gogle]\nmodel = 'm'\n", "", "did you mean provider.google?"},
		{"[provider.codex]\nreasoning_effort = 'lots'\n", "", "use one of none, minimal"},
		{"", "JARVIS_APPROVAL_MODE=yolo", `JARVIS_APPROVAL_MODE: "yolo" is not an approval mode; use review`},
		{"", "JARVIS_PROVIDER=opneai", "use one of openai"},
		{"", "JARVIS_ENABLE_FS_EDIT=maybe", "takes true or false"},
		{"", "JARVIS_CONFIG=/nonexistent.toml", "check --config and JARVIS_CONFIG"},
	} {
		home := Dir(t, "-- .config/jarvis/config.toml --\n"+c.file)
		_, err := config.Load(config.Source{Environ: []string{"HOME=" + home, c.variable}}, "")
		Fails(t, err, c.want)
	}
}

func TestFindWorkspace(t *testing.T) {
	home := Dir(t, "-- .git/HEAD --\n-- repo/.git/HEAD --\n-- repo/sub/f --\n-- plain/f --\n")
	in := func(name string) string { return filepath.Join(home, name) }
	for _, c := range []struct {
		clues         config.Clues
		variable      string
		want, refusal string
	}{
		{config.Clues{Dir: in("repo/sub")}, "", in("repo"), ""},
		{config.Clues{Dir: in("plain")}, "", in("plain"), ""},
		{config.Clues{Dir: in("repo")}, "JARVIS_FS_ROOT=" + in("plain"), in("plain"), ""},
		{config.Clues{Dir: in("repo"), Flag: "sub"}, "JARVIS_FS_ROOT=" + in("plain"), in("repo/sub"), ""},
		{config.Clues{Dir: "/", Editor: in("plain")}, "", in("plain"), ""},
		{config.Clues{Dir: "/", Flag: home}, "", home, ""},
		{config.Clues{Dir: home}, "", "", "pass --workspace " + home},
		{config.Clues{Dir: in("repo"), Editor: home}, "", "", "too wide"},
		{config.Clues{Dir: "/"}, "", "", "pass --workspace /"},
		{config.Clues{Dir: home, Flag: "plain/f"}, "", "", "is not a folder"},
	} {
		root, err := config.FindWorkspace(config.Source{Environ: []string{"HOME=" + home, c.variable}}, c.clues)
		if Equal(t, root, c.want); c.refusal != "" {
			Fails(t, err, c.refusal)
		} else {
			Check(t, err)
		}
	}
}
