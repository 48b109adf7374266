package edit_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "jarvis/index/testkit"
	"jarvis/index/text"
)

// Few different lines, so that context repeats, and many that look like parts of a patch.
var (
	someLines = []string{"a", "a", "a", "a", "b", "b", "", "", "\ta", "    a", "a ", "“a”", "\xe9", "a\rb",
		"- ", "-- a/f", "++ b/f", "@@ -1 +1 @@", "```", `\ No newline at end of file`, "*** End Patch", "diff --git a/f b/f"}
	someNames = []string{"f%d", "a/f%d", "b/b/f%d", "two words %d", "é%d", "q\"%d", "tab\t%d", "x b/y%d"}
)

type author struct{ *rand.Rand }

// seeds runs a test once for each seed. EDIT_SEEDS asks for a longer search.
func seeds(t *testing.T, run func(t *testing.T, a author)) {
	count := 2
	_, _ = fmt.Sscan(os.Getenv("EDIT_SEEDS"), &count)
	for seed := range uint64(count) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { run(t, author{rand.New(rand.NewPCG(seed, 0))}) })
	}
}

// revise changes a few places in content. Its style sets how varied the lines and their endings are.
func (a author) revise(content string, style, places, size int) string {
	words := someLines[:[]int{5, 8, len(someLines)}[style%3]]
	endings := [][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}}[style/3%3]
	lines := text.Lines(content)
	for range places {
		added := make([]string, a.IntN(size))
		for i := range added {
			added[i] = words[a.IntN(len(words))] + endings[a.IntN(len(endings))]
		}
		at := a.IntN(len(lines) + 1)
		lines = slices.Replace(lines, at, min(at+a.IntN(3), len(lines)), added...)
	}
	if content = strings.Join(lines, ""); a.IntN(5) == 0 {
		return strings.TrimSuffix(content, "\n")
	}
	return content
}

func (a author) name(i int) string { return fmt.Sprintf(someNames[a.IntN(len(someNames))], i) }

// change returns the files with most edited, and some deleted, renamed, copied or new.
func (a author) change(before files, firstNew int) files {
	after := files{}
	for i, name := range slices.Sorted(maps.Keys(before)) {
		switch other := a.name(firstNew + i); a.IntN(10) {
		case 0:
		case 1:
			after[other] = a.revise(before[name], i, a.IntN(2), 3)
		case 2:
			after[name], after[other] = before[name], a.revise("", i, 1, 4)
		case 3:
			after[other] = a.revise(before[name], i, a.IntN(2), 3)
			fallthrough
		default:
			after[name] = a.revise(before[name], i, 3, 3)
		}
	}
	return after
}

func (a author) tree() files {
	tree := files{}
	for i := range 40 {
		tree[a.name(i)] = a.revise("", i, 1, 50)
	}
	return tree
}

func replaceTree(t *testing.T, dir string, old, next files) {
	for name := range old {
		Check(t, os.Remove(filepath.Join(dir, name)))
	}
	for name, content := range next {
		Write(t, dir, name, content)
	}
}

var (
	gitOnlyLines = regexp.MustCompile(`(?m)^diff --git .*\nindex .*\n`)
	hunkHeading  = regexp.MustCompile(`(?m)^(@@ -\S+ \+\S+ @@).*`)
)

func TestWhatGitWritesGivesTheCommittedBytes(t *testing.T) {
	seeds(t, func(t *testing.T, a author) {
		dir, first := t.TempDir(), a.tree()
		replaceTree(t, dir, nil, first)
		Commit(t, dir)
		last := first
		for i := 1; i <= 2; i++ {
			next := a.change(last, 100*i)
			replaceTree(t, dir, last, next)
			Git(t, dir, "add", "-A")
			Git(t, dir, "commit", "-qm", "Change\n\n- this\n---\ndiff --git a/f b/f\nindex 1..2\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b")
			last = next
		}
		check := func(name, patch string) {
			for _, patch := range []string{patch, savedOnWindows(patch)} {
				got, _, err := apply(patch, first)
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				Equal(t, got, last)
			}
		}
		for _, command := range []string{
			"diff HEAD~2", "diff -U0 HEAD~2", "diff -U1 -C --find-copies-harder HEAD~2", "diff --no-prefix HEAD~2",
			"-c core.quotePath -c diff.mnemonicPrefix -c diff.suppressBlankEmpty diff HEAD~2",
			"format-patch --stdout -2 -C --cover-letter", "format-patch --stdout -2 --no-signature",
			"format-patch --stdout -2 --attach", "diff --src-prefix=old/ --dst-prefix=new/ HEAD~2", "log -p --stat --reverse -2",
		} {
			check(command, Git(t, dir, strings.Fields(command)...))
		}
		plain := gitOnlyLines.ReplaceAllString(Git(t, dir, "diff", "HEAD~2"), "")
		check("as Jarvis prints it", hunkHeading.ReplaceAllString(plain, "$1 3fa9c1"))
	})
}

// Where a file has changed since its patch was made, git's search decides.
func TestAPatchLandsWhereGitPutsIt(t *testing.T) {
	seeds(t, func(t *testing.T, a author) {
		dir, base, edited, moved := t.TempDir(), files{}, files{}, files{}
		for i := range 60 {
			name := fmt.Sprint("f", i)
			base[name] = a.revise("", i, 1, 60) + "end\n"
			edited[name], moved[name] = a.revise(base[name], i, 3, 3), a.revise(base[name], i, 2, 6)
		}
		replaceTree(t, dir, nil, base)
		Commit(t, dir)
		replaceTree(t, dir, nil, edited)
		diff := Git(t, dir, "diff", fmt.Sprint("-U", 1+a.IntN(3)))
		replaceTree(t, dir, nil, moved)

		cmd := exec.Command("git", "apply", "--reject") // it leaves NAME.rej where it refuses
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(diff)
		out, _ := cmd.CombinedOutput()
		Contains(t, string(out), "cleanly")
		for _, section := range strings.Split("\n"+diff, "\ndiff --git a/")[1:] {
			name, _, _ := strings.Cut(section, " ")
			if _, err := os.Stat(filepath.Join(dir, name+".rej")); err == nil {
				continue
			}
			patch := "diff --git a/" + section + "\n"
			got, _, err := apply(patch, files{name: moved[name]})
			if want := Read(t, dir, name); err != nil || got[name] != want {
				t.Errorf("%q on %q\ngives %q, %v\nand git %q", patch, moved[name], got[name], err, want)
			}
		}
	})
}
