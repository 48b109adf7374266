package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/model"
)

// Providers is the [provider] table. A table's env tag starts the names of its variables.
//
// Once loaded, Model and ReasoningEffort hold only what a variable or a flag says, which
// applies to any provider. What a file says has moved to the tables that it was meant for.
type Providers struct {
	Name            string `toml:"name" env:"JARVIS_PROVIDER"`
	Model           string `toml:"model" env:"JARVIS_MODEL"`
	ReasoningEffort string `toml:"reasoning_effort" env:"JARVIS_REASONING_EFFORT"`
	Retries         uint8  `toml:"retries"`
	SilenceMS       int    `toml:"silence_ms"`

	OpenAI          responsesTable `toml:"openai" env:"OPENAI_"`
	OpenAIResponses responsesTable `toml:"openai-responses" env:"OPENAI_"`
	Anthropic       struct {
		table
		Version string `toml:"version" env:"VERSION"`
	} `toml:"anthropic" env:"ANTHROPIC_"`
	Google table `toml:"google" env:"GOOGLE_"`
	Codex  struct {
		responsesTable
		ResponsesPath   string `toml:"responses_path" env:"RESPONSES_PATH"`
		AccountID       string `toml:"account_id" env:"ACCOUNT_ID"`
		Originator      string `toml:"originator" env:"ORIGINATOR"`
		Issuer          string `toml:"issuer" env:"ISSUER"`
		RefreshTokenURL string `toml:"refresh_token_url" env:"REFRESH_TOKEN_URL_OVERRIDE"`
	} `toml:"codex" env:"CODEX_"`
	Ollama table `toml:"ollama" env:"OLLAMA_"`
	Azure  struct {
		responsesTable
		API        string `toml:"api" env:"API"`
		APIVersion string `toml:"api_version" env:"API_VERSION"`
	} `toml:"azure" env:"AZURE_"`
	DeepSeek    table `toml:"deepseek" env:"DEEPSEEK_"`
	Kimi        table `toml:"kimi" env:"KIMI_"`
	Qwen        table `toml:"qwen" env:"QWEN_"`
	SiliconFlow table `toml:"siliconflow" env:"SILICONFLOW_"`
	OpenRouter  table `toml:"openrouter" env:"OPENROUTER_"`
}

// A table has the settings that every provider takes. What is zero is the provider's or the model's own.
type table struct {
	BaseURL         string      `toml:"base_url" env:"BASE_URL"`
	Model           string      `toml:"model"`
	ReasoningEffort string      `toml:"reasoning_effort"`
	ContextTokens   int         `toml:"context_tokens"`
	OutputTokens    int         `toml:"output_tokens"`
	Price           model.Price `toml:"price"`
}

type responsesTable struct {
	table
	ReasoningSummary          string `toml:"reasoning_summary" env:"REASONING_SUMMARY"`
	IncludeEncryptedReasoning bool   `toml:"include_encrypted_reasoning" env:"INCLUDE_ENCRYPTED_REASONING"`
	ServiceTier               string `toml:"service_tier" env:"SERVICE_TIER"`
}

// customary has the names that services' own tools give to variables. Ours come first.
var customary = map[string]string{
	"GOOGLE_API_KEY": "GEMINI_API_KEY", "GOOGLE_BASE_URL": "GOOGLE_GEMINI_BASE_URL",
	"AZURE_API_KEY": "AZURE_OPENAI_API_KEY", "AZURE_BASE_URL": "AZURE_OPENAI_ENDPOINT", "AZURE_API_VERSION": "AZURE_OPENAI_API_VERSION",
	"KIMI_API_KEY": "MOONSHOT_API_KEY", "KIMI_BASE_URL": "MOONSHOT_BASE_URL",
	"QWEN_API_KEY": "DASHSCOPE_API_KEY", "QWEN_BASE_URL": "DASHSCOPE_BASE_URL",
}

func defaultProviders() Providers {
	p := Providers{Retries: 6, SilenceMS: 300_000}
	p.OpenAI.IncludeEncryptedReasoning, p.OpenAIResponses.IncludeEncryptedReasoning, p.Codex.IncludeEncryptedReasoning = true, true, true
	p.Azure.API, p.Azure.IncludeEncryptedReasoning = "chat", true
	p.Anthropic.Version = "2023-06-01"
	p.Codex.ReasoningSummary, p.Codex.Originator, p.Codex.Issuer = "auto", "jarvis", "https://auth.openai.com"
	return p
}

func (p Providers) table(name string) table {
	p.OpenAIResponses.BaseURL = cmp.Or(p.OpenAIResponses.BaseURL, p.OpenAI.BaseURL) // they share a key
	return map[string]table{
		"openai": p.OpenAI.table, "openai-responses": p.OpenAIResponses.table, "anthropic": p.Anthropic.table, "google": p.Google,
		"codex": p.Codex.table, "ollama": p.Ollama, "azure": p.Azure.table, "deepseek": p.DeepSeek, "kimi": p.Kimi, "qwen": p.Qwen,
		"siliconflow": p.SiliconFlow, "openrouter": p.OpenRouter,
	}[name]
}

func (p Providers) check() error {
	efforts := []string{p.ReasoningEffort}
	for _, s := range services {
		efforts = append(efforts, p.table(s.Name).ReasoningEffort)
	}
	for _, effort := range efforts {
		if effort != "" && !slices.Contains(model.Efforts, effort) {
			return fmt.Errorf("%q is not a reasoning effort; use one of %s", effort, strings.Join(model.Efforts, ", "))
		}
	}
	if api := p.Azure.API; api != "chat" && api != "responses" {
		return fmt.Errorf("%q is not one of Azure's APIs; use chat or responses", api)
	}
	if p.Name == "" {
		return nil
	}
	_, err := FindService(p.Name)
	return err
}

// handDown moves the model and the effort that a file has just given to the tables that they are meant for.
// The model is meant for the provider that is chosen so far, and must not go to one that is chosen later.
func (c *Config) handDown(file string) {
	chosen, _ := c.service()
	for _, s := range c.settings() {
		provider, leaf := splitProviderKey(s.key)
		value := map[string]string{"model": c.Provider.Model, "reasoning_effort": c.Provider.ReasoningEffort}[leaf]
		own, _ := FindService(provider)
		meant := leaf != "model" || chosen.Name == demoName || own.KeyVariable == chosen.KeyVariable
		if provider != "" && value != "" && meant && c.source.origins[s.key] != file {
			s.value.SetString(value)
			c.source.origins[s.key] = file
		}
	}
	c.Provider.Model, c.Provider.ReasoningEffort = "", ""
	delete(c.source.origins, "provider.model")
	delete(c.source.origins, "provider.reasoning_effort")
}

// splitProviderKey takes provider.NAME.REST apart. Any other key gives nothing.
func splitProviderKey(key string) (name, rest string) {
	if parts := strings.SplitN(key, ".", 3); len(parts) == 3 && parts[0] == "provider" {
		return parts[1], parts[2]
	}
	return "", ""
}
