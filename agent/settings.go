package agent

import (
	"context"
	"net/url"

	"jarvis/agent/guard"
	"jarvis/agent/learn"
	"jarvis/agent/model"
	"jarvis/agent/shadow"
	"jarvis/agent/skill"
	"jarvis/agent/tool"
)

// Settings are those of the client that begins a turn.
type Settings struct {
	Provider     model.Provider
	ProviderName string
	ModelName    string
	Traits       model.Traits
	Notice       string // about the provider, for its users
	Retries      int    // of one request
	Memory       Memory
	Mode         guard.Mode
	Restricted   bool // the client may never get more rights than these
	System       string
	MaxSteps     int
	Disabled     map[string]string // by tool, the setting that turned it off
	// Foreign, if set, returns other programs' tools as they now stand. It is called at each step, and waits for no slow program.
	Foreign  func(context.Context) []tool.Foreign
	Skills   []skill.Skill
	Browser  string // the program, unless Disabled has its tool
	Proxy    func(*url.URL) (*url.URL, error)
	Limits   tool.Limits
	Quotas   guard.Quotas
	Verify   Verification
	Team     Team
	Learning learn.Settings
	shadow.Settings

	// InstructionBytes bounds the instruction files; 0 leaves them out.
	InstructionBytes int
	ImageBytes       int    // bounds the images of one prompt
	UserDir          string // holds the user's own instruction files
}

// Memory says how a history is kept within the model's window.
type Memory struct {
	Tokens int // of history; 0 takes it from the window
	// Summariser writes notes on what is dropped. If it is nil, there are none.
	Summariser model.Provider
	Traits     model.Traits // the summariser's
}
