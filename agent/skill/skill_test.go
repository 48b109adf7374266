package skill

import (
	"errors"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "jarvis/index/testkit"
	"jarvis/index/text"
)

const plain = "---\nname: notes\ndescription: Write notes. Use when asked.\n---\n\n# Notes\nBe brief.\n"

func find(t *testing.T, content string) (found Set) {
	dir := t.TempDir()
	Write(t, dir, "notes/"+File, content)
	found.AddAll(dir, "user")
	return found
}

func TestASkillReadsTheSameHoweverItWasSaved(t *testing.T) {
	for name, content := range map[string]string{
		"plain":         plain,
		"Windows":       string(text.UTF8.Encode(strings.ReplaceAll(plain, "\n", "\r\n"))),
		"UTF-16":        string(text.UTF16LE.Encode(plain)),
		"blank first":   "\n" + strings.ReplaceAll(plain, "---", "--- "),
		"no name":       strings.Replace(plain, "name: notes\n", "", 1),
		"title as name": strings.Replace(plain, "name: notes", "name: My Notes", 1),
		"folded":        strings.Replace(plain, "Write notes. ", ">\n  Write notes.\n  ", 1),
		"unquoted hint": strings.Replace(plain, "name:", "argument-hint: [file] [flags]\nname:", 1),
		"more fields":   strings.Replace(plain, "name:", "license: MIT\nmetadata:\n  a: [1]\nallowed-tools: Bash(git:*)\nname:", 1),
	} {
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
