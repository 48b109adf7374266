package config

import (
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/model/catalog"
)

// A Service is a provider that a user can choose.
type Service struct {
	Name         string
	Description  string
	DefaultModel string // "" if the user must name one
	BaseURL      string // its own; "" if the user must give one
	KeyVariable  string
	NeedsKey     bool // at its own address
	SignsIn      bool // its login is by browser, not by key
	local        bool // a base URL alone chooses it, since a local server needs no key
}

const demoName = "demo"

// services are in the order in which one becomes the default.
var services = []Service{
	{
		Name: "openai", Description: "OpenAI, or any Chat Completions server at another base URL", DefaultModel: "gpt-5.6-sol",
		BaseURL: "https://api.openai.com/v1", KeyVariable: "OPENAI_API_KEY", NeedsKey: true, local: true,
	},
	hosted("openai-responses", "Any server of OpenAI's Responses API", "gpt-5.6-sol", "https://api.openai.com/v1", "OPENAI_API_KEY"),
	hosted("anthropic", "Anthropic's Claude", "claude-sonnet-4-6", "https://api.anthropic.com", "ANTHROPIC_API_KEY"),
	hosted("google", "Google's Gemini", "gemini-3.1-pro-preview-customtools", "https://generativelanguage.googleapis.com", "GOOGLE_API_KEY"),
	hosted("azure", "Azure OpenAI, where the model is a deployment's name", "", "", "AZURE_API_KEY"),
	hosted("deepseek", "DeepSeek", "deepseek-v4-pro", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
	hosted("kimi", "Moonshot's Kimi", "kimi-k3", "https://api.moonshot.ai/v1", "KIMI_API_KEY"),
	hosted("qwen", "Alibaba's Qwen, on DashScope", "qwen3.6-plus", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "QWEN_API_KEY"),
	hosted("siliconflow", "SiliconFlow", "", "https://api.siliconflow.cn/v1", "SILICONFLOW_API_KEY"),
	hosted("openrouter", "OpenRouter, for many makers' models", "anthropic/claude-sonnet-4.6", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
	{Name: "ollama", Description: "Local models in Ollama", BaseURL: "http://localhost:11434", KeyVariable: "OLLAMA_API_KEY", local: true},
	{
		Name: "codex", Description: "A ChatGPT subscription; not a public API", DefaultModel: "gpt-5.6-sol",
		BaseURL: "https://chatgpt.com/backend-api/codex", KeyVariable: "CODEX_ACCESS_TOKEN", NeedsKey: true, SignsIn: true,
	},
}

func hosted(name, description, model, baseURL, keyVariable string) Service {
	return Service{Name: name, Description: description, DefaultModel: model, BaseURL: baseURL, KeyVariable: keyVariable, NeedsKey: true}
}

// Services returns every provider but demo.
func Services() []Service { return slices.Clone(services) }

// FindService returns the provider of a name, which may be demo.
func FindService(name string) (Service, error) {
	var names []string
	for _, s := range append(Services(), Service{Name: demoName}) {
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Service{}, fmt.Errorf("%q is not a provider; use one of %s", name, strings.Join(names, ", "))
}

// Models returns those of the provider that the catalog has.
func (s Service) Models() []string { return catalog.Names(s.account()) }

// URLVariable returns the variable that sets the provider's base URL.
func (s Service) URLVariable() string {
	prefix, _, _ := strings.Cut(s.KeyVariable, "_")
	return prefix + "_BASE_URL"
}

// service returns the chosen provider, and what chose it, if anything did.
func (c Config) service() (chosen Service, by string) {
	if c.Provider.Name != "" {
		chosen, _ = FindService(c.Provider.Name) // check has seen it
		return chosen, c.source.origins["provider.name"]
	}
	for _, s := range services {
		// A key's file that cannot be read chooses its provider too, which then says so.
		if key, _ := c.source.key(s); key.source != "" {
			return s, key.source
		}
		if address, variable := c.source.variable(s.URLVariable()); s.local && address != "" {
			return s, variable
		} else if s.local && c.Provider.table(s.Name).BaseURL != "" {
			return s, c.source.origins["provider."+s.Name+".base_url"]
		}
	}
	return Service{Name: demoName}, ""
}
