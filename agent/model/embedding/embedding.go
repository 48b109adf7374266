// Package embedding asks an OpenAI-compatible server, or Ollama, for vectors.
package embedding

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

// An Embedder implements model.Embedder.
type Embedder struct {
	model.Endpoint
	Ollama bool // it speaks Ollama's own API
}

// An answer has the fields of both APIs.
type answer struct {
	Data []struct {
		Index     int
		Embedding []float32
	}
	Usage struct {
		Tokens int `json:"prompt_tokens"`
	}

	Embeddings [][]float32
	Tokens     int `json:"prompt_eval_count"`
}

// Name implements model.Embedder.
func (e Embedder) Name() string { return e.Model }

// Embed implements model.Embedder.
func (e Embedder) Embed(ctx context.Context, texts []string) ([][]float32, event.Usage, error) {
	address := e.BaseURL + "/embeddings"
	if e.Ollama {
		address = strings.TrimSuffix(strings.TrimSuffix(e.BaseURL, "/v1"), "/api") + "/api/embed"
	}
	var got answer
	reply, err := attempt.Run(ctx, e.Endpoint, model.Request{}, func(model.Piece) {}, func(ctx context.Context, a *attempt.Attempt, _ model.Request) error {
		if e.Key != "" {
			a.Header.Set("Authorization", "Bearer "+e.Key)
		}
		body, err := a.Post(ctx, address, map[string]any{"model": e.Model, "input": texts})
		if err == nil {
			_ = json.NewDecoder(body).Decode(&got) // the vectors are counted below
			a.Usage.InputTokens = got.Usage.Tokens + got.Tokens
			a.End(attempt.Complete, "")
		}
		return err
	})
	if fault, ok := errors.AsType[*model.Fault](err); ok { // its remedy is for a chat model
		return nil, reply.Usage, errors.New(fault.Cause)
	} else if err != nil {
		return nil, reply.Usage, err
	}
	vectors := make([][]float32, len(texts))
	copy(vectors, got.Embeddings)
	for _, item := range got.Data {
		if item.Index >= 0 && item.Index < len(vectors) {
			vectors[item.Index] = item.Embedding
		}
	}
	if slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 }) {
		return nil, reply.Usage, errors.New("the server did not answer with a vector for each text; check [learning].embedding_url")
	}
	return vectors, reply.Usage, nil
}
