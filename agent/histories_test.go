package agent_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/client"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Random histories of a user and an agent. Every word that either writes is unique, so each can be
// traced: o is for the original's, t for typed and a for the agent's. SEEDS=1000 runs more.
func TestRandomHistoriesLoseNothing(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("SEEDS"))
	for seed := range uint64(max(seeds, 12)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, seed)
			moves := []func(){h.propose, h.propose, h.propose, h.typeText, h.typeText, h.writeOutside, h.save, h.accept, h.accept, h.reject, h.undo, h.redo}
			for range 60 {
				if h.IntN(30) == 0 {
					h.restart()
				}
				moves[h.IntN(len(moves))]()
				h.check()
			}
			h.undoEverything()
		})
	}
}

var (
	typedWord = regexp.MustCompile(` ?t\d+;`)
	typedLine = regexp.MustCompile(`(?m)^t\d+;( t\d+;)*\n`)
	agentWord = regexp.MustCompile(`a\d+;`)
)

const open, closed = "open", "closed" // the files; the editor has the first

type history struct {
	*rand.Rand
	*World
	client   Client
	editor   *Editor
	original map[string]string
	midLine  bool // the user also types within lines, which makes conflicts
	words    int
	typed    []string
	rejected []string
	landed   map[string]bool // the agent's words that have ever been in a file
	log      []string
}

func newHistory(t *testing.T, seed uint64) *history {
	h := &history{Rand: rand.New(rand.NewPCG(seed, 0)), World: New(t, ""), original: map[string]string{}, landed: map[string]bool{}, midLine: seed%3 == 0}
	for _, path := range []string{open, closed} {
		for range 12 {
			h.original[path] += []string{"}", "", h.word("o"), h.word("o"), h.word("o"), h.word("o")}[h.IntN(6)] + "\n"
		}
		Write(t, h.Root, path, h.original[path])
	}
	h.restart()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(strings.Join(h.log, "\n"))
		}
	})
	return h
}

func (h *history) word(by string) string {
	h.words++
	return fmt.Sprintf("%s%d;", by, h.words)
}

func (h *history) note(what ...any) { h.log = append(h.log, strings.TrimSpace(fmt.Sprintln(what...))) }

// restart saves first: until an editor replays its buffers, a new daemon knows only the disk.
func (h *history) restart() {
	if h.editor != nil {
		h.save()
		h.editor.Close()
	}
	h.note("restart")
	h.StartDaemon()
	h.client, h.editor = h.Connect(), h.OpenEditor(nil)
	h.editor.Open(open)
	h.editor.Settle()
}

func (h *history) text(path string) string {
	if path == open {
		return h.editor.Buffer(open)
	}
	return Read(h.T, h.Root, path)
}

func (h *history) propose() {
	path := []string{open, closed}[h.IntN(2)]
	words := strings.Fields(h.text(path))
	word, fresh := words[h.IntN(len(words))], h.word("a")
	step := Use("fs.write", Args{"path": "made/" + fresh, "content": fresh + "\n"})
	replace := func(old, next string) Step {
		return Use("fs.edit", Args{"path": path, "old_string": old, "new_string": next})
	}
	switch kind := h.IntN(7); {
	case kind < 2:
		step = replace(word+"\n", word+"\n"+fresh+"\n"+[]string{"", "}\n", "\n"}[h.IntN(3)])
	case kind < 4 && word[0] != 't':
		step = replace(word, fresh)
	case kind < 5 && word[0] != 't':
		step = replace("\n"+word+"\n", "\n")
	case kind < 6:
		step = replace(word, word+" "+fresh)
	}
	turn := mode([]string{"review", "review", "review", "auto"}[h.IntN(4)])
	turn.Continue = len(h.Model.Requests()) > 0 && h.IntN(4) > 0
	h.note("propose", turn.Overrides.Approval, turn.Continue, fmt.Sprintf("%q", step.Calls))
	h.Model.Add(step, Say("done"))
	h.call(func(c Client) { c.Run(turn) })
}

// call makes a request from the terminal. If that lands on disk, the editor reloads.
func (h *history) call(request func(Client)) {
	before := Read(h.T, h.Root, open)
	request(h.client)
	if now := Read(h.T, h.Root, open); now != before {
		Equal(h.T, h.editor.Buffer(open), before)
		h.editor.Shut(open)
		h.editor.Open(open)
	}
	h.editor.Settle()
}

// keystrokes returns something to type in content, and where.
func (h *history) keystrokes(content string) (line, column int, keys string) {
	lines, word := text.Lines(content), h.word("t")
	h.typed = append(h.typed, word)
	if line = h.IntN(len(lines) + 1); h.midLine && line < len(lines) && h.IntN(2) == 0 {
		return line, len(lines[line]) - 1, " " + word
	}
	return line, 0, word + "\n"
}

func (h *history) typeText() {
	line, column, keys := h.keystrokes(h.text(open))
	h.note("type")
	h.editor.Type(open, uint32(line), uint32(column), keys)
	h.editor.Settle()
}

func (h *history) writeOutside() {
	content := h.text(closed)
	line, column, keys := h.keystrokes(content)
	at := len(strings.Join(text.Lines(content)[:line], "")) + column
	h.note("write")
	Write(h.T, h.Root, closed, content[:at]+keys+content[at:])
}

func (h *history) save() {
	h.note("save")
	h.editor.Save(open)
	h.editor.Settle()
}

// someHunks returns a few hunks of any one conversation.
func (h *history) someHunks() (chosen []wire.Hunk, selection wire.Selection) {
	waiting := Must(h.client, wire.DaemonStatus, wire.None{}).Conversations
	if len(waiting) == 0 {
		return nil, selection
	}
	selection.Conversation = waiting[h.IntN(len(waiting))].ID
	for _, hunk := range Must(h.client, wire.DraftGet, selection).Hunks {
		if h.IntN(3) > 0 {
			chosen, selection.Hunks = append(chosen, hunk), append(selection.Hunks, hunk.ID)
		}
	}
	return chosen, selection
}

// try makes a request that may meet a conflict, in which case nothing may change.
func try[P any](h *history, method wire.Method[P, wire.Draft], params P) (err error) {
	before := h.everything()
	h.call(func(c Client) { _, err = client.Call(h.T.Context(), c.Client, method, params) })
	if h.note(method, err); err != nil {
		Equal(h.T, h.everything(), before)
		if !regexp.MustCompile(`conflict with|have changed since|nothing to (un|re)do`).MatchString(err.Error()) {
			h.T.Fatal(err)
		}
	}
	return err
}

func (h *history) accept() {
	if hunks, selection := h.someHunks(); len(hunks) > 0 {
		err := try(h, wire.DraftAccept, wire.AcceptParams{Selection: selection})
		Equal(h.T, err != nil, slices.ContainsFunc(hunks, func(hunk wire.Hunk) bool { return hunk.Conflict }))
	}
}

func (h *history) reject() {
	hunks, selection := h.someHunks()
	if len(hunks) == 0 {
		return
	}
	before := h.everything()
	Check(h.T, try(h, wire.DraftReject, wire.RejectParams{Selection: selection}))
	Equal(h.T, h.everything(), before)
	for _, hunk := range hunks {
		for _, word := range agentWord.FindAllString(hunk.Diff, -1) {
			if !h.landed[word] && regexp.MustCompile(`(?m)^\+.*`+word).MatchString(hunk.Diff) {
				h.rejected = append(h.rejected, word)
			}
		}
	}
}

func (h *history) undo() { _ = try(h, wire.LandingUndo, wire.UndoParams{}) }
func (h *history) redo() { _ = try(h, wire.LandingRedo, wire.UndoParams{}) }

// everything returns all that the user has.
func (h *history) everything() string {
	all := h.text(open) + "--\n" + h.text(closed) + "--\n"
	made, _ := filepath.Glob(filepath.Join(h.Root, "made", "*"))
	for _, path := range made {
		all += Read(h.T, "", path)
	}
	return all
}

func (h *history) check() {
	all := h.everything()
	h.note("   ", strings.ReplaceAll(all, "\n", "|"))
	for _, word := range h.typed {
		if n := strings.Count(all, word); n != 1 {
			h.T.Fatalf("the typed %s is there %d times", word, n)
		}
	}
	for _, word := range agentWord.FindAllString(all, -1) {
		if h.landed[word] = true; slices.Contains(h.rejected, word) {
			h.T.Fatalf("the rejected %s is there", word)
		}
	}
}

func (h *history) undoEverything() {
	order, whole := typedWord.FindAllString(h.everything(), -1), true
	for {
		err := try(h, wire.LandingUndo, wire.UndoParams{})
		if err != nil && strings.Contains(err.Error(), "nothing to undo") {
			break
		}
		if !h.midLine {
			Check(h.T, err)
		} else if err != nil { // the user typed in a line that had landed
			whole = false
			Check(h.T, try(h, wire.LandingUndo, wire.UndoParams{Partial: true}))
		}
		h.check()
	}
	Equal(h.T, typedWord.FindAllString(h.everything(), -1), order)
	if whole {
		untyped := typedWord.ReplaceAllString(typedLine.ReplaceAllString(h.everything(), ""), "")
		Equal(h.T, untyped, h.original[open]+"--\n"+h.original[closed]+"--\n")
	}
}
