package agent

import (
	"slices"

	"jarvis/agent/guard"
	"jarvis/agent/internal/browser"
	"jarvis/agent/internal/reach"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
)

// connect gives a call its ways onto the web.
func (t *turn) connect(env *tool.Env) {
	c, s := t.conversation, t.Settings
	env.Gate = reach.Gate{Policy: s.Policy, Serves: func(port int) bool {
		return slices.ContainsFunc(t.agent.shadows.Jobs(c.id), func(j *shadow.Job) bool { return slices.Contains(j.Ports(), port) })
	}}
	env.Proxy, env.Browser = s.Proxy, &c.browser
	c.browser.Use(browser.Options{Program: s.Browser, Environ: s.Environ, Gate: env.Gate, Timeout: s.Limits.FetchTimeout, Approves: func(host guard.Host) bool {
		granted, _ := t.granted() // without the log, fewer are approved
		_, ruled := ruledOut(granted, tool.HostGrant(host))
		return !ruled && (s.Policy.AllowsHost(host) || slices.Contains(granted, tool.HostGrant(host)))
	}})
}
