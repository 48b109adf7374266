package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"jarvis/agent/guard"
	"jarvis/agent/shadow"
	"jarvis/daemon/internal/place"
	"jarvis/index/text"
)

const configVariable, openAIModelVariable = "JARVIS_CONFIG", "OPENAI_MODEL"

// A Source is what one client brings.
type Source struct {
	Environ []string
	File    string // the user's file, if a flag or JARVIS_CONFIG names one; absolute

	origins map[string]string // by key, the file or variable that gave a setting; Load fills it in
}

func (s Source) env() place.Env { return s.Environ }

func (s Source) userFile() string {
	return cmp.Or(s.File, s.env().Get(configVariable), filepath.Join(s.env().ConfigDir(), "config.toml"))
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
	named := cmp.Or(source.File, source.env().Get(configVariable)) != ""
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
	content := bytes.ReplaceAll(text.Decode(raw), []byte("\r\n"), []byte("\n")) // or a text of several lines would keep them
	if err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(c); err != nil {
		return c.mistake(path, content, err)
	}
	c.attribute(path, content)
	if err := cmp.Or(c.check(), c.addServers(c.WrittenServers, path)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	c.WrittenServers = nil
	c.handDown(path)
	return nil
}

// attribute records that a file is the origin of the settings in it.
func (c *Config) attribute(path string, content []byte) {
	var document map[string]any
	_ = toml.Unmarshal(content, &document) // it has been decoded once
	for _, s := range c.settings() {
		if gives(document, s.key) {
			c.source.origins[s.key] = path
		}
	}
}

func (c *Config) readEnvironment() error {
	if value, name := c.source.variable(openAIModelVariable); value != "" {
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
