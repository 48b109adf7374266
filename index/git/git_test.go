package git_test

import (
	"os"
	"strings"
	"testing"

	"jarvis/index/git"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

func FuzzBranch(f *testing.F) {
	for _, head := range []string{"ref: refs/heads/a/加\n", "ref:refs/heads/a\r\n", "ref: refs/heads/a\u3000\n", strings.Repeat("a", 40)} {
		f.Add(head)
	}
	dir := Dir(f, "")
	Git(f, dir, "init", "-q")
	f.Fuzz(func(t *testing.T, head string) {
		Write(t, dir, ".git/HEAD", head)
		got := git.Branch(dir)
		// A HEAD that git refuses, or would cut at a NUL, has no right answer.
		if target, err := git.Run(t.Context(), dir, "symbolic-ref", "HEAD"); err == nil && !strings.Contains(head, "\x00") {
			want, onBranch := strings.CutPrefix(strings.TrimSuffix(target, "\n"), "refs/heads/")
			Equal(t, got, map[bool]string{true: want}[onBranch])
		} else if !strings.HasPrefix(head, "ref:") {
			Equal(t, got, "")
		}
	})
}
