package modeltest

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
)

// Embed gives the server an embedding model. Until it is called, there is none.
func (s *Server) Embed(embed func(text string) []float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.embed = embed
}

func (s *Server) serveEmbeddings(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	embed := s.embed
	s.mu.Unlock()
	var request struct {
		Model string
		Input []string
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || embed == nil || keyOf(r) != Key {
		http.Error(w, encode(Args{"error": Args{"message": "there is no model " + request.Model + " for this key"}}), http.StatusNotFound)
		return
	}
	var vectors [][]float32
	var data []Args
	for i, text := range request.Input {
		vectors, data = append(vectors, embed(text)), append(data, Args{"index": i, "embedding": embed(text)})
	}
	slices.Reverse(data) // only the index says which is whose
	answer := Args{"data": data, "usage": Args{"prompt_tokens": len(data)}}
	if strings.HasPrefix(r.URL.Path, "/ollama/") {
		answer = Args{"embeddings": vectors, "prompt_eval_count": len(vectors)}
	}
	_, _ = io.WriteString(w, encode(answer))
}
