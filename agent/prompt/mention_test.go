package prompt_test

import (
	"path"
	"strings"
	"testing"

	"jarvis/agent/prompt"
	. "jarvis/index/testkit"
)

// A file that completion offers is found again in the prompt.
func FuzzMention(f *testing.F) {
	f.Add("my notes/加.md", "Look at")
	f.Add("app/(shop)/[id]", "me@example.com and")
	f.Add("a.", "")
	f.Add("C#/a.cs", "")
	f.Fuzz(func(t *testing.T, file, before string) {
		for _, name := range prompt.Mentioned(before) {
			Contains(t, before, name)
		}
		if file != path.Clean(file) || strings.ContainsAny(file, "\"\n") || strings.Contains(path.Base(file), "#") { // no mention can hold those
			return
		}
		said := strings.ReplaceAll(before, "@", "") + " " + prompt.Mention{Path: file}.String() + ", please"
		Equal(t, prompt.Mentioned(said), []string{file})
	})
}
