package config

import (
	"cmp"
	"path/filepath"
	"time"

	"jarvis/agent"
	"jarvis/agent/guard"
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
	c.Agent.MaxIterations = cmp.Or(o.MaxIterations, c.Agent.MaxIterations)
	c.Agent.IncludeProjectContext = c.Agent.IncludeProjectContext && !o.NoProjectContext
	c.Tools.EnableGitRead = c.Tools.EnableGitRead && !o.NoGitRead
	c.Tools.EnableShellExec = c.Tools.EnableShellExec || o.AllowShell
	c.Tools.EnableFSWrite = c.Tools.EnableFSWrite || o.AllowFSWrite
	return c.check()
}

// Turn returns the settings of a turn. The names in them are filled in even if it fails.
func (c Config) Turn() (agent.Settings, error) {
	milliseconds := func(n int) time.Duration { return time.Duration(n) * time.Millisecond }
	s := agent.Settings{
		Mode:     guard.Mode(c.Approval.Mode),
		System:   cmp.Or(c.Agent.SystemPrompt, prompt.General),
		MaxSteps: c.Agent.MaxIterations,
		Disabled: c.disabledTools(),
		Settings: shadow.Settings{Kind: shadow.Kind(c.Tools.Sandbox), Policy: c.policy(), Environ: c.source.Environ},
		Verify:   agent.Verification{Auto: c.Verify.Auto, Commands: c.Verify.Commands, Repairs: int(c.Verify.Repairs)},
		Quotas:   guard.Quotas{Read: c.Limits.TurnReadBytes, Written: c.Limits.TurnWriteBytes, Output: c.Limits.TurnOutputBytes},
		UserDir:  filepath.Dir(c.source.userFile()),
		Limits: tool.Limits{
			ReadChars: c.Limits.ReadChars, WriteBytes: c.Limits.WriteBytes, OutputChars: c.Limits.OutputChars, SavedOutputBytes: c.Limits.SavedOutputBytes,
			CommandTimeout:    milliseconds(min(c.Tools.ShellTimeoutMS, c.Limits.CommandTimeoutMS)),
			MaxCommandTimeout: milliseconds(c.Limits.CommandTimeoutMS),
		},
	}
	if c.Agent.CodingPromptAuto {
		s.System = cmp.Or(c.Agent.SystemPrompt, prompt.Coding)
	}
	if c.Agent.IncludeProjectContext {
		s.InstructionBytes = c.Agent.ProjectContextMaxBytes
	}
	chosen, err := c.Model("")
	s.ProviderName, s.ModelName, s.Provider = chosen.ProviderName, chosen.Name, chosen.Provider
	return s, err
}

func (c Config) policy() guard.Policy {
	return guard.Policy{Root: c.root, Home: c.source.env().Get("HOME"), Allow: c.Approval.Allow, Deny: c.Approval.Deny, Open: c.Tools.OpenFiles}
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
	return disabled
}
