package draft_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/draft"
	. "jarvis/index/testkit"
	"jarvis/index/text"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

// lines turns "a b" into two lines.
func lines(words string) draft.Content {
	return draft.Content{Text: strings.ReplaceAll(words+" ", " ", "\n")}
}

func propose(base, proposed draft.Content) draft.File {
	return draft.File{Path: "f", Base: base}.Propose(proposed)
}

func TestRebase(t *testing.T) {
	for _, c := range []struct {
		name, base, agent, user, merged string
		pending, conflicts              int
	}{
		{"typing above", "a b c", "a b C", "new a b c", "new a b C", 1, 0},
		{"typing on the next line", "a b c", "a B c", "a b typed", "a B typed", 1, 0},
		{"a line opened just above", "a b c", "a B c", "a new b c", "a new B c", 1, 0},
		{"the same line", "a b c d e", "a B c d E", "a mine c d e", "a mine c d E", 2, 1},
		{"the line deleted", "a b c", "a B c", "a c", "a c", 1, 1},
		{"both insert at one place", "a b", "a X b", "a mine b", "a mine b", 1, 1},
		{"two like functions swapped", "load x y save x y", "load x Y save x y", "save x y load x y", "save x y load x y", 1, 1},
		{"its function deleted, and a like one renamed", "a x y b x y", "a x y b x Y", "a2 x y", "a2 x y", 1, 1},
		{"its function renamed", "a x y b x y", "a x y b x Y", "a x y b2 x y", "a x y b2 x Y", 1, 0},
		{"typed out", "a b c d", "a B c D", "a B c d", "a B c D", 1, 0},
		{"an insertion typed out beside other typing", "a b c", "a b X c", "a mine X c", "a mine X c", 0, 0},
		{"the same line typed somewhere else", "a b c", "a X b c", "a b X c", "a X b X c", 1, 0},
		{"a deletion typed out", "a b c", "a c", "a c", "a c", 0, 0},
		{"a repeated line typed out", "a x x b c", "a x x x b C", "top a x x x b c", "top a x x x b C", 1, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := propose(lines(c.base), lines(c.agent))
			rebased := draft.Draft{f.Rebase(lines(c.user))}
			Equal(t, rebased[0].Proposed(), lines(c.merged))
			Equal(t, len(rebased.IDs()), c.pending)
			Equal(t, len(rebased.Conflicts().IDs()), c.conflicts)
			Equal(t, rebased.Only(draft.NotAmong(draft.Draft{f}.IDs())), nil)
		})
	}
}

func TestAHunkInALookAlikeStaysAConflictUntilItsPlaceIsBack(t *testing.T) {
	swapped := propose(lines("load x y save x y"), lines("load x Y save x y")).Rebase(lines("save x y load x y"))
	Equal(t, swapped.Rebase(lines("top save x y load x y")).Hunks[0].Conflict, true)
	Equal(t, swapped.Rebase(lines("load x y save x y")).Proposed(), lines("load x Y save x y"))
}

func TestAMissingFinalNewlineNeverJoinsLines(t *testing.T) {
	f := propose(lines("a"), lines("a b")).Rebase(draft.Content{Text: "a"})
	Equal(t, f.Hunks[0].Conflict, true)
}

func TestCreationAndDeletionConflictWithTheUsersFile(t *testing.T) {
	absent := draft.Content{Absent: true}
	Equal(t, propose(absent, lines("new")).Rebase(lines("mine")).Proposed(), lines("mine"))
	Equal(t, propose(lines("old"), absent).Rebase(lines("old mine")).Proposed(), lines("old mine"))
	Equal(t, propose(lines("old"), lines("old new")).Rebase(absent).Proposed(), absent)
}

func TestAnIDChangesOnlyWithItsText(t *testing.T) {
	first := propose(lines("a b c d e"), lines("A b c d E"))
	second := first.Propose(lines("A b c d other"))
	Equal(t, second.Hunks[0].ID, first.Hunks[0].ID)
	if second.Hunks[1].ID == first.Hunks[1].ID {
		t.Error("a hunk kept its id although its text changed")
	}
}

func TestTheStoredFormKeepsEveryByte(t *testing.T) {
	f := propose(draft.Content{Text: "\xe9\nb\n"}, draft.Content{Text: "\xe9\xe9\nb\n"})
	encoded, err := json.Marshal(f)
	Check(t, err)
	var decoded draft.File
	Check(t, json.Unmarshal(encoded, &decoded))
	Equal(t, decoded, f)
}

func randomContent(r *rand.Rand) draft.Content {
	var content strings.Builder
	for range r.IntN(30) {
		fmt.Fprintf(&content, "%s\n", []string{"", "}", "a", "b", "-- c", "d\r"}[r.IntN(6)])
	}
	return draft.Content{Text: content.String() + []string{"", "", "end"}[r.IntN(3)]}
}

func mutate(r *rand.Rand, content draft.Content) draft.Content {
	all := text.Lines(content.Text)
	for range 1 + r.IntN(4) {
		at := r.IntN(len(all) + 1)
		all = slices.Replace(all, at, min(at+r.IntN(3), len(all)), []string{"", "a\n", "}\n\n", "new\n"}[r.IntN(4)])
	}
	return draft.Content{Text: strings.Join(all, "")}
}

func TestAcceptingInAnyOrderGivesTheProposal(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		base := randomContent(r)
		proposed := mutate(r, base)
		f := propose(base, proposed)
		for len(f.Hunks) > 0 {
			f = f.Accept(draft.Among([]string{f.Hunks[r.IntN(len(f.Hunks))].ID}))
		}
		if f.Base != proposed {
			t.Fatalf("seed %d: got %q, want %q", seed, f.Base.Text, proposed.Text)
		}
	}
}

// This is what an editor's buffer looks like after a landing, or when its edit comes late.
func TestHunksThatAreInTheTextAlreadyDisappear(t *testing.T) {
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 0))
		base := randomContent(r)
		f := propose(draft.Content{Text: "top\n" + base.Text}, draft.Content{Text: "top\n" + mutate(r, base).Text})
		for _, typed := range []string{"", "typed above\n"} {
			if left := f.Rebase(draft.Content{Text: typed + f.Proposed().Text}).Hunks; len(left) > 0 {
				t.Fatalf("seed %d: %+v is left of %+v, after %q", seed, left, f, typed)
			}
		}
	}
}

func TestGitAppliesThePatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, withEmptyFile := range []bool{false, true} {
		dir := Dir(t, "-- gone --\nold\n")
		absent := draft.Content{Absent: true}
		pending := draft.Draft{}.With(
			draft.File{Path: "gone", Base: lines("old")}.Propose(absent),
			draft.File{Path: "new folder/加 \"算\".txt", Base: absent}.Propose(lines("new")),
		)
		if withEmptyFile {
			pending = pending.With(draft.File{Path: "__init__.py", Base: absent}.Propose(draft.Content{}))
		}
		for i := range 200 {
			f := draft.File{Path: fmt.Sprint("f", i), Base: randomContent(r)}
			Write(t, dir, f.Path, f.Base.Text)
			pending = pending.With(f.Propose(mutate(r, f.Base)))
		}
		patch := filepath.Join(t.TempDir(), "patch")
		Write(t, "", patch, pending.Patch())
		Git(t, dir, "apply", patch)
		for _, f := range pending {
			content, err := os.ReadFile(filepath.Join(dir, f.Path))
			Equal(t, draft.Content{Text: string(content), Absent: err != nil}, f.Proposed())
		}
	}
}
