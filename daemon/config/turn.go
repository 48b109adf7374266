package config

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"jarvis/agent"
	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/agent/prompt"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
	"jarvis/lsp/wire"
)

// Override applies a turn's flags.
func (c *Config) Override(o wire.Overrides) error {
	c.Approval.Mode = cmp.Or(o.Approval, c.Approval.Mode)
	c.Provider.Name = cmp.Or(o.Provider, c.Provider.Name)
	c.Provider.Model = cmp.Or(o.Model, c.Provider.Model)
	c.Provider.ReasoningEffort = cmp.Or(o.ReasoningEffort, c.Provider.ReasoningEffort)
	c.Agent.MaxIterations = cmp.Or(o.MaxIterations, c.Agent.MaxIterations)
	c.Agent.IncludeProjectContext = c.Agent.IncludeProjectContext && !o.NoProjectContext
	c.Tools.EnableGitRead = c.Tools.EnableGitRead && !o.NoGitRead
	c.Tools.EnableShellExec = c.Tools.EnableShellExec || o.AllowShell
	c.Tools.EnableFSWrite = c.Tools.EnableFSWrite || o.AllowFSWrite
	return c.check()
}

// CheckTightens refuses flags that would give a turn more than the settings do.
func (c Config) CheckTightens(o wire.Overrides) error {
	switch mode, invalid := guard.ParseMode(o.Approval); {
	case invalid == nil && mode.AtMost(guard.Mode(c.Approval.Mode)) != mode:
		return agent.Forbidden.Errorf("the server's approval mode is %s, and a client cannot loosen it to %s; its owner sets [approval].mode", c.Approval.Mode, mode)
	case o.MaxIterations > c.Agent.MaxIterations:
		return agent.Forbidden.Errorf("the server's [agent].max_iterations is %d, and a client cannot raise it", c.Agent.MaxIterations)
	case o.AllowShell && !c.Tools.EnableShellExec, o.AllowFSWrite && !c.Tools.EnableFSWrite:
		return agent.Forbidden.Errorf("the server's [tools] turn that tool off, and a client cannot turn it on")
	}
	return nil
}

// Turn returns the settings of a turn. The names in them are filled in even if it fails.
func (c Config) Turn() (agent.Settings, error) {
	milliseconds := func(n int) time.Duration { return time.Duration(n) * time.Millisecond }
	s := agent.Settings{
		Mode:       guard.Mode(c.Approval.Mode),
		System:     cmp.Or(c.Agent.SystemPrompt, prompt.General),
		MaxSteps:   c.Agent.MaxIterations,
		Retries:    int(c.Provider.Retries),
		ImageBytes: c.Limits.ImageBytes,
		Disabled:   c.disabledTools(),
		Settings:   shadow.Settings{Kind: shadow.Kind(c.Tools.Sandbox), Policy: c.policy(), Environ: c.source.Environ},
		Verify:     agent.Verification{Auto: c.Verify.Auto, Commands: c.Verify.Commands, Repairs: int(c.Verify.Repairs)},
		Quotas:     guard.Quotas{Read: c.Limits.TurnReadBytes, Written: c.Limits.TurnWriteBytes, Output: c.Limits.TurnOutputBytes},
		Learning:   c.learning(),
		UserDir:    filepath.Dir(c.source.userFile()),
		Limits: tool.Limits{
			ReadChars: c.Limits.ReadChars, WriteBytes: c.Limits.WriteBytes, OutputChars: c.Limits.OutputChars, SavedOutputBytes: c.Limits.SavedOutputBytes,
			CommandTimeout:    milliseconds(min(c.Tools.ShellTimeoutMS, c.Limits.CommandTimeoutMS)),
			MaxCommandTimeout: milliseconds(c.Limits.CommandTimeoutMS),
			FetchBytes:        c.Limits.FetchBytes, FetchTimeout: milliseconds(c.Limits.FetchTimeoutMS),
			TodosListed: c.Limits.TodosListed, TodosDeleted: c.Limits.TodosDeleted,
		},
	}
	if s.Proxy, s.Browser = c.source.env().Proxy(), c.browser(); s.Browser == "" && c.Tools.EnableBrowser {
		s.Disabled["browser.action"] = "the lack of a Chromium on the PATH, or at [tools].browser"
	}
	if c.Agent.CodingPromptAuto {
		s.System = cmp.Or(c.Agent.SystemPrompt, prompt.Coding)
	}
	if c.Agent.IncludeProjectContext {
		s.InstructionBytes = c.Agent.ProjectContextMaxBytes
	}
	s.Team = agent.Team{Workers: c.Team.Workers, Revisions: int(c.Team.Revisions), Model: func(name string) (model.Provider, model.Traits, error) {
		m, err := c.Model(name)
		return m.Provider, m.Traits, err
	}}
	chosen, err := c.Model("")
	s.ProviderName, s.ModelName, s.Provider, s.Traits, s.Notice = chosen.ProviderName, chosen.Name, chosen.Provider, chosen.Traits, chosen.Notice
	s.Policy.Keys = c.source.keyFiles()
	s.Environ = slices.Concat(s.Environ, chosen.Secrets) // there they are hidden from the log, and kept from commands
	if s.Memory.Tokens = c.Memory.Tokens; c.Memory.Mode == summaryMode && err == nil {
		if c.Memory.Model != "" {
			chosen, err = c.Model(c.Memory.Model)
		}
		s.Memory.Summariser, s.Memory.Traits = chosen.Provider, chosen.Traits
	}
	return s, err
}

const summaryMode, windowMode = "summary", "window"

func (c Config) checkMemory() error {
	if c.Memory.Mode != summaryMode && c.Memory.Mode != windowMode {
		return fmt.Errorf("%q is not a memory mode; use summary or window", c.Memory.Mode)
	}
	return nil
}

func (c Config) policy() guard.Policy {
	return guard.Policy{
		Root: c.root, Home: c.source.env().Get("HOME"), Allow: c.Approval.Allow, Deny: c.Approval.Deny, Tools: c.Approval.Tools, Open: c.Tools.OpenFiles,
		Hosts: c.Approval.Hosts, PrivateHosts: c.Tools.PrivateHosts,
	}
}

// browser finds one on the client's PATH, or returns "".
func (c Config) browser() string {
	names := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	}
	if c.Tools.Browser != "" {
		names = []string{c.Tools.Browser}
	}
	for _, name := range names {
		for _, dir := range append(filepath.SplitList(c.source.env().Get("PATH")), "/") {
			if found, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(found) {
				return found
			}
		}
	}
	return ""
}

func (c Config) disabledTools() map[string]string {
	disabled := map[string]string{}
	unless := func(enabled bool, setting string, tools ...string) {
		for _, name := range tools {
			if !enabled {
				disabled[name] = "[tools]." + setting
			}
		}
	}
	unless(c.Tools.EnableFSEdit, "enable_fs_edit", "fs.edit")
	unless(c.Tools.EnableFSPatch, "enable_fs_patch", "fs.patch")
	unless(c.Tools.EnableFSWrite, "enable_fs_write", "fs.write")
	unless(c.Tools.EnableShellExec, "enable_shell_exec", "shell.exec", "shell.jobs")
	unless(c.Tools.EnableGitRead, "enable_git_read", "git.status", "git.diff", "git.log", "git.show")
	unless(c.Tools.EnableTodos, "enable_todos", "todo.list", "todo.add", "todo.update", "todo.delete")
	unless(c.Tools.EnableHTTPFetch, "enable_http_fetch", "http.fetch")
	unless(c.Tools.EnableBrowser, "enable_browser", "browser.action")
	return disabled
}
