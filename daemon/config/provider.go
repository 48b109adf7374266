package config

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"jarvis/agent/model"
	"jarvis/agent/model/anthropic"
	"jarvis/agent/model/catalog"
	"jarvis/agent/model/chat"
	"jarvis/agent/model/codex"
	"jarvis/agent/model/demo"
	"jarvis/agent/model/gemini"
	"jarvis/agent/model/ollama"
	"jarvis/agent/model/responses"
)

const (
	unknownWindow = 128_000
	ollamaWindow  = 32_768 // Ollama reserves memory for all of it
	unknownOutput = 16_000
	longestOutput = 64_000 // all that a reply may take is kept free of history
)

// A Model is one that the settings lead to.
type Model struct {
	model.Traits
	Provider     model.Provider
	ProviderName string
	Name         string
	Effort       string   // as it is sent; "" for the service's own choice
	KeySource    string   // the variable or file that its key comes from; "" if it has none
	Secrets      []string // keys that come from files, as NAME=value, for guard.Redactor
	Notice       string   // what its users should know
}

// Model returns a model of the chosen provider; "" is the chosen one. The names are filled in even if it fails.
func (c Config) Model(name string) (Model, error) {
	s, _ := c.service()
	m := Model{ProviderName: s.Name, Secrets: c.source.secrets()}
	if s.Name == demoName {
		m.Name, m.Provider, m.Traits = "not a model", demo.Provider{}, model.Traits{ContextTokens: unknownWindow, OutputTokens: unknownOutput}
		return m, nil
	}
	key, err := c.key(s)
	e := c.endpoint(s, name, key)
	m.Traits, m.Name, m.Effort, m.KeySource, m.Provider = e.Traits, e.Model, e.Effort, key.source, c.provider(s, e, key)
	if s.SignsIn {
		m.Notice = codex.Notice
	}
	return m, cmp.Or(err, checkEndpoint(s, e))
}

func (c Config) baseURL(s Service) string {
	return strings.TrimRight(cmp.Or(c.Provider.table(s.Name).BaseURL, s.BaseURL), "/")
}

func (c Config) endpoint(s Service, name string, key key) model.Endpoint {
	t := c.Provider.table(s.Name)
	name = cmp.Or(name, c.Provider.Model, t.Model)
	e := model.Endpoint{
		Provider: s.Name, Model: cmp.Or(name, s.DefaultModel), BaseURL: c.baseURL(s), Key: key.value,
		Silence: time.Duration(c.Provider.SilenceMS) * time.Millisecond, Proxy: c.source.env().Proxy(),
		KeyRemedy: key.remedy(s), URLVariable: s.URLVariable(),
	}
	var known catalog.Entry
	atHome := e.BaseURL == s.BaseURL
	if atHome || name != "" { // a local server answers to the default name, whatever model it runs
		known, _ = catalog.Find(s.account(), e.Model)
	}
	switch s.Name {
	case "codex":
		known.Window = min(cmp.Or(known.Window, codex.Window), codex.Window)
	case "ollama":
		known.Window = ollamaWindow
	}
	e.ContextTokens = cmp.Or(t.ContextTokens, known.Window, unknownWindow)
	e.OutputTokens = cmp.Or(t.OutputTokens, min(cmp.Or(known.Output, unknownOutput), longestOutput, e.ContextTokens/4))
	e.Capped, e.Blind = t.OutputTokens > 0 || known.Output > 0, known.Blind
	e.Effort = known.Nearest(cmp.Or(c.Provider.ReasoningEffort, t.ReasoningEffort))
	if e.Price = t.Price; e.Price == (model.Price{}) && atHome {
		e.Price = known.Price
	}
	return e
}

func (c Config) provider(s Service, e model.Endpoint, key key) model.Provider {
	switch p := c.Provider; {
	case s.Name == "openai" && e.BaseURL == s.BaseURL:
		return p.OpenAI.provider(e)
	case s.Name == "openai-responses":
		return p.OpenAIResponses.provider(e)
	case s.Name == "anthropic":
		return anthropic.Provider{Endpoint: e, Version: p.Anthropic.Version}
	case s.Name == "google":
		return gemini.Provider{Endpoint: e}
	case s.Name == "ollama":
		return ollama.Provider{Endpoint: e}
	case s.Name == "azure":
		e.BaseURL = strings.TrimSuffix(strings.TrimSuffix(e.BaseURL, "/v1"), "/openai")
		if p.Azure.API == "chat" && p.Azure.APIVersion != "" {
			return chat.Provider{Endpoint: e, APIVersion: p.Azure.APIVersion}
		}
		if e.BaseURL += "/openai/v1"; p.Azure.API == "responses" {
			return p.Azure.provider(e)
		}
	case s.Name == "codex":
		subscription := codex.Provider{Provider: p.Codex.provider(e), AccountID: p.Codex.AccountID, Login: c.CodexLogin()}
		if subscription.Path = p.Codex.ResponsesPath; subscription.Path == "" && strings.HasSuffix(e.BaseURL, "/backend-api") {
			subscription.Path = "/codex/responses"
		}
		if key.stored {
			subscription.Key, subscription.Login.File = "", key.source
		}
		return subscription
	}
	return chat.Provider{Endpoint: e}
}

func (t responsesTable) provider(e model.Endpoint) responses.Provider {
	if t.ServiceTier != "" && t.ServiceTier != "auto" && t.ServiceTier != "default" {
		e.Price = t.Price // the catalog has only the standard tier's
	}
	if t.ReasoningSummary == "none" {
		t.ReasoningSummary = ""
	}
	return responses.Provider{Endpoint: e, Summary: t.ReasoningSummary, Encrypted: t.IncludeEncryptedReasoning, ServiceTier: t.ServiceTier}
}

func isBaseURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

func checkEndpoint(s Service, e model.Endpoint) error {
	switch {
	case e.BaseURL == "":
		return fmt.Errorf("the provider is %s, but there is no base URL; set %s to your resource's address", s.Name, e.URLVariable)
	case !isBaseURL(e.BaseURL):
		return fmt.Errorf("the base URL %q is not an http or https address; set %s to one such as %s", withoutPassword(e.BaseURL), e.URLVariable, cmp.Or(s.BaseURL, "https://example.com"))
	case e.Key == "" && s.NeedsKey && (e.BaseURL == s.BaseURL || s.BaseURL == "" || s.SignsIn):
		return fmt.Errorf("the provider is %s, but there is no key; %s", s.Name, e.KeyRemedy)
	case e.Model == "":
		return fmt.Errorf("the provider %s has no default model; set JARVIS_MODEL, or provider.%[1]s.model", s.Name)
	case e.OutputTokens >= e.ContextTokens:
		return fmt.Errorf("a reply may take all %d tokens of the context; lower provider.%s.output_tokens", e.ContextTokens, s.Name)
	}
	return nil
}
