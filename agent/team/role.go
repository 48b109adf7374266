package team

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"jarvis/agent/event"
	"jarvis/agent/internal/front"
	"jarvis/index/text"
)

// A Role is one kind of worker. It is written as NAME.md.
type Role struct {
	Name         string
	Description  string
	Instructions string
	Tools        []string // names, in which * stands for anything; none means all that the turn has
	Model        string   // "" for the turn's
	File         string
}

// General is the role that every team has.
const General = "general"

//go:embed roles
var builtIn embed.FS

// Roles are those in effect, and what is wrong with those that are not.
type Roles struct {
	All     []Role
	Skipped []error
}

// Problems returns Skipped, and the tools that a role names in vain, given Jarvis's own and the prefixes of the MCP servers.
// Such a role stays in effect, since its server may be set up only elsewhere.
func (r Roles) Problems(tools, servers []string) []error {
	problems := slices.Clone(r.Skipped)
	for _, role := range r.All {
		for _, pattern := range role.Tools {
			prefix, _, _ := strings.Cut(pattern, ".")
			if slices.ContainsFunc(tools, matcher(pattern)) || slices.ContainsFunc(servers, matcher(prefix)) || prefix == pattern && len(servers) > 0 {
				continue
			}
			nearest := slices.MinFunc(tools, func(a, b string) int {
				return levenshtein.ComputeDistance(pattern, a) - levenshtein.ComputeDistance(pattern, b)
			})
			problems = append(problems, fmt.Errorf("the role %s names %s, which is no tool of Jarvis's or of an MCP server's; the nearest is %s", role.File, pattern, nearest))
		}
	}
	return problems
}

func matcher(pattern string) func(name string) bool {
	return func(name string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	}
}

// Add adds the roles in a folder, which need not exist, unless earlier ones have their names. where names it in errors.
func (r *Roles) Add(folder fs.FS, where string) {
	files, _ := fs.Glob(folder, "*.md")
	for _, file := range files {
		if role, err := read(folder, file); err != nil {
			r.Skipped = append(r.Skipped, fmt.Errorf("the role %s is skipped: %w", path.Join(where, file), err))
		} else if _, taken := Named(r.All, role.Name); !taken {
			role.File = path.Join(where, file)
			r.All = append(r.All, role)
		}
	}
}

// AddBuiltIn adds Jarvis's own.
func (r *Roles) AddBuiltIn() {
	folder, _ := fs.Sub(builtIn, "roles") // the name is valid
	r.Add(folder, "")
}

const maxRoleBytes, maxDescription = 64 << 10, 300

func read(folder fs.FS, file string) (Role, error) {
	role := Role{Name: strings.TrimSuffix(file, ".md")}
	if info, err := fs.Stat(folder, file); err != nil || !info.Mode().IsRegular() || info.Size() > maxRoleBytes {
		return role, fmt.Errorf("it is not a file of at most %d KiB; make it one", maxRoleBytes>>10)
	}
	raw, err := fs.ReadFile(folder, file)
	if err != nil {
		return role, err
	}
	var matter struct {
		Description string
		Tools       any // a list, or one line with commas
		Model       string
		Others      map[string]any `yaml:",inline"`
	}
	if role.Instructions, err = front.Read(string(text.Decode(raw)), &matter); err != nil {
		return role, err
	}
	role.Description, role.Model = text.Abridge(strings.Join(strings.Fields(matter.Description), " "), maxDescription), matter.Model
	for _, key := range slices.Sorted(maps.Keys(matter.Others)) {
		if strings.Contains(strings.ToLower(key), "tool") { // passed over, it would give the role all of them
			return role, fmt.Errorf("its front matter has the unknown key %q; write tools: with those that it may use", key)
		}
	}
	if matter.Tools != nil {
		role.Tools = strings.FieldsFunc(fmt.Sprint(matter.Tools), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[],", r) })
	}
	switch odd := slices.IndexFunc(role.Tools, func(name string) bool { return !strings.ContainsAny(name, ".*") }); {
	case len(strings.Fields(role.Name)) != 1 || slices.Contains([]string{event.Jarvis, event.Orchestrator, event.Inspector}, role.Name):
		return role, errors.New("its name is taken, or is not one word; rename the file")
	case role.Description == "":
		return role, errors.New("it has no description; add a description: that says which work it is for")
	case odd >= 0:
		return role, fmt.Errorf("%q is not a tool's name; write names such as fs.read or code.*", role.Tools[odd])
	case matter.Tools != nil && len(role.Tools) == 0:
		return role, errors.New("its list of tools is empty; name some, or leave tools: out to give it all")
	}
	return role, nil
}

// Named finds a role.
func Named(roles []Role, name string) (Role, bool) {
	if at := slices.IndexFunc(roles, func(r Role) bool { return strings.EqualFold(r.Name, name) }); at >= 0 {
		return roles[at], true
	}
	return Role{}, false
}

func names(roles []Role) (all []string) {
	for _, r := range roles {
		all = append(all, r.Name)
	}
	return all
}

// Allows reports whether the role has a tool.
func (r Role) Allows(tool string) bool {
	return len(r.Tools) == 0 || slices.ContainsFunc(r.Tools, func(pattern string) bool { return matcher(pattern)(tool) })
}
