package model

import (
	"cmp"
	"net/url"
	"time"

	"jarvis/agent/event"
)

// An Endpoint is one model at one service, as a client's settings give it. Every API's provider embeds one.
type Endpoint struct {
	Traits
	Provider string // its name in the settings
	Model    string
	BaseURL  string // with no slash at the end
	Key      string
	Effort   string // one of Efforts, or "" for the service's own choice
	Capped   bool   // OutputTokens is no guess, so it is sent even where the API does not need it
	Price    Price

	Silence time.Duration                    // how long the service may send nothing; 0 is for ever
	Proxy   func(*url.URL) (*url.URL, error) // nil for none

	// For remedies.
	KeyRemedy   string // what to do when the key is missing or refused
	URLVariable string // the variable that sets BaseURL
}

// Efforts are the levels of reasoning, in rising order.
var Efforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// Source names the endpoint in a Layout.
func (e Endpoint) Source() string { return e.Provider + "/" + e.Model }

// A Price is in US dollars for a million tokens. A cache's tokens cost as Input unless they have their own.
type Price struct {
	Input      float64 `toml:"input"`
	Output     float64 `toml:"output"`
	CacheRead  float64 `toml:"cache_read"`
	CacheWrite float64 `toml:"cache_write"`
}

// Of returns what some tokens cost.
func (p Price) Of(u event.Usage) float64 {
	fresh := u.InputTokens - u.CachedTokens - u.CacheWriteTokens
	return (float64(fresh)*p.Input + float64(u.OutputTokens)*p.Output +
		float64(u.CachedTokens)*cmp.Or(p.CacheRead, p.Input) + float64(u.CacheWriteTokens)*cmp.Or(p.CacheWrite, p.Input)) / 1e6
}
