package wire

// An MCPServer is a command to run, or else an address. In its texts, ${NAME} stands for a variable of the client's.
type MCPServer struct {
	Command string            `json:"command,omitzero"`
	Args    []string          `json:"args,omitzero"`
	Env     map[string]string `json:"env,omitzero"`
	URL     string            `json:"url,omitzero"`
	Headers map[string]string `json:"headers,omitzero"`
}

// An MCPStatus says how one stands.
type MCPStatus struct {
	Name     string `json:"name"`
	Source   string `json:"source"` // a file, a variable, a plugin or the client
	State    string `json:"state"`  // Starting, Ready or Failed
	Tools    int    `json:"tools"`
	Protocol string `json:"protocol,omitzero"` // the version that it speaks
	Restarts int    `json:"restarts"`
	Fault    string `json:"fault,omitzero"` // the last thing that went wrong, even if it has recovered
}

// The states of an MCP server, besides Ready.
const (
	Starting = "starting"
	Failed   = "failed"
)

// Skills are those in effect.
type Skills struct {
	Skills   []Skill  `json:"skills"`
	Forged   []Skill  `json:"forged"`
	Problems []string `json:"problems"` // why others are skipped
}

// A Skill holds instructions for one kind of task. A prompt calls for a written one as $NAME; a forged one is recalled.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`      // workspace, user, "plugin NAME", or forged
	Path        string `json:"path"`        // of its folder, absolute; "" if it is forged
	ID          string `json:"id,omitzero"` // of a forged one's memory, as is the state
	State       string `json:"state,omitzero"`
}
