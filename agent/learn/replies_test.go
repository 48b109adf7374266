package learn

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"jarvis/agent/event"
	"jarvis/agent/skill"
	. "jarvis/index/testkit"
)

const key = "@the-users-key@"

var redacting = Settings{Redact: strings.NewReplacer(key, "[hidden]").Replace}

func checkStorable(t *testing.T, lines ...string) {
	for _, line := range lines {
		Lacks(t, line, key, "\n")
		Equal(t, utf8.ValidString(line) && len(line) <= 2*maxLine+len("…"), true)
	}
}

func FuzzAnalysis(f *testing.F) {
	f.Add("**Goal:** g\n2. Decisions： d\nmore\nLesson: use " + key + "\nRule: Keep cents.\n\nBye!")
	f.Add("No labels.\xff")
	f.Fuzz(func(t *testing.T, reply string) {
		a, lesson := readAnalysis(reply, redacting)
		checkStorable(t, a.Goal, a.Decisions, a.Execution, a.Collaboration, a.Tools, a.Rule, lesson)
		// A rule goes into the user's file, so nothing before or after its line may leak into it.
		a, _ = readAnalysis(reply+"\nRule: Keep cents.\nThat is all.", redacting)
		Equal(t, a.Rule, "Keep cents.")

		var m Memory
		Check(t, redacting.takePreference(&m, reply))
		checkStorable(t, m.Text)
	})
}

func TestADecliningReplyIsNoRule(t *testing.T) {
	for _, said := range []string{"none", "**None**", "- None — it was one file", "N/A", "None (said once)", "No preference shown.", "没有。", "—"} {
		Equal(t, isNone(said), true)
	}
	for _, said := range []string{"None of the handlers may print.", "No floats for money.", "Nonetheless, use tabs.", "没有测试不要提交"} {
		Equal(t, isNone(said), false)
	}
}

// What is taken of a model's skill is written as a SKILL.md that reads back the same.
func FuzzSkill(f *testing.F) {
	f.Add("Here it is:\n```markdown\n---\nname: CSV_Exports\ndescription: Use: for \"exports\" " + key + "\n---\n## Steps\n```")
	f.Add("---\nname: \"null\"\ndescription: \"\\x7f\\u00a0\"\n---\n---\nx")
	wellNamed := regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
	f.Fuzz(func(t *testing.T, reply string) {
		m := Memory{Kind: event.Skill, Name: "task-abcd"}
		if redacting.takeSkill(&m, reply) != nil {
			return
		}
		checkStorable(t, m.Name, m.Description)
		Lacks(t, m.Text, key)
		Equal(t, wellNamed.MatchString(m.Name), true)
		read, err := skill.Parse(NewLibrary(nil).skillFile(&entry{Memory: m}), m.Name)
		Check(t, err)
		Equal(t, []string{read.Name, read.Description}, []string{m.Name, m.Description})
	})
}

// Stored memories hold these, so a later release must work out the same.
func TestStoredHashesStayTheSame(t *testing.T) {
	Equal(t, digest("conversation", int64(7), []uint32{1, 2}), "grop6qeqcc")
	Equal(t, sketchOf(runs("def total(items): return sum(items)", "total")), sketch("\x2d\xcf\x11\x3b\x95\x6c\x8d\x5b\xf3\x3d\x22\xac"))
	Equal(t, distinctWords("Keep the money in integers 金额"), []uint32{4199096, 8293204, 14850737, 16262083})
}
