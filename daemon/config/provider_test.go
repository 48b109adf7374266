package config_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"jarvis/agent/model"
	"jarvis/agent/model/anthropic"
	"jarvis/agent/model/responses"
	"jarvis/daemon/config"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

const userFile = "-- .config/jarvis/config.toml --\n"

// load reads a home folder's settings. The variables have spaces between them.
func load(t *testing.T, archive, variables string) (c config.Config, home string) {
	t.Helper()
	home = Dir(t, archive)
	c, err := config.Load(config.Source{Environ: append(strings.Fields(strings.ReplaceAll(variables, "~", home)), "HOME="+home)}, "")
	Check(t, err)
	return c, home
}

func TestChoosingAProviderAndItsModel(t *testing.T) {
	const (
		both     = "OPENAI_API_KEY=k ANTHROPIC_API_KEY=k "
		mine     = userFile + "[provider]\nmodel = 'mine'\n"
		cliLogin = "/auth.json --\n" + `{"tokens": {"access_token": "a"}}`
	)
	for _, c := range []struct {
		files, variables string
		flags            wire.Overrides
		want             string
	}{
		{"", "", wire.Overrides{}, "demo not a model demo.Provider"},
		{"", both, wire.Overrides{}, "openai gpt-5.6-sol responses.Provider OPENAI_API_KEY"},
		{"", "OPENAI_BASE_URL=http://localhost/v1 ANTHROPIC_API_KEY=k", wire.Overrides{}, "openai gpt-5.6-sol chat.Provider"},
		{"", "GEMINI_API_KEY=k OPENAI_MODEL=x", wire.Overrides{}, "google gemini-3.1-pro-preview-customtools gemini.Provider GEMINI_API_KEY"},
		{"", "MOONSHOT_API_KEY=k", wire.Overrides{}, "kimi kimi-k3 chat.Provider MOONSHOT_API_KEY"},
		{mine + "ollama.base_url = 'http://box'", "", wire.Overrides{}, "ollama mine ollama.Provider"},
		{"-- .config/jarvis/auth/qwen.json --\n" + `{"api_key": "k"}`, "", wire.Overrides{}, "qwen qwen3.6-plus chat.Provider ~/.config/jarvis/auth/qwen.json"},
		{"-- .codex" + cliLogin, "", wire.Overrides{}, "codex gpt-5.6-sol codex.Provider ~/.codex/auth.json"},
		{"-- x" + cliLogin, "CODEX_HOME=~/x", wire.Overrides{}, "codex gpt-5.6-sol codex.Provider ~/x/auth.json"},
		{"-- .codex/auth.json --\n" + `{"OPENAI_API_KEY": "k"}`, "", wire.Overrides{}, "demo"},

		{mine, both + "JARVIS_PROVIDER=anthropic", wire.Overrides{}, "anthropic claude-sonnet-4-6"},
		{mine, both, wire.Overrides{Provider: "anthropic"}, "anthropic claude-sonnet-4-6"},
		{mine, both, wire.Overrides{Provider: "anthropic", Model: "mine"}, "anthropic mine"},
		{mine, both, wire.Overrides{Provider: "openai-responses"}, "openai-responses mine"},
		{mine, "", wire.Overrides{Provider: "ollama"}, "ollama mine"},
		{mine + "anthropic.model = 'its'", both, wire.Overrides{Provider: "anthropic"}, "anthropic its"},
		{mine + "name = 'anthropic'", both, wire.Overrides{}, "anthropic mine"},
		{mine + "name = 'anthropic'", both, wire.Overrides{Provider: "openai"}, "openai gpt-5.6-sol"},
	} {
		settings, home := load(t, c.files, c.variables)
		Check(t, settings.Override(c.flags))
		m, err := settings.Model("")
		Check(t, err)
		Contains(t, fmt.Sprintf("%s %s %T %s", m.ProviderName, m.Name, m.Provider, strings.Replace(m.KeySource, home, "~", 1)), c.want)
		Equal(t, m.Notice != "", m.ProviderName == "codex")
	}
}

func TestAProviderThatCannotWorkSaysWhy(t *testing.T) {
	for _, c := range []struct{ files, variables, want string }{
		{"", "JARVIS_PROVIDER=anthropic", "no key; set ANTHROPIC_API_KEY, or run `jarvis login --provider anthropic`"},
		{"", "JARVIS_PROVIDER=codex", "no key; run `jarvis login --provider codex`"},
		{"", "JARVIS_PROVIDER=ollama", "set JARVIS_MODEL, or provider.ollama.model"},
		{"", "AZURE_OPENAI_API_KEY=k", "set AZURE_BASE_URL"},
		{"", "OPENAI_BASE_URL=me:hunter2@host", `"me:xxxxx@host" is not an http`},
		{"", "OPENAI_API_KEY=“k”", "OPENAI_API_KEY holds"},
		{"-- .config/jarvis/auth/kimi.json --\nhunter2", "", "kimi.json is not JSON of the form {\"api_key\": \"KEY\"}; run `jarvis login --provider kimi`"},
		{userFile + "provider.openai.output_tokens = 9999999", "OPENAI_API_KEY=k", "lower provider.openai.output_tokens"},
	} {
		settings, _ := load(t, c.files, c.variables)
		_, err := settings.Model("")
		Fails(t, err, c.want)
	}
}

func TestTraitsAndPrices(t *testing.T) {
	for _, c := range []struct {
		table, name string
		traits      model.Traits
		inputPrice  float64
	}{
		{"", "claude-sonnet-5", model.Traits{ContextTokens: 1_000_000, OutputTokens: 64_000}, 2},
		{"", "claude-sonnet-5-5", model.Traits{ContextTokens: 128_000, OutputTokens: 16_000}, 0},
		{"", "deepseek-v4-pro", model.Traits{ContextTokens: 1_000_000, OutputTokens: 64_000, Blind: true}, 0},
		{"base_url = 'http://proxy'", "claude-haiku-4-5", model.Traits{ContextTokens: 200_000, OutputTokens: 50_000}, 0},
		{"base_url = 'http://proxy'", "", model.Traits{ContextTokens: 128_000, OutputTokens: 16_000}, 0},
		{"context_tokens = 8000\nprice.input = 7", "", model.Traits{ContextTokens: 8000, OutputTokens: 2000}, 7},
	} {
		settings, _ := load(t, userFile+"[provider.anthropic]\n"+c.table, "ANTHROPIC_API_KEY=k")
		m, err := settings.Model(c.name)
		Check(t, err)
		Equal(t, m.Traits, c.traits)
		Equal(t, m.Provider.(anthropic.Provider).Price.Input, c.inputPrice)
	}
}

func TestStoredKeysAreSecretsWhoeverIsChosen(t *testing.T) {
	settings, _ := load(t, "-- .codex/auth.json --\n"+`{"tokens": {"access_token": "a", "refresh_token": "r"}}`, "JARVIS_PROVIDER=demo")
	Check(t, settings.SaveKey(config.Services()[1], "k"))
	m, err := settings.Model("")
	Check(t, err)
	Equal(t, m.Secrets, []string{"OPENAI_API_KEY=k", "CODEX_ACCESS_TOKEN=r", "CODEX_ACCESS_TOKEN=a"})
}

func TestAStoredKeyGoesOnlyToItsHost(t *testing.T) {
	const mine = userFile + "provider.openai.base_url = 'http://mine:1/v1'\n"
	settings, home := load(t, mine, "")
	Check(t, settings.SaveKey(config.Services()[0], "k"))
	stored := "-- .config/jarvis/auth/openai.json --\n" + Read(t, home, ".config/jarvis/auth/openai.json")
	for _, c := range []struct{ files, variables, address, key string }{
		{stored + mine, "", "http://mine:1/v1", "k"},
		{stored, "OPENAI_BASE_URL=http://MINE:1/other", "http://MINE:1/other", "k"},
		{stored + mine, "OPENAI_BASE_URL=http://mine:2", "http://mine:2", ""},
		{stored + mine + "provider.openai-responses.base_url = 'http://other'", "", "http://other", ""},
		{"-- .config/jarvis/auth/openai.json --\n" + `{"api_key": "k"}`, "OPENAI_BASE_URL=http://any", "http://any", "k"},
		{"-- .config/jarvis/auth/openai.json --\n\ufeff\r\n{\r\n\r\n\"api_key\": \"k\"\r\n}\r\n", "OPENAI_BASE_URL=http://any", "http://any", "k"},
	} {
		settings, _ := load(t, c.files, c.variables+" JARVIS_PROVIDER=openai-responses")
		m, err := settings.Model("")
		Check(t, err)
		got := m.Provider.(responses.Provider)
		Equal(t, []string{got.BaseURL, got.Key}, []string{c.address, c.key})
		Equal(t, strings.Contains(got.KeyRemedy, "only to mine:1"), c.key == "")
		Equal(t, m.Secrets, []string{"OPENAI_API_KEY=k"})
	}
	settings, _ = load(t, stored, "")
	_, err := settings.Model("")
	Fails(t, err, "no key", "only to mine:1", "jarvis login")
	azure, err := config.FindService("azure")
	Check(t, err)
	Fails(t, settings.SaveKey(azure, "k"), "set AZURE_BASE_URL")
}

func TestSettingsSayWhereTheyCameFrom(t *testing.T) {
	settings, home := load(t, userFile+"[provider]\nmodel = 'mine'\nreasoning_effort = 'low'\nqwen.reasoning_effort = 'high'\n[approval]\nmode = 'review'\nallow = ['go test']",
		"DASHSCOPE_API_KEY=k JARVIS_DB_URL=mysql://me:hunter2@tcp(db)/x?password=hunter2 JARVIS_DISABLE_GIT_READ=1")
	var shown strings.Builder
	for _, s := range settings.Settings() {
		fmt.Fprintln(&shown, s.Key, s.Value, strings.Replace(s.Source, filepath.Join(home, ".config/jarvis/config.toml"), "FILE", 1))
	}
	Contains(t, shown.String(), "provider.name qwen DASHSCOPE_API_KEY", "provider.model mine FILE", "provider.reasoning_effort high FILE",
		"provider.qwen.context_tokens 128000 default", "approval.mode review FILE", `approval.allow ["go test"] FILE`, "verify.auto true default",
		"tools.enable_git_read false JARVIS_DISABLE_GIT_READ", "persistence.url mysql://me:xxxxx@tcp(db)/x?password=xxxxx JARVIS_DB_URL")
	Lacks(t, shown.String(), "hunter2", "provider.openai", "provider.qwen.model")
}
