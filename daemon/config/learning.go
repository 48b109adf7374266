package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"jarvis/agent/learn"
	"jarvis/agent/model"
	"jarvis/agent/model/embedding"
)

// Learning is the [learning] table.
type Learning struct {
	Enabled        bool   `toml:"enabled" env:"JARVIS_LEARNING"`
	SkillThreshold int    `toml:"skill_threshold"`
	RecallTokens   int    `toml:"recall_tokens"`
	EmbeddingModel string `toml:"embedding_model"`
	EmbeddingURL   string `toml:"embedding_url"`
}

// A provider's key goes only to that provider, so embedding_url has its own.
const embeddingKey = "JARVIS_EMBEDDING_API_KEY"

func (l Learning) check() error {
	if l.EmbeddingURL != "" && !isBaseURL(l.EmbeddingURL) {
		return fmt.Errorf("learning.embedding_url is %q, but takes an address such as http://localhost:11434/v1", withoutPassword(l.EmbeddingURL))
	}
	return nil
}

func (c Config) learning() learn.Settings {
	s := learn.Settings{Enabled: c.Learning.Enabled, SkillThreshold: c.Learning.SkillThreshold, RecallTokens: c.Learning.RecallTokens}
	if m, err := c.Model(c.Memory.Model); err == nil && m.ProviderName != demoName {
		s.Model = m.Provider
	}
	s.Embedder, _ = c.Embedder() // status reports it, and words still work
	return s
}

// Embedder returns nil if no embedding model is set.
func (c Config) Embedder() (model.Embedder, error) {
	if c.Learning.EmbeddingModel == "" || !c.Learning.Enabled {
		return nil, nil
	}
	s, _ := c.service()
	key, err := c.key(s)
	e := embedding.Embedder{Endpoint: c.endpoint(s, c.Learning.EmbeddingModel, key), Ollama: s.Name == "ollama"}
	e.Price = model.Price{}
	if own, _ := url.Parse(c.Learning.EmbeddingURL); own.Host != "" { // check has seen it
		own.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(own.Path, "/"), "/embeddings"), "/v1")
		e.Provider, e.BaseURL, e.Ollama = "the embedding server", own.String(), false
		e.Key, _ = c.source.variable(embeddingKey)
		return e, nil
	}
	if slices.Contains([]string{"anthropic", "google", "codex", "azure", demoName}, s.Name) {
		err = errors.New("Jarvis asks " + s.Name + " for no embeddings")
	}
	if err != nil {
		return nil, fmt.Errorf("[learning].embedding_model is not in effect: %w; set [learning].embedding_url to an OpenAI-compatible server, such as http://localhost:11434/v1 for Ollama", err)
	}
	return e, nil
}
