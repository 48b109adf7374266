package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/console"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/config"
	"jarvis/daemon/plugin"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

func (a *app) pluginCommand() *cobra.Command {
	home := plugin.Home(a.environ)
	list := func(*cobra.Command, []string) error {
		installed, problems := a.pluginsInEffect()
		for _, problem := range problems {
			a.note(problem)
		}
		if len(installed) == 0 && !a.json {
			a.err.Printf("No plugin is installed; `jarvis plugin marketplace` lists some.\n")
		}
		return a.listPlugins(installed, func(p plugin.Plugin) string { return map[bool]string{true: " (this workspace's)"}[p.InWorkspace] })
	}
	var yes bool
	install := &cobra.Command{
		Use: "install NAME|FOLDER|GIT-URL[#REF]", Short: "Show what a plugin will run, and install or update it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.installPlugin(cmd.Context(), home, args[0], yes)
		},
	}
	install.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd := &cobra.Command{Use: "plugin", Short: "Add skills and MCP servers", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(install,
		&cobra.Command{Use: "list", Short: "List the installed plugins, and the workspace's own", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{Use: "marketplace", Short: "List the plugins that come with Jarvis", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			offered, err := home.Marketplace(cmd.Context())
			if err != nil {
				return err
			}
			return a.listPlugins(offered, func(p plugin.Plugin) string { return map[bool]string{true: " (installed)"}[home.Has(p.Name)] })
		}},
		&cobra.Command{Use: "info NAME|FOLDER|GIT-URL[#REF]", Short: "Show what a plugin has, and what it runs", Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
			p, err := a.findPlugin(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.result(p, func() { drawPlugin(a.out, p) })
		}},
		&cobra.Command{Use: "remove NAME", Short: "Delete a plugin, and end its servers", Args: cobra.ExactArgs(1), RunE: func(_ *cobra.Command, args []string) error {
			if err := home.Remove(args[0]); err != nil {
				return err
			}
			return a.result(map[string]string{"removed": args[0]}, func() { a.out.Printf("Removed %s.\n", args[0]) })
		}})
	return cmd
}

// pluginsInEffect needs no workspace, and no settings that load.
func (a *app) pluginsInEffect() ([]plugin.Plugin, []string) {
	source, root, _ := a.locate()
	settings, err := config.Load(source, root)
	if err != nil {
		root = ""
	}
	return plugin.Home(a.environ).InEffect(root, root != "" && settings.Trusted())
}

func (a *app) findPlugin(ctx context.Context, source string) (plugin.Plugin, error) {
	inEffect, _ := a.pluginsInEffect()
	if at := slices.IndexFunc(inEffect, func(p plugin.Plugin) bool { return p.Name == source }); at >= 0 {
		return inEffect[at], nil
	}
	return plugin.Home(a.environ).Look(ctx, source)
}

func (a *app) listPlugins(plugins []plugin.Plugin, note func(plugin.Plugin) string) error {
	return a.result(plugins, func() {
		for _, p := range plugins {
			drawTitle(a.out, p, note(p))
		}
	})
}

func (a *app) installPlugin(ctx context.Context, home plugin.Home, source string, agreed bool) error {
	staged, err := home.Stage(ctx, source)
	defer staged.Discard()
	if err != nil {
		return err
	}
	drawPlugin(a.err, staged.Plugin)
	if !agreed {
		a.err.Printf("%s ", a.err.Strong(map[bool]string{false: "Install it? [y/N]", true: "Replace the one that is installed? [y/N]"}[home.Has(staged.Name)]))
		line, _ := interruptible(ctx, readLine)
		if key, _ := (console.Choices{All: "y,n"}).Parse(string(text.Decode([]byte(line)))); key != "y" {
			a.err.Printf("\n")
			return errors.New("nothing was installed; answer y, or pass --yes")
		}
	}
	installed, err := staged.Install()
	if err != nil {
		return err
	}
	return a.result(installed, func() { a.out.Printf("Installed %s. It is in effect from your next prompt on.\n", installed.Name) })
}

func drawTitle(to *render.Terminal, p plugin.Plugin, note string) {
	to.Printf("%s %s\n", to.Accent(p.Name), to.Faint(oneLine(p.Version)+note))
	if p.Description != "" {
		to.Printf("  %s\n", oneLine(p.Description))
	}
}

func drawPlugin(to *render.Terminal, p plugin.Plugin) {
	drawTitle(to, p, "")
	for _, s := range p.Skills {
		to.Printf("%s %s\n  %s\n", to.Faint("Skill"), s.Name, oneLine(text.Abridge(s.Description, 2*render.MaxPreview)))
	}
	for _, prefix := range slices.Sorted(maps.Keys(p.MCPServers)) {
		to.Printf("%s %s\n  %s\n", to.Faint("MCP server"), prefix, to.Warn(describeServer(p.MCPServers[prefix])))
	}
	if len(p.MCPServers) == 0 {
		to.Printf("It runs nothing by itself.\n")
	}
}

// describeServer leaves nothing out, and quotes what could pass for something else.
func describeServer(s wire.MCPServer) string {
	var words []string
	add := func(prefix, word string) {
		if quoted := strconv.Quote(word); word == "" || strings.Contains(word, " ") || quoted[1:len(quoted)-1] != word {
			word = quoted
		}
		words = append(words, prefix+word)
	}
	if s.URL != "" {
		add("connects to ", s.URL)
		for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
			add("with ", fmt.Sprint(name, ": ", s.Headers[name]))
		}
		return strings.Join(words, " ")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		add("", name+"="+s.Env[name])
	}
	for _, word := range append([]string{s.Command}, s.Args...) {
		add("", word)
	}
	return "runs, as you and with no sandbox: " + strings.Join(words, " ")
}

func oneLine(written string) string { return render.Clean(strings.Join(strings.Fields(written), " ")) }
