package guard

import "slices"

// A Layer is one of the guard's tests. Each decision names the one that made it.
type Layer string

// The layers.
const (
	Boundary  Layer = "boundary"
	Sensitive Layer = "sensitive_files"
	BlockList Layer = "block_list"
	AllowList Layer = "allow_list"
	Arguments Layer = "arguments"
	Quota     Layer = "quota"
	Settings  Layer = "settings" // the approval mode, or a tool that is turned off
)

// A Refusal is a layer's no.
type Refusal struct {
	Layer  Layer
	Reason string // for the model, with what to do instead
}

func (r Refusal) Error() string { return "tool denied: " + r.Reason }

// A Policy is what the user's settings add to the built-in lists.
type Policy struct {
	Root  string   // the workspace's real path
	Home  string   // the user's home folder
	Allow []string // rules for commands that need no prompt
	Deny  []string // rules for commands that never run
	Tools []string // patterns for the names of MCP tools that need no prompt
	Open  []string // globs of sensitive files that are open all the same
	Keys  []string // the real paths of the files with models' keys, which nothing opens

	Hosts        []string // that need no prompt
	PrivateHosts []string // that may be off the public internet
}

// CheckOpen refuses a sensitive file.
func (p Policy) CheckOpen(path string) error {
	if p.IsSensitive(path) {
		return Refusal{Sensitive, path + " may hold secrets, so it is closed to you; go on without it, or ask the user to add it to [tools].open_files"}
	}
	return nil
}

// AllowsTool reports whether the user lets another program's tool run unasked.
func (p Policy) AllowsTool(name string) bool {
	return slices.ContainsFunc(p.Tools, func(pattern string) bool { return matchWord(pattern, name) })
}
