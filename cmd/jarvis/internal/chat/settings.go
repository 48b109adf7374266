package chat

import (
	"slices"
	"strings"

	"jarvis/agent/guard"
	"jarvis/daemon/config"
	"jarvis/lsp/wire"
)

var modes = []offer{
	{"review", "edits gather in a draft, for you to accept"},
	{"ask", "each edit and each command asks"},
	{"auto", "edits land at once, and commands run unasked"},
	{"deny", "Jarvis can only read"},
}

// choose takes overrides for the next prompts, if the settings allow them.
func (c *chat) choose(overrides wire.Overrides) error {
	daemon := c.options.Daemon
	settings, err := config.Load(config.Source{Environ: daemon.Environ, File: daemon.ConfigFile}, daemon.Workspace)
	if err == nil {
		err = settings.Override(overrides)
	}
	if err != nil {
		return err
	}
	chosen, unready := settings.Model("")
	c.next.Overrides, c.provider, c.model, c.mode, c.unready = overrides, chosen.ProviderName, chosen.Name, settings.Approval.Mode, unready
	return nil
}

func (c *chat) setModel(name string) {
	overrides := c.next.Overrides
	if name != "" {
		overrides.Model = name
		// A model's own name may have a colon, as in qwen3:8b.
		provider, model, _ := strings.Cut(name, ":")
		if _, err := config.FindService(provider); err == nil {
			overrides.Provider, overrides.Model = provider, model
		}
	}
	if err := c.choose(overrides); err != nil {
		c.fail(err)
		return
	}
	if c.out.Model(c.provider, c.model); c.unready != nil {
		c.out.Note(c.unready.Error())
	}
	c.noteIfRunning(name)
}

func (c *chat) setMode(mode string) {
	overrides := c.next.Overrides
	if mode != "" {
		if _, err := guard.ParseMode(mode); err != nil {
			c.fail(err)
			return
		}
		overrides.Approval = mode
	}
	if err := c.choose(overrides); err != nil {
		c.fail(err)
		return
	}
	c.drawMode()
	c.noteIfRunning(mode)
}

func (c *chat) noteIfRunning(change string) {
	if change != "" && c.followed.running {
		c.out.Note("the running turn goes on as it began; Ctrl-C cancels it")
	}
}

func (c *chat) drawMode() {
	c.out.Row("Approval", c.mode+": "+modes[slices.IndexFunc(modes, func(o offer) bool { return o.text == c.mode })].note)
}
