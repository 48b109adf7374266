package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"jarvis/agent/model"
	"jarvis/agent/model/chat"
	"jarvis/agent/model/demo"
)

// Providers is the [provider] table.
type Providers struct {
	Name            string `toml:"name" env:"JARVIS_PROVIDER"`
	Model           string `toml:"model" env:"JARVIS_MODEL"`
	ReasoningEffort string `toml:"reasoning_effort" env:"JARVIS_REASONING_EFFORT"`
	Retries         uint8  `toml:"retries"`
	SilenceMS       int    `toml:"silence_ms"`
	OpenAI          struct {
		BaseURL string `toml:"base_url" env:"OPENAI_BASE_URL"`
	} `toml:"openai"`
}

func defaultProviders() Providers { return Providers{Retries: 6, SilenceMS: 300_000} }

var providers = []string{"openai", "demo"}

func (p Providers) check() error {
	if p.Name != "" && !slices.Contains(providers, p.Name) {
		return fmt.Errorf("%q is not a provider; use one of %s", p.Name, strings.Join(providers, ", "))
	}
	return nil
}

// A Model is one that the settings lead to.
type Model struct {
	model.Traits
	Provider     model.Provider
	ProviderName string
	Name         string
	KeySource    string   // the variable or file that its key comes from; "" if it has none
	Secrets      []string // keys that come from files, as NAME=value, for guard.Redactor
	Notice       string   // what its users should know
}

// Model returns a model of the chosen provider; "" is the chosen one. The names are filled in even if it fails.
func (c Config) Model(name string) (m Model, err error) {
	env := c.source.env()
	key, address := strings.TrimSpace(env.Get("OPENAI_API_KEY")), c.Provider.OpenAI.BaseURL
	m.Traits = model.Traits{ContextTokens: 128_000, OutputTokens: 16_000}
	// A local server needs no key, so naming one chooses the provider too.
	if c.Provider.Name == "demo" || c.Provider.Name == "" && key == "" && address == "" {
		m.ProviderName, m.Name, m.Provider = "demo", "not a model", demo.Provider{}
		return m, nil
	}
	m.ProviderName, m.Name = "openai", cmp.Or(name, c.Provider.Model, "gpt-5.6-sol")
	address = strings.TrimRight(cmp.Or(address, "https://api.openai.com/v1"), "/")
	if parsed, bad := url.Parse(address); bad != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		err = fmt.Errorf("the base URL %q is not an http or https address; set OPENAI_BASE_URL to one such as http://localhost:8080/v1", address)
	} else if key == "" && address == "https://api.openai.com/v1" {
		err = errors.New("the provider is openai, but there is no key; set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server")
	}
	m.Provider = chat.Provider{Endpoint: model.Endpoint{
		Provider: "openai", BaseURL: address, Key: key, Model: m.Name, Effort: c.Provider.ReasoningEffort,
		Silence: time.Duration(c.Provider.SilenceMS) * time.Millisecond, KeyRemedy: "check OPENAI_API_KEY", URLVariable: "OPENAI_BASE_URL",
	}}
	return m, err
}
