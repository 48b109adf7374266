package codex

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"jarvis/index/text"
)

// Tokens are a login's secrets.
type Tokens struct {
	ID        string `json:"id_token,omitempty"`
	Access    string `json:"access_token,omitempty"`
	Refresh   string `json:"refresh_token,omitempty"`
	AccountID string `json:"account_id,omitempty"`

	refreshed time.Time
}

// ReadTokens reads a file in the Codex CLI's format. Without a ChatGPT login in it, Access is empty.
func ReadTokens(file string) (Tokens, error) {
	raw, err := os.ReadFile(file)
	if err != nil {
		return Tokens{}, err
	}
	var stored struct {
		Tokens      Tokens
		LastRefresh string `json:"last_refresh"`
	}
	if json.Unmarshal(text.Decode(raw), &stored) != nil { // its error may quote a token
		return Tokens{}, fmt.Errorf("%s is not a login", file)
	}
	stored.Tokens.refreshed, _ = time.Parse(time.RFC3339, stored.LastRefresh) // unknown is fine
	return stored.Tokens, nil
}

// writeOver returns a file's content with these tokens in it, and all else as it was.
func (t Tokens) writeOver(content []byte) []byte {
	file, tokens := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	encode := func(value any) []byte { encoded, _ := json.MarshalIndent(value, "", "  "); return encoded }
	_ = json.Unmarshal(text.Decode(content), &file) // a new login has no content
	_ = json.Unmarshal(file["tokens"], &tokens)
	_ = json.Unmarshal(encode(t), &tokens) // replaces only those that the issuer sent
	file["tokens"], file["last_refresh"] = encode(tokens), encode(time.Now().UTC())
	return append(encode(file), '\n')
}

func (t Tokens) account() string {
	return cmp.Or(t.AccountID, claimsOf(t.ID).Auth.Account, claimsOf(t.Access).Auth.Account)
}

func (t Tokens) expired() bool {
	const margin, lifetime = time.Minute, 8 * 24 * time.Hour
	if expiry := claimsOf(t.Access).Expiry; expiry > 0 {
		return time.Until(time.Unix(expiry, 0)) < margin
	}
	return !t.refreshed.IsZero() && time.Since(t.refreshed) > lifetime
}

type claims struct {
	Expiry int64 `json:"exp"`
	Auth   struct {
		Account string `json:"chatgpt_account_id"`
	} `json:"https://api.openai.com/auth"`
}

// claimsOf reads what it can of a JWT. Checking the signature is the service's job.
func claimsOf(token string) (c claims) {
	if parts := strings.Split(token, "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
		_ = json.Unmarshal(payload, &c)
	}
	return c
}
