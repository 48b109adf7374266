package catalog

import "jarvis/agent/model"

const (
	toHigh  = "low medium high"
	toXHigh = toHigh + " xhigh"
	toMax   = toXHigh + " max"
	fixed   = "fixed" // it refuses to be told an effort
	sees    = false
	blind   = true
)

// Sizes and prices are those of charmbracelet/catwalk on 2026-08-21. Prices are for
// input, output, reading a cache and writing one, at the provider's own address.
var entries = []Entry{
	{"openai", "gpt-5.6-sol", 1_050_000, 128_000, sees, "none " + toMax, usd(5, 30, 0.5, 6.25)},
	{"openai", "gpt-5.6-terra", 1_050_000, 128_000, sees, "none " + toMax, usd(2.5, 15, 0.25, 3.125)},
	{"openai", "gpt-5.6-luna", 1_050_000, 128_000, sees, "none " + toMax, usd(1, 6, 0.1, 1.25)},
	{"openai", "gpt-5.5", 1_050_000, 128_000, sees, "none " + toXHigh, usd(5, 30, 0.5, 0)},
	{"openai", "gpt-5.4", 1_050_000, 128_000, sees, "none " + toXHigh, usd(2.5, 15, 0.25, 0)},
	{"openai", "gpt-5.4-mini", 400_000, 128_000, sees, "none " + toXHigh, usd(0.75, 4.5, 0.075, 0)},
	{"openai", "gpt-5", 400_000, 128_000, sees, "minimal " + toHigh, usd(1.25, 10, 0.125, 0)},
	{"openai", "gpt-5-mini", 400_000, 128_000, sees, toHigh, usd(0.25, 2, 0.025, 0)},
	{"openai", "gpt-4.1", 1_047_576, 16_384, sees, "", usd(2, 8, 0.5, 0)},
	{"openai", "gpt-4o-mini", 128_000, 8_192, sees, "", usd(0.15, 0.6, 0.075, 0)},

	{"anthropic", "claude-fable-5", 1_000_000, 128_000, sees, toMax, usd(10, 50, 1, 12.5)},
	{"anthropic", "claude-opus-5", 1_000_000, 128_000, sees, toMax, usd(5, 25, 0.5, 6.25)},
	{"anthropic", "claude-opus-4-8", 1_000_000, 128_000, sees, "none " + toMax, usd(5, 25, 0.5, 6.25)},
	{"anthropic", "claude-opus-4-7", 1_000_000, 128_000, sees, "none " + toMax, usd(5, 25, 0.5, 6.25)},
	{"anthropic", "claude-opus-4-6", 200_000, 128_000, sees, "none " + toHigh + " max", usd(5, 25, 0.5, 6.25)},
	{"anthropic", "claude-sonnet-5", 1_000_000, 128_000, sees, "none " + toMax, usd(2, 10, 0.2, 2.5)},
	{"anthropic", "claude-sonnet-4-6", 200_000, 128_000, sees, "none " + toHigh + " max", usd(3, 15, 0.3, 3.75)},
	{"anthropic", "claude-sonnet-4-5", 200_000, 64_000, sees, "", usd(3, 15, 0.3, 3.75)},
	{"anthropic", "claude-haiku-4-5", 200_000, 64_000, sees, "", usd(1, 5, 0.1, 1.25)},

	{"google", "gemini-3.1-pro-preview-customtools", 1_048_576, 64_000, sees, toHigh, usd(2, 12, 0.2, 0)},
	{"google", "gemini-3.7-flash", 1_048_576, 65_536, sees, toHigh, usd(0.75, 3.75, 0.075, 0)},
	{"google", "gemini-2.5-pro", 1_048_576, 50_000, sees, "minimal " + toMax, usd(1.25, 10, 0.125, 0)},
	{"google", "gemini-2.5-flash", 1_048_576, 50_000, sees, "", usd(0.3, 2.5, 0.03, 0)},

	{"deepseek", "deepseek-v4-pro", 1_000_000, 384_000, blind, "none low high max", usd(0.435, 0.87, 0.003625, 0)},
	{"deepseek", "deepseek-v4-flash", 1_000_000, 384_000, blind, "none low high max", usd(0.14, 0.28, 0.0028, 0)},

	{"kimi", "kimi-k3", 1_048_576, 131_072, sees, "low high max", usd(3, 15, 0.3, 0)},
	{"kimi", "kimi-k2.7-code", 262_144, 32_768, sees, "", usd(0.95, 4, 0.19, 0)},

	{"qwen", "qwen3.6-plus", 1_000_000, 64_000, sees, "", usd(2, 6, 0.2, 2.5)},
	{"qwen", "qwen3.8-max", 1_000_000, 65_536, sees, "", usd(2, 6, 0.25, 0)},

	// OpenRouter reports what each request cost.
	{"openrouter", "anthropic/claude-sonnet-4.6", 1_000_000, 64_000, sees, "", model.Price{}},
	{"openrouter", "anthropic/claude-sonnet-5", 1_000_000, 64_000, sees, "", model.Price{}},
}

// The first family that matches gives the efforts of a model whose entry does not.
var families = []struct{ pattern, efforts string }{
	{`^gpt-[34]`, fixed},
	{`^kimi-k2\.7-code`, fixed},
	{`claude-(fable|mythos|opus-5)`, toMax},
	{`gemini-2\.5-pro`, "minimal " + toMax},
	{`gemini-3-pro`, "low high"},
	{`gemini-3.*-pro`, toHigh},
}

func usd(input, output, cacheRead, cacheWrite float64) model.Price {
	return model.Price{Input: input, Output: output, CacheRead: cacheRead, CacheWrite: cacheWrite}
}
