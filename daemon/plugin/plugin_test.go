package plugin

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"jarvis/index/lineage"
	"jarvis/index/testkit"
)

const (
	kit = `{
  // Comments and trailing commas are allowed.
  "name": "kit", "version": "1.0.0", "description": "工具",
  "skills": ["skills/notes"],
  "mcp_servers": {"a": "node a.js 'b c'", "b": {"url": "https://example.com", "headers": {"X": "${Y}"}}},
}
// the end`
	notes = "-- skills/notes/SKILL.md --\n---\nname: notes\ndescription: Write notes.\n---\nBe brief.\n"
)

func read(t testing.TB, dir, manifest string) (Plugin, error) {
	testkit.Write(t, dir, Manifest, manifest)
	return Read(dir)
}

func TestAManifestAsPeopleSaveIt(t *testing.T) {
	dir := testkit.Dir(t, notes)
	want, err := read(t, dir, kit)
	testkit.Check(t, err)
	testkit.Equal(t, []any{want.Description, len(want.Skills), want.MCPServers["a"].Args}, []any{"工具", 1, []string{"a.js", "b c"}})
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(kit)
	testkit.Check(t, err)
	for _, saved := range []string{"\ufeff" + kit, wide, strings.ReplaceAll(kit, "\n", "\r\n"), "\n" + strings.ReplaceAll(kit, "\n", "\n \n")} {
		got, err := read(t, dir, saved)
		testkit.Check(t, err)
		testkit.Equal(t, []any{got.Name, got.Description, got.Skills, got.MCPServers}, []any{want.Name, want.Description, want.Skills, want.MCPServers})
	}
}

func TestABadManifestIsExplained(t *testing.T) {
	dir := testkit.Dir(t, notes)
	for manifest, want := range map[string]string{
		"[]": "it cannot be a JSON array", `{"skills": "a"}`: "skills cannot be a JSON string", "{\n'a'": "line 2",
		kit + strings.Repeat(" ", maxManifestBytes): "over 1 MiB",
	} {
		_, err := read(t, dir, manifest)
		testkit.Fails(t, err, want)
	}
}

// A plugin that is accepted has a name for a folder, keeps to its own, and has something to offer.
func FuzzManifest(f *testing.F) {
	f.Add(kit)
	f.Add(`{"name": "a", "skills": ["skills", "./skills/notes/SKILL.md", "../x"], "mcp_servers": {"s": {"command": "x", "args": ["y"], "env": {"A": "b"}}}}`)
	dir := testkit.Dir(f, notes)
	f.Fuzz(func(t *testing.T, manifest string) {
		p, err := read(t, dir, manifest)
		if err != nil {
			testkit.Contains(t, err.Error(), "; ") // a remedy
			return
		}
		testkit.Equal(t, []bool{filepath.Base(p.Name) == p.Name, filepath.IsLocal(p.Name), len(p.Skills)+len(p.MCPServers)+len(p.Problems) > 0}, []bool{true, true, true})
		for _, s := range p.Skills {
			testkit.Equal(t, lineage.Within(s.Path, dir), true)
		}
		for _, server := range p.MCPServers {
			testkit.Equal(t, server.Command == "", server.URL != "")
		}
	})
}
