package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

// testdata/README.md says what each release's folder holds. `make fixtures` writes it.
const (
	releases      = "../../testdata/releases"
	keptWorkspace = "JARVIS_DB_WORKSPACE=shop"
)

// An answer is what a release printed for a command.
type answer struct {
	Command []string `json:"command"`
	Lines   []any    `json:"lines"`
}

func decodeAll[T any](t testing.TB, text string) (values []T) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value T
		Check(t, decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}

// shapedLike leaves out of a decoded value the fields that an earlier one did not have, since releases may add some.
func shapedLike(earlier, value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields, _ := earlier.(map[string]any)
		for name := range value {
			if field, had := fields[name]; had {
				value[name] = shapedLike(field, value[name])
			} else {
				delete(value, name)
			}
		}
	case []any:
		items, _ := earlier.([]any)
		for i := range min(len(items), len(value)) {
			value[i] = shapedLike(items[i], value[i])
		}
	}
	return value
}

func (s shell) stillPrints(earlier []any, command ...string) {
	s.T.Helper()
	Equal(s.T, shapedLike(earlier, decodeAll[any](s.T, s.jarvis(command...))), any(earlier))
}

// A keptShop is a release's sample workspace, as it was when the stores were closed.
type keptShop struct {
	shell
	dir string // the release's
}

func openKeptShop(t *testing.T, dir string) keptShop {
	t.Parallel()
	s := keptShop{newShell(t, ""), dir}
	s.Env = append(s.Env, keptWorkspace)
	type snapshot struct {
		Files []struct {
			Path, Text string
			Base64     []byte
		}
	}
	for _, f := range decodeAll[snapshot](t, Read(t, dir, "present.json"))[0].Files {
		Write(t, s.Root, f.Path, f.Text+string(f.Base64))
	}
	Commit(t, s.Root)
	return s
}

func (s keptShop) hasTheFilesOf(snapshot string) {
	s.T.Helper()
	s.stillPrints(decodeAll[any](s.T, Read(s.T, s.dir, snapshot)), "export", "snapshot")
}

// isWhole checks that the store says all that it said to the release, and that work goes on from there.
func (s keptShop) isWhole(answers string) {
	for _, a := range decodeAll[answer](s.T, Read(s.T, s.dir, answers)) {
		s.stillPrints(a.Lines, a.Command...)
	}
	s.jarvis("accept")
	s.hasTheFilesOf("accepted.json")
	s.jarvis("undo")
	s.hasTheFilesOf("present.json")
	s.jarvis("undo")
	s.hasTheFilesOf("undone.json")

	s.Model.Add(Say("Still here."))
	Equal(s.T, s.jarvis("run", "--continue", "Are you there?"), "Still here.\n")
	Contains(s.T, s.Model.Last().Text(), "Tidy the shop", "The shop is tidy.")

	s.Model.Add(Say("Resumed."))
	s.jarvis("run", "--conversation", "rough")
	Contains(s.T, s.Model.Last().Text(), "Earlier, a sign was drawn.", "This one is held")
	Lacks(s.T, s.Model.Last().Text(), "This is taken back", "This is withdrawn")
}

// The paths are spelt out, since a release that looked elsewhere would lose what is there.
func TestWhatUsersSetUpIsStillFound(t *testing.T) {
	t.Parallel()
	s := newShell(t, "-- .jarvis/config.toml --\n[approval]\nmode = 'ask'\n")
	Write(t, s.Home, dataFolder(s.Root)+"/trusted", "")
	Equal(t, s.status().Approval, "ask")
	Write(t, s.Home, ".local/share/jarvis/plugins/kit/plugin.json", `{"$schema": "", "name": "kit", "version": "1", "description": "d", "skills": ["tidy"],
		"mcp_servers": {"m": {"command": "true"}}, "author": "", "homepage": "", "repository": "", "license": "", "keywords": []}`)
	Write(t, s.Home, ".local/share/jarvis/plugins/kit/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\nTidy up.\n")
	Contains(t, s.jarvis("skills"), "tidy (plugin kit)")
}

func dataFolder(root string) string {
	sum := sha256.Sum256([]byte(root))
	return fmt.Sprintf(".local/share/jarvis/workspaces/%x", sum[:8])
}

func TestWhatEachReleaseWroteStillOpens(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(filepath.Join(releases, release)); err != nil {
		t.Errorf("%v; run `make fixtures`", err)
	}
	dirs, _ := filepath.Glob(releases + "/*")
	for _, dir := range dirs {
		t.Run(filepath.Base(dir)+"/sqlite", func(t *testing.T) {
			s := openKeptShop(t, dir)
			Write(t, s.Home, dataFolder(s.Root)+"/store.db", Read(t, dir, "sqlite/store.db"))
			s.isWhole("sqlite/answers.jsonl")
		})
		t.Run(filepath.Base(dir)+"/json", func(t *testing.T) {
			s := openKeptShop(t, dir)
			Check(t, os.CopyFS(s.Home+"/store", os.DirFS(dir+"/json/store")))
			s.Env = append(s.Env, "JARVIS_DB_URL=json://"+s.Home+"/store")
			s.isWhole("json/answers.jsonl")
		})
		t.Run(filepath.Base(dir)+"/documents", func(t *testing.T) {
			s := openKeptShop(t, dir)
			for _, step := range [][2]string{{"changes.json", "accepted.json"}, {"undone.json", "undone.json"}} {
				Write(t, s.Home, step[0], Read(t, dir, step[0]))
				s.jarvis("import", filepath.Join(s.Home, step[0]))
				s.jarvis("accept")
				s.hasTheFilesOf(step[1])
				s.jarvis("undo")
			}
		})
	}
}
