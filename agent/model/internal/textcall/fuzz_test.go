package textcall

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"jarvis/agent/model"
	. "jarvis/index/testkit"
)

// filtered writes a text in pieces of so many characters.
func filtered(text string, size int) (passed string, calls []model.Call) {
	f := Filter{Tools: []model.Tool{{Name: "fs_read"}}, Pass: func(piece string) { passed += piece }}
	for piece := range slices.Chunk([]rune(text), size) {
		f.Write(string(piece))
	}
	calls = f.Finish(false)
	return passed, calls
}

func TestARunOfBlankLinesIsNotHeld(t *testing.T) {
	passed := 0
	f := Filter{Tools: []model.Tool{{Name: "fs_read"}}, Pass: func(piece string) { passed += len(piece) }}
	f.Write(strings.Repeat("\n", 4*maxUndecided))
	Equal(t, passed, 4*maxUndecided)
}

// No text is lost but calls, each call is usable, and the size of the pieces makes no difference.
func FuzzFilter(f *testing.F) {
	const call = `{"name": "fs.read", "arguments": {"path": "a"}}`
	for _, seed := range []string{
		call, "```json\n[" + call + "]\n```", "Let me see.\n<tool_call>" + call + "</tool_call>", "```\n<tool_call>" + call + "\n```", "    " + call, "\n \n<tool_call>" + call,
		`<｜DSML｜tool_calls><｜DSML｜invoke name="fs_read"><｜DSML｜parameter name="n" string="false">1</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜tool_calls>`,
	} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		if !utf8.ValidString(text) {
			t.Skip("it comes out of JSON")
		}
		passed, calls := filtered(text, len(text)+1)
		if !strings.HasPrefix(text, passed) || (passed == text) != (len(calls) == 0) {
			t.Fatalf("it passed %q, and found %v", passed, calls)
		}
		for _, call := range calls {
			Equal(t, []any{call.Name, call.Arguments[0], json.Valid([]byte(call.Arguments))}, []any{"fs_read", byte('{'), true})
		}
		if len(text)-len(strings.Join(strings.Fields(text), "")) >= maxUndecided/2 {
			return // so many blanks may be given up on
		}
		inPieces, again := filtered(text, int(size)+1)
		Equal(t, []any{inPieces, again}, []any{passed, calls})
	})
}
