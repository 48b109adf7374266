// Package config reads settings, and finds the workspace.
//
// A flag beats the environment, which beats a trusted workspace's file, then
// the user's file, then the default. Files are strict: an unknown key is an error.
package config

import (
	"jarvis/agent/guard"
	"jarvis/agent/shadow"
	"jarvis/index"
	"jarvis/lsp/rpc"
)

// Config is every setting. In an env tag, ! means that the variable turns the setting off.
type Config struct {
	Provider Providers `toml:"provider"`

	Approval struct {
		Mode  string   `toml:"mode" env:"JARVIS_APPROVAL_MODE"`
		Allow []string `toml:"allow"`
		Deny  []string `toml:"deny"`
		Tools []string `toml:"tools"`
		Hosts []string `toml:"hosts"`
	} `toml:"approval"`

	Tools struct {
		FSRoot          string   `toml:"fs_root" env:"JARVIS_FS_ROOT"`
		EnableFSEdit    bool     `toml:"enable_fs_edit" env:"JARVIS_ENABLE_FS_EDIT"`
		EnableFSPatch   bool     `toml:"enable_fs_patch" env:"JARVIS_ENABLE_FS_PATCH"`
		EnableFSWrite   bool     `toml:"enable_fs_write" env:"JARVIS_ENABLE_FS_WRITE"`
		EnableShellExec bool     `toml:"enable_shell_exec" env:"JARVIS_ENABLE_SHELL_EXEC"`
		EnableGitRead   bool     `toml:"enable_git_read" env:"!JARVIS_DISABLE_GIT_READ"`
		EnableTodos     bool     `toml:"enable_todos" env:"!JARVIS_DISABLE_TODOS"`
		EnableHTTPFetch bool     `toml:"enable_http_fetch" env:"JARVIS_ENABLE_HTTP_FETCH"`
		EnableBrowser   bool     `toml:"enable_browser" env:"JARVIS_ENABLE_BROWSER"`
		Browser         string   `toml:"browser"`
		PrivateHosts    []string `toml:"private_hosts"`
		ShellTimeoutMS  int      `toml:"shell_timeout_ms" env:"JARVIS_SHELL_TIMEOUT_MS"`
		Sandbox         string   `toml:"sandbox" env:"JARVIS_SANDBOX"`
		OpenFiles       []string `toml:"open_files"`
	} `toml:"tools"`

	Verify struct {
		Auto     bool     `toml:"auto" env:"JARVIS_VERIFY"`
		Commands []string `toml:"commands"`
		Repairs  uint8    `toml:"repairs"`
	} `toml:"verify"`

	Agent struct {
		SystemPrompt           string `toml:"system_prompt"`
		CodingPromptAuto       bool   `toml:"coding_prompt_auto"`
		IncludeProjectContext  bool   `toml:"include_project_context" env:"!JARVIS_NO_PROJECT_CONTEXT"`
		ProjectContextMaxBytes int    `toml:"project_context_max_bytes" env:"JARVIS_PROJECT_CONTEXT_BYTES"`
		MaxIterations          int    `toml:"max_iterations"`
	} `toml:"agent"`

	Memory struct {
		Tokens int    `toml:"tokens" env:"JARVIS_MEMORY_TOKENS"`
		Mode   string `toml:"mode" env:"JARVIS_MEMORY_MODE"`
		Model  string `toml:"model" env:"JARVIS_MEMORY_MODEL"`
	} `toml:"memory"`

	Learning Learning `toml:"learning"`

	Team struct {
		Workers   int   `toml:"workers"`
		Revisions uint8 `toml:"revisions"`
	} `toml:"team"`

	Persistence struct {
		URL       string `toml:"url" env:"JARVIS_DB_URL"`
		Workspace string `toml:"workspace" env:"JARVIS_DB_WORKSPACE"`
	} `toml:"persistence"`

	Server Server `toml:"server"`

	// WrittenServers holds one file's [mcp_servers] while that is read. See MCPServers.
	WrittenServers map[string]any `toml:"mcp_servers"`

	Limits struct {
		ReadChars         int `toml:"read_chars"`
		WriteBytes        int `toml:"write_bytes"`
		OutputChars       int `toml:"output_chars"`
		CommandTimeoutMS  int `toml:"command_timeout_ms"`
		ParsedFileBytes   int `toml:"parsed_file_bytes"`
		SearchedFileBytes int `toml:"searched_file_bytes"`
		Files             int `toml:"files"`
		UndoLandings      int `toml:"undo_landings"`
		ExchangeBytes     int `toml:"exchange_bytes"`
		FrameBytes        int `toml:"frame_bytes"`
		SavedOutputBytes  int `toml:"saved_output_bytes"`
		TurnReadBytes     int `toml:"turn_read_bytes"`
		TurnWriteBytes    int `toml:"turn_write_bytes"`
		TurnOutputBytes   int `toml:"turn_output_bytes"`
		ImageBytes        int `toml:"image_bytes"`
		FetchBytes        int `toml:"fetch_bytes"`
		FetchTimeoutMS    int `toml:"fetch_timeout_ms"`
		MCPTimeoutMS      int `toml:"mcp_timeout_ms"`
		TodosListed       int `toml:"todos_listed"`
		TodosDeleted      int `toml:"todos_deleted"`
	} `toml:"limits"`

	// Untrusted is the workspace's own file, if it has one that is not in effect.
	Untrusted string `toml:"-"`

	servers map[string]MCPServer
	source  Source
	root    string
}

func defaults() Config {
	var c Config
	c.Provider = defaultProviders()
	c.Approval.Mode = string(guard.Review)

	c.Tools.EnableFSEdit, c.Tools.EnableFSPatch, c.Tools.EnableFSWrite = true, true, true
	c.Tools.EnableShellExec, c.Tools.EnableGitRead, c.Tools.EnableTodos = true, true, true
	c.Tools.EnableHTTPFetch, c.Tools.EnableBrowser = true, true
	c.Tools.ShellTimeoutMS, c.Tools.Sandbox = 30_000, string(shadow.Best)

	c.Verify.Auto, c.Verify.Repairs = true, 2

	c.Agent.CodingPromptAuto, c.Agent.IncludeProjectContext = true, true
	c.Agent.ProjectContextMaxBytes = 32 << 10
	c.Agent.MaxIterations = 30

	c.Memory.Mode = summaryMode
	c.Learning = Learning{Enabled: true, SkillThreshold: 3, RecallTokens: 1500}
	c.Team.Workers, c.Team.Revisions = 3, 2
	c.Server = defaultServer()

	c.Limits.ReadChars = 200_000
	c.Limits.WriteBytes = 1 << 20
	c.Limits.OutputChars = 30_000
	c.Limits.CommandTimeoutMS = 600_000
	c.Limits.ParsedFileBytes = index.DefaultLimits.ParsedBytes
	c.Limits.SearchedFileBytes = index.DefaultLimits.SearchedBytes
	c.Limits.Files = index.DefaultLimits.Files
	c.Limits.UndoLandings = 200
	c.Limits.ExchangeBytes = 32 << 20
	c.Limits.FrameBytes = rpc.DefaultFrameBytes
	c.Limits.SavedOutputBytes = 64 << 20
	c.Limits.TurnReadBytes, c.Limits.TurnWriteBytes, c.Limits.TurnOutputBytes = 64<<20, 16<<20, 16<<20
	c.Limits.ImageBytes = 10 << 20
	c.Limits.FetchBytes, c.Limits.FetchTimeoutMS, c.Limits.MCPTimeoutMS = 256<<10, 30_000, 60_000
	c.Limits.TodosListed, c.Limits.TodosDeleted = 500, 50
	return c
}

// IndexLimits returns the limits that the index takes.
func (c Config) IndexLimits() index.Limits {
	return index.Limits{Files: c.Limits.Files, ParsedBytes: c.Limits.ParsedFileBytes, SearchedBytes: c.Limits.SearchedFileBytes}
}
