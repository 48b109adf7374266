package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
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
}

func (s Source) env() place.Env { return s.Environ }

func (s Source) userFile() string {
	return cmp.Or(s.File, s.env().Get("JARVIS_CONFIG"), filepath.Join(s.env().ConfigDir(), "config.toml"))
}

// Load reads the settings for a workspace. If root is "", it leaves the workspace's file out.
func Load(source Source, root string) (Config, error) {
	c := defaults()
	c.source, c.root = source, root
	named := cmp.Or(source.File, source.env().Get("JARVIS_CONFIG")) != ""
	if err := c.readFile(source.userFile(), named); err != nil {
		return c, err
	}
	if root != "" {
		own := filepath.Join(root, ".jarvis", "config.toml")
		if isTrusted(source, root) {
			user := c.policy()
			c.Approval.Allow, c.Approval.Deny, c.Tools.OpenFiles = nil, nil, nil
			if err := c.readFile(own, false); err != nil {
				return c, err
			}
			// Its lists add to the user's, so that it cannot lift a denial of theirs.
			c.Approval.Allow, c.Approval.Deny = append(c.Approval.Allow, user.Allow...), append(c.Approval.Deny, user.Deny...)
			c.Tools.OpenFiles = append(c.Tools.OpenFiles, user.Open...)
		} else if _, err := os.Stat(own); err == nil {
			c.Untrusted = own
		}
	}
	return c, c.readEnvironment()
}

func (c *Config) readFile(path string, required bool) error {
	raw, err := os.ReadFile(path)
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
		err = c.check()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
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
	if strings.HasSuffix(leaf(unknown), "key") {
		return "keys never go in this file, so set OPENAI_API_KEY instead"
	}
	var known []string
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
	c.Provider.Model = cmp.Or(c.source.env().Get("OPENAI_MODEL"), c.Provider.Model)
	for _, s := range c.settings() {
		name, negated := strings.CutPrefix(s.variable, "!")
		value := strings.TrimSpace(c.source.env().Get(name))
		if name == "" || value == "" {
			continue
		}
		if !s.set(value, negated) {
			return fmt.Errorf("%s is %q, but takes %s", name, value, s.expects())
		}
		if err := c.check(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// check runs after each source, so that an error can name the one at fault.
func (c *Config) check() error {
	for _, s := range c.settings() {
		if s.value.Kind() == reflect.Int && s.value.Int() <= 0 {
			return fmt.Errorf("%s is %d, but takes %s", s.key, s.value.Int(), s.expects())
		}
	}
	_, modeErr := guard.ParseMode(c.Approval.Mode)
	_, kindErr := shadow.ParseKind(c.Tools.Sandbox)
	return cmp.Or(c.Provider.check(), modeErr, kindErr, c.policy().Check())
}

// A setting is one field of a Config.
type setting struct {
	key      string
	variable string
	value    reflect.Value
}

func (c *Config) settings() []setting { return settingsIn(reflect.ValueOf(c).Elem(), "") }

func settingsIn(table reflect.Value, prefix string) []setting {
	var all []setting
	for field, value := range table.Fields() {
		switch key := field.Tag.Get("toml"); {
		case key == "" || key == "-":
		case value.Kind() == reflect.Struct:
			all = append(all, settingsIn(value, prefix+key+".")...)
		default:
			all = append(all, setting{prefix + key, field.Tag.Get("env"), value})
		}
	}
	return all
}

func (s setting) expects() string {
	return map[reflect.Kind]string{
		reflect.Bool: "true or false", reflect.Int: "a whole number above 0", reflect.Uint8: "a whole number from 0 to 255",
		reflect.String: "text in quotes", reflect.Slice: `a list such as ["one", "two"]`,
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
