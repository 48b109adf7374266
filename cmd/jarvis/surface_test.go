package main

import (
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"jarvis/agent/model/modeltest"
	"jarvis/agent/tool"
	. "jarvis/index/testkit"
)

func TestSurfaceOfCommands(t *testing.T) {
	var offered []string
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		offered = append(offered, path)
		for _, alias := range cmd.Aliases {
			offered = append(offered, cmd.Parent().CommandPath()+" "+alias)
		}
		for _, word := range cmd.ValidArgs {
			offered = append(offered, path+" "+strings.Fields(word)[0])
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.NoOptDefVal == "" {
				offered = append(offered, path+" --"+flag.Name+" VALUE")
			} else {
				offered = append(offered, path+" --"+flag.Name)
			}
			if flag.Shorthand != "" {
				offered = append(offered, path+" -"+flag.Shorthand)
			}
		})
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(newApp().rootCommand())
	Surface(t, "commands", offered)
}

// The other commands print a method's result, or a part of one.
func TestSurfaceOfPrintedJSON(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- kit/plugin.json --\n"+`{"$schema": "", "name": "kit", "skills": ["tidy"]}`+"\n-- kit/tidy/SKILL.md --\n---\nname: tidy\ndescription: Tidies\n---\nTidy up.\n", modeltest.Say("ok"))
	var offered []string
	for _, command := range []string{
		"version", "trust", "doctor", "logs", "install nvim", "init", "login", "logout",
		"plugin marketplace", "plugin install --yes ./kit", "plugin list", "plugin info kit", "skills show tidy", "plugin remove kit", "serve --addr 127.0.0.1:0", "stop",
	} {
		cmd := s.command("jarvis", append(strings.Fields(command), "--json")...)
		cmd.Stdin = strings.NewReader(map[string]string{"init": "openai\n" + s.Model.URL + "\nm\n", "login": "sk-0123456789\n"}[command])
		out, err := cmd.StdoutPipe()
		Check(t, errors.Join(err, cmd.Start()))
		var printed any
		Check(t, json.NewDecoder(out).Decode(&printed))
		_ = cmd.Process.Signal(os.Interrupt) // for serve
		_ = cmd.Wait()                       // doctor fails where there is no sandbox
		prefix := "jarvis " + command + " gives "
		if list, ok := printed.([]any); ok {
			printed, prefix = list[0], prefix+"[]."
		}
		for name := range printed.(map[string]any) {
			offered = append(offered, prefix+name)
		}
	}
	Surface(t, "json", offered)
}

func TestSurfaceOfTools(t *testing.T) {
	var offered []string
	var visit func(path string, schema *jsonschema.Schema)
	visit = func(path string, schema *jsonschema.Schema) {
		if schema.Items != nil {
			visit(strings.TrimSuffix(path, ".")+"[].", schema.Items)
		}
		for name, property := range schema.Properties {
			offered = append(offered, path+name)
			visit(path+name+".", property)
		}
	}
	for _, offer := range slices.Concat(tool.All(), tool.Lent(), []*tool.Tool{tool.SkillLoad, tool.TeamAsk, tool.TeamRun, tool.SearchAmong(nil)}) {
		var schema jsonschema.Schema
		Check(t, json.Unmarshal(offer.Schema(), &schema))
		offered = append(offered, offer.Name)
		visit(offer.Name+" ", &schema)
	}
	Surface(t, "tools", offered)
}

func TestSurfaceOfEditors(t *testing.T) {
	var offered []string
	var manifest struct {
		Contributes struct {
			Commands      []struct{ Command string }
			Configuration struct{ Properties map[string]any }
		}
	}
	Check(t, json.Unmarshal([]byte(Read(t, "../../editor-ext/vscode", "package.json")), &manifest))
	for _, c := range manifest.Contributes.Commands {
		offered = append(offered, "vscode command "+c.Command)
	}
	for name := range manifest.Contributes.Configuration.Properties {
		offered = append(offered, "vscode setting "+name)
	}
	for _, source := range []struct{ file, pattern, line string }{
		{"commands.lua", `(?m)^  (\w+) = \{ \w+\.\w+`, "nvim command :Jarvis $1"},
		{"config.lua", `@field (\w+)`, "nvim option $1"},
		{"init.lua", `(?m)^  (Jarvis\w+) = `, "nvim highlight $1"},
		{"init.lua", `pattern = "(Jarvis\w+)"`, "nvim event $1"},
		{"init.lua", `(?m)^(?:function )?M\.(\w+)`, "nvim function $1"},
	} {
		pattern := regexp.MustCompile(source.pattern)
		for _, found := range pattern.FindAllString(Read(t, "../../editor-ext/nvim/lua/jarvis", source.file), -1) {
			offered = append(offered, pattern.ReplaceAllString(found, source.line))
		}
	}
	Surface(t, "editors", offered)
}
