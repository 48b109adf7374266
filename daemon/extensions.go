package daemon

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"jarvis/agent/skill"
	"jarvis/daemon/config"
	"jarvis/daemon/internal/mcppool"
	"jarvis/daemon/internal/place"
	"jarvis/daemon/plugin"
	"jarvis/lsp/wire"
)

// extensions are what the user has added to Jarvis, as one client sees it now.
type extensions struct {
	skills   skill.Set
	servers  []mcppool.Spec
	problems []string // with plugins
}

// extensions reads them afresh, so a change needs no restart. Of two with one name, the client's beats the settings', then the workspace's, the user's and a plugin's.
func (d *daemon) extensions(client wire.Hello, c config.Config) (e extensions) {
	env := place.Env(client.Environ)
	plugins, problems := plugin.Home(env).InEffect(d.Root, c.Trusted())
	e.problems = problems

	e.skills.AddAll(filepath.Join(d.Root, ".agents", "skills"), "workspace")
	if len(e.skills.Skills) > 0 && !c.Trusted() {
		e.skills.KeepWithin(d.Root, "copy it in, or run `jarvis trust`")
	}
	if home := env.Get("HOME"); home != "" {
		e.skills.AddAll(filepath.Join(home, ".agents", "skills"), "user")
	}

	specs := map[string]mcppool.Spec{}
	usual := mcppool.Spec{Environ: client.Environ, Timeout: time.Duration(c.Limits.MCPTimeoutMS) * time.Millisecond, CacheDir: filepath.Join(d.place.Cache, "mcp")}
	add := func(spec mcppool.Spec, prefix, source string, server wire.MCPServer) {
		if _, taken := specs[prefix]; !taken {
			spec.Prefix, spec.Source, spec.MCPServer = prefix, source, server
			specs[prefix] = spec
		}
	}
	for name, server := range client.MCPServers {
		add(usual, config.Prefix(name), "the client", server)
	}
	for prefix, server := range c.MCPServers() {
		add(usual, prefix, server.Source, server.MCPServer)
	}
	for _, p := range plugins {
		e.skills.Join(p.SkillSet())
		own := usual
		own.Environ = append(slices.Clip(own.Environ), plugin.DirVariable+"="+p.Dir)
		own.CacheDir, own.Manifest = env.PluginCache(p.Name), filepath.Join(p.Dir, plugin.Manifest)
		for prefix, server := range p.MCPServers {
			add(own, prefix, "plugin "+p.Name, server)
		}
	}
	for _, prefix := range slices.Sorted(maps.Keys(specs)) {
		e.servers = append(e.servers, specs[prefix])
	}
	return e
}

// Skills implements lsp.Host.
func (d *daemon) Skills(client wire.Hello) (wire.Skills, error) {
	c, err := d.load(client)
	if err != nil {
		return wire.Skills{}, err
	}
	return plugin.Describe(d.extensions(client, c).skills), nil
}
