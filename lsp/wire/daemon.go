package wire

// Hello opens a connection. The client's turns use its environment and settings, not the daemon's.
type Hello struct {
	Version    string   `json:"version"`
	Environ    []string `json:"environ"` // NAME=value
	ConfigFile string   `json:"config_file,omitzero"`
	// Restricted says that the client speaks for others, who may tighten its settings and never loosen them.
	Restricted bool `json:"restricted,omitzero"`
	// MCPServers, by prefix, are for its turns, besides those of its settings.
	MCPServers map[string]MCPServer `json:"mcp_servers,omitzero"`
}

// Welcome answers Hello.
type Welcome struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	// FrameBytes is the most that a frame to it may hold.
	FrameBytes int `json:"frame_bytes"`
}

// StopParams asks the daemon to exit.
type StopParams struct {
	IfIdle bool `json:"if_idle,omitzero"` // only if it has no turn and no job
}

// Stopping says whether it will.
type Stopping struct {
	Stopping bool `json:"stopping"`
}

// Workspace is a root and its git state.
type Workspace struct {
	Root   string `json:"root"`
	VCS    string `json:"vcs"` // "git" or "none"
	Branch string `json:"branch"`
	Head   string `json:"head"`
	Dirty  bool   `json:"dirty"`
}

// Status is what Jarvis sees, and what waits for the user.
type Status struct {
	Workspace
	Daemon        Daemon         `json:"daemon"`
	Index         IndexState     `json:"index"`
	Provider      string         `json:"provider"`
	Model         string         `json:"model"`
	Settings      []Setting      `json:"settings"`
	Notice        string         `json:"notice,omitzero"` // about the provider
	Approval      string         `json:"approval"`
	Sandbox       string         `json:"sandbox"` // overlay, mirror or none
	SandboxReason string         `json:"sandbox_reason"`
	SandboxGaps   []string       `json:"sandbox_gaps"` // the guarantees that it cannot keep here
	Jobs          []Job          `json:"jobs"`         // that are running
	MCPServers    []MCPStatus    `json:"mcp_servers"`
	Editors       []string       `json:"editors"`
	Unsaved       []string       `json:"unsaved"`
	Conversations []Conversation `json:"conversations"` // those that are running, or wait for the user
	Problems      []string       `json:"problems"`      // each with its remedy
}

// Daemon is the process that serves a workspace.
type Daemon struct {
	PID      int    `json:"pid"`
	Version  string `json:"version"`
	RSSBytes int64  `json:"rss_bytes"`
}

// A Setting is one that is in effect for the client.
type Setting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Source string `json:"source"` // "default", a file or a variable
}
