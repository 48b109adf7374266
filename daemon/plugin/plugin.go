// Package plugin reads, installs and removes plugins: folders whose plugin.json lists skills and MCP servers.
//
// Installing copies a folder and runs nothing. Daemons read the plugins afresh for each turn.
package plugin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"jarvis/agent/skill"
	"jarvis/daemon/config"
	"jarvis/index"
	"jarvis/lsp/wire"
)

// Manifest is the file that makes a folder a plugin.
const Manifest = "plugin.json"

// DirVariable stands, in a server's settings, for the plugin's folder.
const DirVariable = "PLUGIN_DIR"

const maxManifestBytes = 1 << 20

// A Plugin is a folder that has been read.
type Plugin struct {
	Name        string                    `json:"name"`
	Version     string                    `json:"version"`
	Description string                    `json:"description"`
	Dir         string                    `json:"path,omitzero"`
	InWorkspace bool                      `json:"in_workspace,omitzero"` // and not installed
	Skills      []wire.Skill              `json:"skills"`
	MCPServers  map[string]wire.MCPServer `json:"mcp_servers"`
	Problems    []string                  `json:"problems"` // with its skills

	skills skill.Set
}

// SkillSet returns its skills, whole.
func (p Plugin) SkillSet() skill.Set { return p.skills }

type manifest struct {
	Name, Version, Description string
	Skills                     []string
	MCPServers                 map[string]any `json:"mcp_servers"`

	Author, Homepage, Repository, License, Keywords any // for people
	Schema                                          any `json:"$schema"` // for their editors
}

// Read reads the plugin in a folder.
func Read(dir string) (Plugin, error) {
	m, err := readManifest(dir)
	if err != nil {
		return Plugin{}, err
	}
	p := Plugin{Name: m.Name, Version: m.Version, Description: m.Description, Dir: dir}
	if err := CheckName(p.Name); err != nil {
		return p, err
	}
	if p.MCPServers, err = config.ParseServers(m.MCPServers); err != nil {
		return p, err
	}
	for _, name := range m.Skills {
		path := filepath.Join(dir, strings.TrimSuffix(name, skill.File))
		if _, err := os.Stat(path); err != nil || !filepath.IsLocal(name) {
			return p, fmt.Errorf("its skill %q is not a folder of the plugin; give a path such as skills/review", name)
		} else if _, err := os.Stat(filepath.Join(path, skill.File)); err == nil {
			p.skills.Add(path, "plugin "+p.Name)
		} else {
			p.skills.AddAll(path, "plugin "+p.Name)
		}
	}
	described := Describe(p.skills)
	p.Skills, p.Problems = described.Skills, described.Problems
	if len(p.Skills)+len(p.Problems)+len(p.MCPServers) == 0 {
		return p, errors.New("it has no skill and no MCP server; list one under skills or mcp_servers")
	}
	return p, nil
}

// Describe returns skills as clients are told of them.
func Describe(set skill.Set) (described wire.Skills) {
	for _, s := range set.Skills {
		described.Skills = append(described.Skills, wire.Skill{Name: s.Name, Description: s.Description, Source: s.Source, Path: s.Dir})
	}
	for _, problem := range set.Problems {
		described.Problems = append(described.Problems, problem.Error())
	}
	return described
}

func readManifest(dir string) (m manifest, err error) {
	file, err := index.OpenText(dir, Manifest)
	if errors.Is(err, fs.ErrNotExist) {
		return m, errors.New("it has no " + Manifest + "; name the folder that has one")
	} else if err != nil {
		return m, err
	}
	defer file.Close() //nolint:errcheck // only read
	content, err := io.ReadAll(io.LimitReader(file, maxManifestBytes+1))
	if err != nil {
		return m, err
	} else if len(content) > maxManifestBytes {
		return m, fmt.Errorf("its %s is over %d MiB; keep long texts in skills", Manifest, maxManifestBytes>>20)
	}
	return parseManifest(content)
}

func parseManifest(content []byte) (m manifest, err error) {
	if content, err = hujson.Standardize(append(content, '\n')); err == nil { // a comment needs its line's end
		decoder := json.NewDecoder(bytes.NewReader(content))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&m)
	}
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.ToLower(misfit.Field), "it"), misfit.Value)
	}
	if err != nil {
		reason := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "hujson: "), "json: ")
		return m, fmt.Errorf("its %s is not valid (%s); write an object of name, version, description, skills (a list of folders) and mcp_servers (an object), or upgrade Jarvis if the plugin is for a later one", Manifest, reason)
	}
	return m, nil
}

// CheckName refuses what cannot be a plugin's folder.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[a-zA-Z0-9][\w.-]{0,63}$`).MatchString(name) {
		return fmt.Errorf("%q is not a plugin's name; use up to 64 letters, digits, - and _, as in my-tools", name)
	}
	return nil
}

// readAll reads the plugins in a folder, which need not exist, and says why it skips any.
func readAll(folder string) (plugins []Plugin, problems []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if CheckName(entry.Name()) != nil || entry.Type().IsRegular() { // such as one that is being installed
			continue
		}
		dir := filepath.Join(folder, entry.Name())
		if p, err := Read(dir); err != nil {
			problems = append(problems, fmt.Sprintf("the plugin %s is skipped: %v", dir, err))
		} else {
			plugins = append(plugins, p)
		}
	}
	return plugins, problems
}
