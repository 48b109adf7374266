package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

// imports returns what each package's source imports, tests aside.
func imports(t *testing.T) map[string][]string {
	module, all := os.DirFS("../.."), map[string][]string{}
	Check(t, fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		for _, spec := range file.Imports {
			all["jarvis/"+path.Dir(name)] = append(all["jarvis/"+path.Dir(name)], strings.Trim(spec.Path.Value, `"`))
		}
		return err
	}))
	return all
}

func within(pkg, tree string) bool { return strings.HasPrefix(pkg+"/", tree+"/") }

func TestImportsRunOneWay(t *testing.T) {
	layer := func(pkg string) int {
		return slices.IndexFunc([]string{"cmd", "daemon", "lsp", "agent", "index"}, func(name string) bool { return within(pkg, "jarvis/"+name) })
	}
	const plugin = "jarvis/editor-ext/nvim" // only files, for `jarvis install`
	// Each of these libraries is the business of the listed trees alone.
	owners := map[string][]string{
		"github.com/smacker/go-tree-sitter": {"jarvis/index/syntax"},
		"github.com/fsnotify/fsnotify":      {"jarvis/index/watch"},
		"github.com/sashabaranov/go-openai": {"jarvis/agent/model"},
		"database/sql":                      {"jarvis/daemon/store"},
		"github.com/jackc/pgx":              {"jarvis/daemon/store"},
		"github.com/go-sql-driver/mysql":    {"jarvis/daemon/store"},
		"modernc.org/sqlite":                {"jarvis/daemon/store"},
		"go.lsp.dev":                        {"jarvis/lsp", "jarvis/daemon", "jarvis/cmd"},
		"github.com/chromedp":               {"jarvis/agent/internal/browser"},
		"github.com/coder/acp-go-sdk":       {"jarvis/daemon/acp"},
		"github.com/modelcontextprotocol":   {"jarvis/daemon/mcp", "jarvis/daemon/internal/mcppool"},
		"github.com/fatih/color":            {"jarvis/cmd"},
		"charm.land":                        {"jarvis/cmd"},
		"github.com/charmbracelet":          {"jarvis/cmd"},
		plugin:                              {"jarvis/cmd"},
	}
	all := imports(t)
	Contains(t, strings.Join(all["jarvis/agent"], " "), "jarvis/index")
	Equal(t, all[plugin], []string{"embed"})
	for pkg, imported := range all {
		if layer(pkg) < 0 && pkg != plugin {
			t.Errorf("%s is outside the five layers", pkg)
		}
		for _, other := range imported {
			if within(other, "jarvis") && other != plugin && layer(other) < layer(pkg) {
				t.Errorf("%s imports %s, against the direction cmd → daemon → lsp → agent → index", pkg, other)
			}
			for library, trees := range owners {
				if within(other, library) && !slices.ContainsFunc(trees, func(tree string) bool { return within(pkg, tree) }) {
					t.Errorf("%s imports %s, which belongs to %v", pkg, other, trees)
				}
			}
		}
	}
}

func TestTheGoClientBringsInNeitherIndexNorAgent(t *testing.T) {
	all := imports(t)
	reached := []string{"jarvis/daemon/client"}
	for i := 0; i < len(reached); i++ {
		for _, other := range all[reached[i]] {
			if within(other, "jarvis") && !slices.Contains(reached, other) {
				reached = append(reached, other)
			}
		}
	}
	slices.Sort(reached)
	Equal(t, reached, []string{"jarvis/agent/event", "jarvis/daemon/client", "jarvis/daemon/internal/dial", "jarvis/daemon/internal/place", "jarvis/lsp/rpc", "jarvis/lsp/wire"})
}
