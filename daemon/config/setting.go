package config

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Setting is one that is in effect.
type Setting struct {
	Key    string
	Value  string // with no password in it
	Source string // "default", a file's path or a variable's name
}

// Settings returns the settings as they were loaded, without the tables of providers that are not chosen.
// Where a default depends on the provider or the model, it shows what that comes to.
func (c Config) Settings() []Setting {
	chosen, by := c.service()
	m, _ := c.Model("") // a fault is for a turn to report
	own := "provider." + chosen.Name + "."
	resolved := map[string]Setting{
		"provider.name":             {Value: chosen.Name, Source: by},
		"provider.model":            {Value: m.Name, Source: c.source.origins[own+"model"]},
		"provider.reasoning_effort": {Value: m.Effort, Source: c.source.origins[own+"reasoning_effort"]},
		own + "base_url":            {Value: cmp.Or(c.Provider.table(chosen.Name).BaseURL, chosen.BaseURL)},
		own + "context_tokens":      {Value: strconv.Itoa(m.ContextTokens)},
		own + "output_tokens":       {Value: strconv.Itoa(m.OutputTokens)},
	}
	var all []Setting
	for _, s := range c.settings() {
		provider, rest := splitProviderKey(s.key)
		_, shownAbove := resolved["provider."+rest]
		if provider != "" && (provider != chosen.Name || shownAbove || strings.HasPrefix(rest, "price.") && s.value.IsZero()) {
			continue
		}
		value := fmt.Sprint(s.value)
		if s.value.Kind() == reflect.Slice {
			value = fmt.Sprintf("%q", s.value)
		}
		all = append(all, Setting{s.key, withoutPassword(cmp.Or(resolved[s.key].Value, value)), cmp.Or(c.source.origins[s.key], resolved[s.key].Source, "default")})
	}
	return all
}

// withoutPassword does not parse, since a malformed address has a password too.
func withoutPassword(address string) string {
	if !strings.ContainsAny(address, "@=") {
		return address
	}
	address = regexp.MustCompile(`^(?:([\w+]+://[^:/\s]*:)(?s:.*)|([^:/\s]*:)(?:[^/\s]|/[^/\s])\S*)@`).ReplaceAllString(address, "${1}${2}xxxxx@")
	return regexp.MustCompile(`(?i)([?&][\w-]*(?:password|key|token)=)[^&]*`).ReplaceAllString(address, "${1}xxxxx")
}

// A setting is one field of a Config.
type setting struct {
	key      string
	variable string
	value    reflect.Value
}

func (c *Config) settings() []setting { return setting{value: reflect.ValueOf(c).Elem()}.within() }

// within returns the settings in a table, whose key and variable start theirs.
func (s setting) within() []setting {
	var all []setting
	for field, value := range s.value.Fields() {
		switch key, variable := field.Tag.Get("toml"), field.Tag.Get("env"); {
		case field.Anonymous:
			all = append(all, setting{s.key, s.variable, value}.within()...)
		case key == "" || key == "-" || value.Kind() == reflect.Map:
		case value.Kind() == reflect.Struct:
			all = append(all, setting{s.key + key + ".", s.variable + variable, value}.within()...)
		case variable == "":
			all = append(all, setting{s.key + key, "", value})
		default:
			all = append(all, setting{s.key + key, s.variable + variable, value})
		}
	}
	return all
}

// gives reports whether a decoded file has a key, in any letter case, as the decoder takes it.
func gives(document any, key string) bool {
	first, rest, nested := strings.Cut(key, ".")
	table, _ := document.(map[string]any)
	for name, value := range table {
		if strings.ToLower(name) == first && (!nested || gives(value, rest)) {
			return true
		}
	}
	return false
}

func (s setting) inRange() bool {
	switch s.value.Kind() {
	case reflect.Int:
		return s.value.Int() > 0 && s.value.Int() < 1e12 // more milliseconds would overflow a Duration
	case reflect.Float64:
		return s.value.Float() >= 0 && s.value.Float() <= math.MaxFloat32
	}
	return true
}

func (s setting) expects() string {
	return map[reflect.Kind]string{
		reflect.Bool: "true or false", reflect.Int: "a whole number above 0, of up to 12 digits", reflect.Uint8: "a whole number from 0 to 255",
		reflect.Float64: "a number from 0 up", reflect.String: "text in quotes", reflect.Slice: `a list such as ["one", "two"]`,
	}[s.value.Kind()]
}

func (s setting) set(written string, negated bool) bool {
	switch s.value.Kind() {
	case reflect.Bool:
		on := slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(written))
		s.value.SetBool(on != negated)
		return on || slices.Contains([]string{"0", "false", "no", "off"}, strings.ToLower(written))
	case reflect.Int:
		n, err := strconv.Atoi(written)
		s.value.SetInt(int64(n))
		return err == nil
	default:
		s.value.SetString(written)
		return true
	}
}
