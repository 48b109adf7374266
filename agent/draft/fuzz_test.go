package draft_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/draft"
	. "jarvis/index/testkit"
	"jarvis/index/text"
)

// spell makes a line of each byte, from so few that they repeat. The first byte also chooses the kind of file.
func spell(code []byte) draft.Content {
	c := draft.Content{Form: draft.Form{Mode: 0o644}}
	for _, b := range code[:min(len(code), 60)] {
		c.Text += []string{"\n", "}\n", "a\n", "b\n", "c\n", "d e\n", "f\r\n", "\xe9\n"}[b%8]
	}
	if len(code) > 0 {
		switch code[0] {
		case 'X':
			return draft.Content{Absent: true}
		case 'L':
			return draft.Link(strings.TrimSpace(c.Text) + "target")
		case 'B':
			c.Text += "\x00"
		case 'E':
			c.Mode = 0o755
		case 'N':
			c.Text += "end"
		}
	}
	return c
}

func reading(c draft.Content) draft.Reader {
	return func(string) (draft.Content, error) { return c, nil }
}

func roundTrip(t *testing.T, f draft.File) {
	encoded, err := json.Marshal(f)
	Check(t, err)
	var decoded draft.File
	Check(t, json.Unmarshal(encoded, &decoded))
	if decoded.Base != f.Base || !slices.Equal(decoded.Hunks, f.Hunks) {
		t.Fatalf("%+v was read back as %+v", f, decoded)
	}
}

func FuzzMerge(f *testing.F) {
	f.Add([]byte("23456"), []byte("27456"), []byte("234"))
	f.Add([]byte("N2121"), []byte("E212133"), []byte("X"))
	f.Add([]byte("X"), []byte("L2"), []byte("B2"))
	f.Fuzz(func(t *testing.T, a, b, c []byte) {
		base, proposed, typed := spell(a), spell(b), spell(c)
		file := draft.Change("f", base, proposed)
		Equal(t, file.Proposed(), proposed)
		Equal(t, len(file.Rebase(proposed).Hunks), 0)
		if back, changes := (draft.Draft{file}).Reverse(reading(proposed)).File("f"); changes {
			Equal(t, back.Proposed(), base)
		}

		merged := file.Rebase(typed)
		Equal(t, merged.Base, typed)
		Equal(t, draft.Draft{merged}.Only(draft.NotAmong(draft.Draft{file}.IDs())), nil)
		Equal(t, merged.Only(draft.IsConflict).Proposed(), typed)
		// A line goes only if the agent took one like it out, and comes only if the agent wrote it.
		balance := map[string]int{}
		weigh := func(content string, by int) {
			for _, line := range text.Lines(content) {
				balance[line] += by
			}
		}
		weigh(typed.Text, 1)
		weigh(merged.Proposed().Text, -1)
		for _, h := range file.Only(draft.Among(draft.Draft{merged}.Clean().IDs())).Hunks {
			weigh(h.Old, -1)
			weigh(h.New, 1)
		}
		for line, off := range balance {
			if off != 0 && (base.Text != "" || typed.Text != "\n") { // an editor's empty file may have one line
				t.Fatalf("the merge of %q and %q on %q is %d off in %q: %q", proposed.Text, typed.Text, base.Text, off, line, merged.Proposed().Text)
			}
		}
	})
}

// Whatever the agent and the user do in turn, the file can be shown, stored and read back.
func FuzzReview(f *testing.F) {
	f.Add([]byte("23456 p2756 t23356 f0 pE22 t2 a0 r1 u2345"))
	f.Add([]byte("X p23 t45 p67 f0 pX tL2 f0"))
	f.Fuzz(func(t *testing.T, script []byte) {
		steps := strings.Split(string(script), " ")
		file := draft.File{Path: "f", Base: spell([]byte(steps[0]))}
		for _, step := range steps[1:min(len(steps), 12)] {
			verb, content, chosen := (step + " ")[0], spell([]byte(step[min(len(step), 1):])), []string(nil)
			if len(file.Hunks) > 0 && step != "" {
				chosen = []string{file.Hunks[int(step[len(step)-1])%len(file.Hunks)].ID}
			}
			switch verb {
			case 'p':
				file = file.Propose(content)
				Equal(t, file.Proposed(), content)
			case 'a':
				file = file.Accept(draft.Among(chosen))
			case 'f':
				file = file.Force(draft.Among(chosen))
			case 'r':
				file = file.Only(draft.NotAmong(chosen))
			case 'u':
				file = append(draft.Draft{file}.Reverse(reading(content)), draft.File{Path: "f", Base: content})[0]
			default:
				file = file.Rebase(content)
			}
			roundTrip(t, file)
			shown := draft.Draft{}.With(file)
			Contains(t, shown.Show(), shown.IDs()...)
			Equal(t, len(shown.Summary()) > 0, len(shown) > 0)
			Lacks(t, shown.Patch(), shown.Conflicts().IDs()...)
		}
	})
}

func FuzzStoredForm(f *testing.F) {
	for _, file := range []draft.File{draft.Change("f", spell([]byte("2345")), spell([]byte("E27"))), draft.Change("\xe9", spell([]byte("X")), spell([]byte("2")))} {
		encoded, _ := json.Marshal(file)
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var file draft.File
		if json.Unmarshal(encoded, &file) == nil {
			roundTrip(t, file)
			Equal(t, file.Rebase(file.Proposed()).Base, file.Proposed())
			Contains(t, draft.Draft{}.With(file).Show(), draft.Draft{}.With(file).IDs()...)
		}
	})
}

func FuzzWords(f *testing.F) {
	f.Add("return a + b\n", "return a - 加 b\r\n")
	f.Fuzz(func(t *testing.T, old, next string) {
		oldRuns, nextRuns := draft.Words(old, next)
		for side, runs := range map[*string][]draft.Run{&old: oldRuns, &next: nextRuns} {
			var joined strings.Builder
			for _, run := range runs {
				joined.WriteString(run.Text)
			}
			Equal(t, joined.String(), *side)
		}
		follow, last := draft.Follow(old, next), 0
		for line := range len(text.Lines(old)) {
			if follow(line) < last || follow(line) > len(text.Lines(next)) {
				t.Fatalf("line %d went to %d", line, follow(line))
			}
			last = follow(line)
		}
	})
}
