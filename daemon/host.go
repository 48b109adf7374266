package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"jarvis/agent"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
	"jarvis/daemon/config"
	"jarvis/daemon/plugin"
	"jarvis/index/git"
	"jarvis/lsp/wire"
)

// Settings implements lsp.Host. It reads the files afresh, so an edit needs no restart.
func (d *daemon) Settings(client wire.Hello, overrides wire.Overrides) (agent.Settings, error) {
	c, err := d.load(client)
	if err == nil && client.Restricted {
		err = c.CheckTightens(overrides)
	}
	if err == nil {
		err = c.Override(overrides)
	}
	if err != nil {
		return agent.Settings{}, err
	}
	settings, err := c.Turn()
	added := d.extensions(client, c)
	settings.Restricted, settings.Skills = client.Restricted, added.skills.Skills
	settings.Team.Roles = d.roles(c, settings.UserDir).All
	settings.Foreign = func(ctx context.Context) []tool.Foreign { return d.servers.Tools(ctx, added.servers) }
	return settings, cmp.Or(err, d.checkStore(c))
}

func (d *daemon) load(client wire.Hello) (config.Config, error) {
	return config.Load(config.Source{Environ: client.Environ, File: client.ConfigFile}, d.Root)
}

// Neither address is quoted, since one may hold a password.
func (d *daemon) checkStore(c config.Config) error {
	if named := c.Persistence; cmp.Or(named.URL, d.store.URL) != d.store.URL || cmp.Or(named.Workspace, d.store.Workspace) != d.store.Workspace {
		return errors.New("your settings name another store than the running daemon uses; to switch, close its editors and run `jarvis stop`, or else unset JARVIS_DB_URL")
	}
	return nil
}

// Describe implements lsp.Host.
func (d *daemon) Describe(ctx context.Context, client wire.Hello, status *wire.Status) {
	var gitErr error
	status.Workspace, gitErr = Workspace(ctx, d.Root)
	status.Daemon = wire.Daemon{PID: os.Getpid(), Version: d.Version, RSSBytes: residentBytes()}
	settings, settingsErr := d.Settings(client, wire.Overrides{})
	status.Provider, status.Model, status.Approval = settings.ProviderName, settings.ModelName, string(settings.Mode)
	status.Notice = settings.Notice
	var sandboxErr error
	if settings.Kind != "" { // the settings have loaded
		var choice shadow.Choice
		choice, sandboxErr = d.agent.Sandbox(settings)
		status.Sandbox, status.SandboxReason, status.SandboxGaps = string(choice.Kind), choice.Why, choice.Gaps
		if sandboxErr != nil {
			status.SandboxReason = sandboxErr.Error()
		}
	}
	for _, err := range []error{gitErr, settingsErr, sandboxErr} {
		if err != nil {
			status.Problems = append(status.Problems, err.Error())
		}
	}
	if d.store.URL == "sqlite::memory:" {
		status.Problems = append(status.Problems, "conversations and drafts are kept in memory, and end with the daemon; to keep them, run `jarvis stop` and unset JARVIS_DB_URL")
	}
	c, err := d.load(client)
	if err != nil { // it is among the problems
		return
	}
	if c.Untrusted != "" {
		status.Problems = append(status.Problems, c.Untrusted+" is not in effect; read it, then run `jarvis trust`")
	}
	added := d.extensions(client, c)
	status.MCPServers = d.servers.Status(added.servers)
	status.Problems = slices.Concat(status.Problems, added.problems, plugin.Describe(added.skills).Problems)
	_, embedderErr := c.Embedder()
	var prefixes []string
	for _, server := range added.servers {
		prefixes = append(prefixes, server.Prefix)
	}
	for _, problem := range append(d.roles(c, settings.UserDir).Problems(tool.BuiltIn(), prefixes), embedderErr) {
		if problem != nil {
			status.Problems = append(status.Problems, problem.Error())
		}
	}
	for _, setting := range c.Settings() {
		status.Settings = append(status.Settings, wire.Setting(setting))
	}
}

// Providers implements lsp.Host.
func (d *daemon) Providers(client wire.Hello) (all []wire.Provider, err error) {
	c, err := d.load(client)
	if err != nil {
		return nil, err
	}
	inUse, _ := c.Model("") // it need not be ready
	for _, service := range config.Services() {
		chosen := c
		if chosen.Provider.Name = service.Name; service.Name != inUse.ProviderName {
			chosen.Provider.Model = "" // JARVIS_MODEL is meant for the one in use
		}
		m, unready := chosen.Model("")
		models := slices.DeleteFunc(service.Models(), func(name string) bool { return name == m.Name })
		if m.Name != "" {
			models = slices.Insert(models, 0, m.Name)
		}
		provider := wire.Provider{Name: service.Name, Description: service.Description, Models: models, Ready: unready == nil}
		if service.NeedsKey && !service.SignsIn && m.Name != "" {
			provider.KeyVariable = service.KeyVariable
		}
		all = append(all, provider)
	}
	return all, nil
}

// Stop implements lsp.Host. Editors do not make it busy, since they move to the next daemon by themselves.
func (d *daemon) Stop(ifIdle bool) bool {
	if ifIdle && (d.agent.Busy() || len(d.agent.Jobs()) > 0) {
		return false
	}
	d.stop(errors.New("a client asked"))
	return true
}

// Workspace describes a root and its git state. It needs no running daemon.
func Workspace(ctx context.Context, root string) (wire.Workspace, error) {
	state, err := git.Read(ctx, root)
	if errors.Is(err, git.ErrNoRepository) {
		return wire.Workspace{Root: root, VCS: "none"}, nil
	}
	return wire.Workspace{Root: root, VCS: "git", Branch: state.Branch, Head: state.Head, Dirty: len(state.Changes) > 0}, err
}

// residentBytes is the process's memory. Without /proc, as on macOS, it is the peak so far.
func residentBytes() int64 {
	var total, resident int64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &total, &resident)
		return resident * int64(os.Getpagesize())
	}
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage)
	return usage.Maxrss
}
