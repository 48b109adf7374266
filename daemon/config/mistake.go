package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
)

// mistake words the decoder's error about a file, with its line and a remedy.
func (c *Config) mistake(path string, content []byte, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return fmt.Errorf("%s:%d: unknown setting %s; %s", path, line, key, c.remedyFor(key))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("%s:%d: %s", path, line, c.explain(malformed, strings.Split(string(content), "\n")[line-1]))
	}
	return fmt.Errorf("%s: %w", path, err)
}

func (c *Config) explain(malformed *toml.DecodeError, line string) string {
	key := strings.Join(malformed.Key(), ".")
	for _, s := range c.settings() {
		if s.key == key && strings.Contains(malformed.Error(), "cannot ") {
			return fmt.Sprintf("%s has the wrong type; it takes %s", key, s.expects())
		}
	}
	// Web pages and word processors put these in, and the parser names only their first byte.
	if _, column := malformed.Position(); column <= len(line) {
		switch r, _ := utf8.DecodeRuneInString(line[column-1:]); {
		case r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Cf):
			return fmt.Sprintf("column %d has a no-break or invisible space (%U); type a plain one", column, r)
		case unicode.In(r, unicode.Pi, unicode.Pf):
			return fmt.Sprintf(`column %d has a curly quote (%c); type a straight one (")`, column, r)
		}
	}
	return strings.TrimPrefix(malformed.Error(), "toml: ") + "; mend that line's TOML"
}

func (c *Config) remedyFor(unknown string) string {
	leaf := func(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }
	if strings.HasSuffix(leaf(unknown), "key") || leaf(unknown) == "access_token" {
		name, _ := splitProviderKey(unknown)
		s, _ := FindService(name)
		return "keys never go in this file, so run `jarvis login`, or set " + cmp.Or(s.KeyVariable, "the provider's variable")
	}
	if leaf(unknown) == "token" {
		return "the token never goes in this file, so set " + TokenVariable
	}
	known := []string{"mcp_servers"}
	for _, s := range c.settings() {
		known = append(known, s.key, strings.TrimSuffix(s.key, "."+leaf(s.key)))
	}
	// The right name in the wrong table is as likely as a slip of the keys.
	distance := func(key string) int {
		return min(levenshtein.ComputeDistance(unknown, key), 1+levenshtein.ComputeDistance(leaf(unknown), leaf(key)))
	}
	return "did you mean " + slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) }) + "?"
}
