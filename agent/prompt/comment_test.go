package prompt_test

import (
	"testing"

	"jarvis/agent/prompt"
	. "jarvis/index/testkit"
)

func TestCommentsInAnySyntax(t *testing.T) {
	for line, left := range map[string]string{
		"  # jarvis: do it\n":             "",
		"\t// Jarvis:do it \r\n":          "",
		"/// jarvis: do it\n":             "",
		"-- jarvis: do it\n":              "",
		"--[[ jarvis: do it ]]\n":         "",
		";; jarvis: do it\n":              "",
		"% jarvis: do it\n":               "",
		"\" jarvis: do it\n":              "",
		"REM jarvis: do it\n":             "",
		" * jarvis: do it\n":              "",
		"(* jarvis: do it *)\n":           "",
		"{- jarvis: do it -}\n":           "",
		"  {/* jarvis: do it */}\n":       "",
		"<!-- jarvis: do it -->\n":        "",
		"# jarvis：do it\n":                "",
		"x = 1  # jarvis: do it\r\n":      "x = 1\r\n",
		"f(a /* jarvis: do it */, b)\n":   "f(a, b)\n",
		"  /* jarvis: do it */ call();\n": "  call();\n",
		"/* jarvis: do it\n":              "/*\n",
		" * jarvis: do it */\n":           " */\n",
	} {
		t.Run(line, func(t *testing.T) {
			comment, _ := prompt.FindComment(line)
			Equal(t, comment.Instruction, "do it")
			Equal(t, prompt.RemoveComment("above\n"+line+"below\n", "do it", 2), "above\n"+left+"below\n")
		})
	}
}

func TestWhatIsNoInstruction(t *testing.T) {
	for _, line := range []string{"jarvis: a YAML key", "# ask jarvis: later", "# jarvis:", `print("jarvis: hello")`, `  "jarvis: a string in a list",`} {
		if comment, ok := prompt.FindComment(line); ok {
			t.Errorf("found %q in %q", comment.Instruction, line)
		}
	}
}

func TestOfEqualCommentsTheNearestIsRemoved(t *testing.T) {
	Equal(t, prompt.RemoveComment("# jarvis: x\na\nb\n# jarvis: x\n", "x", 4), "# jarvis: x\na\nb\n")
}
