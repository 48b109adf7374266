package prompt_test

import (
	"strings"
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
		"# jarviſ: do it\n":               "",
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

// Removing a comment takes its instruction out of that line, and touches no other.
func FuzzComment(f *testing.F) {
	f.Add("f(a /* jarvis: do it */, b)")
	f.Add("İİİ = 1 /* jarvis: go on")
	f.Add("\xe9\xe9\xe9\xe9\xe9\xe9\xe9 /* jarvis: x")
	f.Add("/* jarviſ: ask jarvis")
	f.Add(" * jarviſ: x */ jarvis")
	f.Fuzz(func(t *testing.T, line string) {
		line, _, _ = strings.Cut(line, "\n")
		comment, found := prompt.FindComment(line + "\n")
		if !found {
			return
		}
		Contains(t, line, comment.Instruction)
		removed := prompt.RemoveComment("above\n"+line+"\nbelow\n", comment.Instruction, 2)
		left, above := strings.CutPrefix(removed, "above\n")
		left, below := strings.CutSuffix(left, "below\n")
		if !above || !below || left != "" && !strings.HasSuffix(left, "\n") || len(left) > len(line)-len("jarvis"+comment.Instruction) {
			t.Fatalf("%q is left of %q", removed, line)
		}
		if strings.Count(strings.ToUpper(left), "JARVIS") >= strings.Count(strings.ToUpper(line), "JARVIS") {
			t.Fatalf("%q is left of %q", left, line)
		}
	})
}
