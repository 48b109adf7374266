package edit_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"jarvis/agent/internal/edit"
	. "jarvis/index/testkit"
	"jarvis/index/text"
)

func FuzzReplace(f *testing.F) {
	for _, c := range replacements {
		f.Add(c.content, c.old, c.next, c.all)
	}
	f.Fuzz(func(t *testing.T, content, old, next string, all bool) {
		got, err := edit.Replace(content, old, next, all)
		if err == nil && !all && !isSplice(letters(content), letters(old), letters(next), letters(got.Text)) {
			t.Fatalf("other letters changed than the edit's: %q", got.Text)
		}
		if strings.Contains(content+old+next, "\r") || !strings.HasSuffix(content, "\n") || old == "" || old == next {
			return
		}
		onWindows, windowsErr := edit.Replace(savedOnWindows(content), old, next, all)
		Equal(t, fmt.Sprint(windowsErr), fmt.Sprint(err))
		Equal(t, onWindows.Text, savedOnWindows(got.Text))

		switch first := strings.Index(content, old); {
		case first < 0 || !utf8.ValidString(old): // half a character matches nothing
		case !all && first != strings.LastIndex(content, old):
			Fails(t, err, "add surrounding lines")
		case err != nil:
			Fails(t, err, "inside a longer word")
		case len(got.Forgiven) == 0:
			Equal(t, got.Text, strings.ReplaceAll(content, old, next))
		default: // new lines took the file's tabs
			Equal(t, got.Forgiven, []string{"indentation"})
			Contains(t, content, "\t")
		}
	})
}

// letters returns what no looseness may touch.
func letters(s string) string { return strings.Join(words(s), "") }

func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') })
}

func isSplice(before, old, next, after string) bool {
	for i := range len(before) + 1 {
		if rest, ok := strings.CutPrefix(before[i:], old); ok && len(after) == i+len(next)+len(rest) &&
			after[:i] == before[:i] && strings.HasPrefix(after[i:], next) && strings.HasSuffix(after, rest) {
			return true
		}
	}
	return false
}

func addPatches(f *testing.F, archives ...string) {
	for _, archive := range archives {
		for _, c := range patchCases(f, archive) {
			f.Add(c.patch, c.before["f"])
		}
	}
}

func FuzzUnified(f *testing.F) {
	addPatches(f, "unified", "git")
	f.Fuzz(func(t *testing.T, patch, content string) {
		checkPatch(t, patch, content)

		// Any two texts make a right diff too.
		before, after := content, patch
		if before == after || strings.Contains(before+after, "\x00") {
			return
		}
		hunk := fmt.Sprintf("@@ -%d,%d +1,%d @@ 3fa9c1\n", min(len(before), 1), len(text.Lines(before)), len(text.Lines(after))) + wholeBody(before, after)
		for _, header := range []string{"", "diff --git a/f b/f\nindex 1..2 100644\n"} {
			got, _, err := apply(header+"--- a/f\n+++ b/f\n"+hunk, files{"f": before})
			Check(t, err)
			Equal(t, got["f"], after)
		}
	})
}

func FuzzEnvelope(f *testing.F) {
	addPatches(f, "envelope")
	f.Fuzz(func(t *testing.T, patch, content string) {
		checkPatch(t, patch, content)
		checkPatch(t, "*** Begin Patch\n*** Update File: f\n"+patch+"\n*** End Patch\n", content)

		// Any two texts make a right patch too, which fits either line ending.
		before, after := content+"\n", patch+"\n"
		if strings.ContainsAny(before+after, "\x00\r") {
			return
		}
		right := "*** Begin Patch\n*** Update File: f\n" + wholeBody(before, after) + "*** Add File: g\n" + signed("+", text.Lines(after)) + "*** End Patch\n"
		got, notes, err := apply(right, files{"f": before})
		Check(t, err)
		Equal(t, got["g"], after)
		if !strings.Contains(notes, "indentation") || !strings.Contains(before, "\t") {
			Equal(t, got["f"], after)
		}
		onWindows, _, err := apply(right, files{"f": savedOnWindows(before)})
		Check(t, err)
		Equal(t, onWindows["f"], savedOnWindows(got["f"]))
	})
}

// wholeBody returns a hunk's body that turns one whole text into another.
func wholeBody(before, after string) string {
	old, next := text.Lines(before), text.Lines(after)
	same := 0
	for same < min(len(old), len(next)) && old[same] == next[same] {
		same++
	}
	return signed(" ", old[:same]) + signed("-", old[same:]) + signed("+", next[same:])
}

func signed(sign string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(sign + line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
	return out.String()
}

var mailOrSignature = regexp.MustCompile(`(?m)^\x{FEFF}?(From |Subject: |-- \r?$)`)

// checkPatch checks what must hold of any input that is taken for a patch.
func checkPatch(t *testing.T, patch, content string) {
	patches, err := edit.ParsePatch(patch)
	if !strings.Contains(patch, "\r") {
		onWindows, windowsErr := edit.ParsePatch(savedOnWindows(patch))
		Equal(t, fmt.Sprint(onWindows, windowsErr), fmt.Sprint(patches, err))
	}
	if err != nil {
		Contains(t, err.Error(), "; ") // a remedy follows the cause
		return
	}
	var written strings.Builder
	for _, p := range patches {
		if p.From+p.To == "" || strings.Contains(p.From+p.To, "\x00") {
			t.Fatalf("a patch names %q and %q", p.From, p.To)
		}
		checkApply(t, p, content)
		for _, h := range p.Hunks {
			_, next := h.Sides()
			written.WriteString(letters(next))
		}
	}
	if mailOrSignature.MatchString(patch) {
		return
	}
	for line := range strings.Lines(patch) {
		if line[0] == '+' && !strings.HasPrefix(line, "+++ ") && !strings.Contains(written.String(), letters(line)) {
			t.Fatalf("the added line %q was dropped", line)
		}
	}
}

// checkApply checks that the file loses and gains just the words that the hunks do.
func checkApply(t *testing.T, p edit.Patch, content string) {
	got, err := p.Apply(content)
	if err != nil {
		Contains(t, err.Error(), "hunk", "; ")
		return
	}
	balance := map[string]int{}
	count := func(s string, weight int) {
		for _, word := range words(s) {
			balance[word] += weight
		}
	}
	count(content, 1)
	count(got.Text, -1)
	for _, h := range p.Hunks {
		old, next := h.Sides()
		count(old, -1)
		count(next, 1)
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(balance)), func(n int) bool { return n != 0 }) {
		t.Fatalf("words were lost or made up in %q: %v", got.Text, balance)
	}
}
