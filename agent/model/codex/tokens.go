package codex

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"jarvis/agent/model"
	"jarvis/index/text"
)

// Tokens are a login's secrets.
type Tokens struct {
	ID        string `json:"id_token,omitempty"`
	Access    string `json:"access_token,omitempty"`
	Refresh   string `json:"refresh_token,omitempty"`
	AccountID string `json:"account_id,omitempty"`

	refreshed time.Time
	origins   []string // that they were signed in for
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
		Origins     []string
	}
	if json.Unmarshal(text.Decode(raw), &stored) != nil { // its error may quote a token
		return Tokens{}, fmt.Errorf("%s is not a login", file)
	}
	stored.Tokens.refreshed, _ = time.Parse(time.RFC3339, stored.LastRefresh) // unknown is fine
	stored.Tokens.origins = stored.Origins
	return stored.Tokens, nil
}

// writeOver returns a file's content with these tokens in it, and all else as it was.
func (t Tokens) writeOver(content []byte) []byte {
	file, tokens := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	encode := func(value any) []byte { encoded, _ := json.MarshalIndent(value, "", "  "); return encoded }
	_ = json.Unmarshal(text.Decode(content), &file) // a new login has no content
	if file == nil {                                // the file says null
		file = map[string]json.RawMessage{}
	}
	if t.origins != nil {
		file["origins"] = encode(t.origins)
	}
	_ = json.Unmarshal(file["tokens"], &tokens)
	_ = json.Unmarshal(encode(t), &tokens) // replaces only those that the issuer sent
	file["tokens"], file["last_refresh"] = encode(tokens), encode(time.Now().UTC())
	return append(encode(file), '\n')
}

// mayGoTo lets tokens reach only OpenAI, this machine, and where they were signed in for. The Codex CLI's file names no such place.
func (t Tokens) mayGoTo(address string) error {
	origin, host := originOf(address)
	if host == "localhost" || net.ParseIP(host).IsLoopback() || slices.Contains(t.origins, origin) || origin == "https://chatgpt.com" || origin == "https://auth.openai.com" {
		return nil
	}
	return &model.Fault{Cause: "the ChatGPT login was not made for " + origin + ", so it is not sent there", Remedy: "if you trust that address, " + signInAgain + " with these settings"}
}

func originOf(address string) (origin, host string) {
	parsed, err := url.Parse(strings.ToLower(address))
	if err != nil {
		return "an address that does not parse", ""
	}
	return parsed.Scheme + "://" + parsed.Host, parsed.Hostname()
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
