package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"jarvis/agent/guard"
	"jarvis/agent/shadow"
	"jarvis/daemon/internal/place"
	"jarvis/index/text"
)

// A Source is what one client brings.
type Source struct {
	Environ []string
	File    string // the user's file, if a flag or JARVIS_CONFIG names one; absolute

	origins map[string]string // by key, the file or variable that gave a setting; Load fills it in
}

func (s Source) env() place.Env { return s.Environ }

func (s Source) userFile() string {
	return cmp.Or(s.File, s.env().Get("JARVIS_CONFIG"), filepath.Join(s.env().ConfigDir(), "config.toml"))
}

func workspaceFile(root string) string { return filepath.Join(root, ".jarvis", "config.toml") }

// UserFile returns the path of the user's settings, which need not exist.
func UserFile(source Source) string { return source.userFile() }

// variable returns a variable's value, and the name under which it was found.
func (s Source) variable(name string) (value, found string) {
	for _, name := range []string{name, customary[name]} {
		if value := strings.TrimSpace(s.env().Get(name)); name != "" && value != "" {
			return value, name
		}
	}
	return "", ""
}

// Load reads the settings for a workspace. If root is "", it leaves the workspace's file out.
func Load(source Source, root string) (Config, error) {
	c := defaults()
	c.source, c.root, c.source.origins = source, root, map[string]string{}
	named := cmp.Or(source.File, source.env().Get("JARVIS_CONFIG")) != ""
	if err := c.readFile(source.userFile(), named); err != nil {
		return c, err
	}
	if root != "" {
		own := workspaceFile(root)
		if isTrusted(source, root) {
			if err := c.readOwnFile(own); err != nil {
				return c, err
			}
		} else if _, err := os.Stat(own); err == nil {
			c.Untrusted = own
		}
	}
	return c, c.readEnvironment()
}

// readOwnFile reads the workspace's. Its lists add to the user's, so that it cannot lift a denial of theirs.
func (c *Config) readOwnFile(path string) error {
	for _, list := range []*[]string{&c.Approval.Allow, &c.Approval.Deny, &c.Approval.Tools, &c.Approval.Hosts, &c.Tools.OpenFiles, &c.Tools.PrivateHosts} {
		users := *list
		*list = nil
		defer func() { *list = append(*list, users...) }()
	}
	return c.readFile(path, false)
}

func (c *Config) readFile(path string, required bool) error {
	raw, err := c.source.read(path)
	if errors.Is(err, fs.ErrNotExist) && !required {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot read the settings: %w; check --config and JARVIS_CONFIG", err)
	}
	err = toml.NewDecoder(bytes.NewReader(text.Decode(raw))).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return fmt.Errorf("%s:%d: unknown setting %s; %s", path, line, key, c.remedyFor(key))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("%s:%d: %s", path, line, c.explain(malformed))
	}
	if err == nil {
		c.attribute(path, raw)
		err = cmp.Or(c.check(), c.addServers(c.WrittenServers, path))
		c.WrittenServers = nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	c.handDown(path)
	return nil
}

// attribute records that a file is the origin of the settings in it.
func (c *Config) attribute(path string, raw []byte) {
	var document map[string]any
	_ = toml.Unmarshal(text.Decode(raw), &document) // it has been decoded once
	for _, s := range c.settings() {
		if s.isIn(document) {
			c.source.origins[s.key] = path
		}
	}
}

func (c *Config) explain(malformed *toml.DecodeError) string {
	key := strings.Join(malformed.Key(), ".")
	for _, s := range c.settings() {
		if s.key == key && strings.Contains(malformed.Error(), "cannot ") {
			return fmt.Sprintf("%s has the wrong type; it takes %s", key, s.expects())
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

func (c *Config) readEnvironment() error {
	if value, name := c.source.variable("OPENAI_MODEL"); value != "" {
		c.Provider.OpenAI.Model, c.source.origins["provider.openai.model"] = value, name
	}
	for _, s := range c.settings() {
		name, negated := strings.CutPrefix(s.variable, "!")
		value, name := c.source.variable(name)
		if value == "" {
			continue
		}
		c.source.origins[s.key] = name
		if !s.set(value, negated) {
			return fmt.Errorf("%s is %q, but takes %s", name, value, s.expects())
		}
		if err := c.check(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return c.readServersVariable()
}

// check runs after each source, so that an error can name the one at fault.
func (c *Config) check() error {
	for _, s := range c.settings() {
		if unset := s.value.IsZero() && c.source.origins[s.key] == ""; !unset && !s.inRange() {
			return fmt.Errorf("%s is %v, but takes %s", s.key, s.value, s.expects())
		}
	}
	_, modeErr := guard.ParseMode(c.Approval.Mode)
	_, kindErr := shadow.ParseKind(c.Tools.Sandbox)
	return cmp.Or(c.Provider.check(), modeErr, kindErr, c.checkMemory(), c.Learning.check(), c.policy().Check())
}
