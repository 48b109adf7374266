package skill

import (
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"jarvis/agent/internal/savedtest"
	. "jarvis/index/testkit"
)

const plain = "---\nname: notes\ndescription: Write notes. Use when asked.\n---\n\n# Notes\nBe brief.\n"

func find(t *testing.T, content string) (found Set) {
	dir := t.TempDir()
	Write(t, dir, "notes/"+File, content)
	found.AddAll(dir, "user")
	return found
}

func TestASkillReadsTheSameHoweverItWasSaved(t *testing.T) {
	forms := savedtest.Forms(plain)
	maps.Copy(forms, map[string]string{
		"blank first":   "\n" + strings.ReplaceAll(plain, "---", "--- "),
		"bare CR":       strings.ReplaceAll(plain, "\n", "\r"),
		"from a page":   strings.ReplaceAll(plain, ": ", ":\u00a0"),
		"no name":       strings.Replace(plain, "name: notes\n", "", 1),
		"title as name": strings.Replace(plain, "name: notes", "name: My Notes", 1),
		"folded":        strings.Replace(plain, "Write notes. ", ">\n  Write notes.\n  ", 1),
		"unquoted hint": strings.Replace(plain, "name:", "argument-hint: [file] [flags]\nname:", 1),
		"more fields":   strings.Replace(plain, "name:", "license: MIT\nmetadata:\n  a: [1]\nallowed-tools: Bash(git:*)\nname:", 1),
	})
	for name, content := range forms {
		t.Run(name, func(t *testing.T) {
			found := find(t, content)
			Check(t, errors.Join(found.Problems...))
			s := found.Skills[0]
			Equal(t, []string{s.Name, s.Description, s.Body}, []string{"notes", "Write notes. Use when asked.", "# Notes\nBe brief."})
		})
	}
	Equal(t, find(t, strings.Replace(plain, "when asked", "when: asked", 1)).Skills[0].Description, "Write notes. Use when: asked.")
}

func TestABrokenSkillSaysWhy(t *testing.T) {
	for content, cause := range map[string]string{
		"":                                 "does not start with front matter",
		"---\nname: notes\n# Notes\n":      "does not start with front matter",
		"---\nname: notes\n---\n":          "has no description",
		"---\nname: notes\n\tx: [\n---\n":  "line 2: found a tab",
		plain + strings.Repeat("x", 1<<20): "over 256 KiB",
	} {
		found := find(t, content)
		Equal(t, found.Skills, nil)
		Fails(t, errors.Join(found.Problems...), "notes/SKILL.md is skipped", cause)
	}
	dir := Dir(t, "-- lower/skill.md --\n"+plain+"-- group/inner/SKILL.md --\n"+plain+"-- pipe/x --\n")
	Check(t, syscall.Mkfifo(filepath.Join(dir, "pipe", File), 0o600))
	var found Set
	found.AddAll(dir, "user")
	Equal(t, len(found.Skills), 1)
	Fails(t, errors.Join(found.Problems...), "lower/skill.md is skipped; name it SKILL.md", "pipe/SKILL.md is skipped")
}

// A skill that is taken has a name that a prompt can call, and one line of description.
func FuzzParse(f *testing.F) {
	f.Add(plain, "folder")
	f.Add("---\nname: two words\ndescription: |\n  a\n  b\n---\n", "a.b")
	f.Fuzz(func(t *testing.T, content, folder string) {
		s, err := Parse(content, folder)
		if err != nil {
			return
		}
		Equal(t, strings.Fields(s.Name), []string{s.Name})
		Lacks(t, s.Name, "/")
		Lacks(t, s.Description, "\n")
		Equal(t, s.Description != "" && len(s.Description) <= maxDescription+len("…"), true)
		Equal(t, s.Dir+s.Source, "") // which say what the model may read, so are not the file's to set
	})
}
