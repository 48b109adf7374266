package guard

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Judgement is what the lists make of a command.
type Judgement struct {
	Verdict Verdict  // Allowed, NeedsConsent or Refused
	Layer   Layer    // that decided: AllowList, BlockList, Sensitive, Boundary or Arguments
	Reason  string   // for the model and the user: names the part that decided
	Rules   []string // for NeedsConsent: added to Policy.Allow, they make this command Allowed; nil if no rule can
	Lasting string   // the first command whose point is an effect outside the draft, such as "git commit"
}

// A command is one argument of bash's, and Linux takes none of over 128 KiB.
const maxCommandBytes = 120 << 10

// JudgeCommand judges every command in a bash text; the strictest part wins.
// It reads only the text. What a program does once it runs is for the sandbox to confine.
func (p Policy) JudgeCommand(text string) Judgement {
	j := judge{policy: p, shell: newShell(p), result: Judgement{Layer: AllowList}}
	if len(text) > maxCommandBytes {
		j.refuse(Arguments, fmt.Sprintf("the command is over %d KiB; put its long text in a file with fs_write, and run that", maxCommandBytes>>10))
	} else if j.script(text); j.shell.isSpent() {
		j.refuse(BlockList, "it expands to too much to be judged; write it more plainly")
	}
	if j.result.Verdict != NeedsConsent || j.beyondRules {
		j.result.Rules = nil
	}
	return j.result
}

// A judge gathers the findings on one text.
type judge struct {
	policy      Policy
	result      Judgement
	beyondRules bool // some part asks whatever the user allows

	shell   shell
	depth   int      // of commands within commands
	ran     []string // the programs met so far
	feeders []string // the programs whose output the current command takes
	stdin   string   // the current command's here-document
}

func (j *judge) refuse(layer Layer, reason string) {
	if j.result.Verdict != Refused {
		j.result.Verdict, j.result.Layer, j.result.Reason = Refused, layer, reason
	}
}

// ask records a part that needs consent, with the rule that would allow it, if any.
func (j *judge) ask(layer Layer, reason, rule string) {
	r := &j.result
	if r.Verdict == Allowed || layer == Boundary && r.Layer == AllowList {
		r.Verdict, r.Layer, r.Reason = NeedsConsent, layer, reason
	}
	if rule == "" {
		j.beyondRules = true
	} else if !slices.Contains(r.Rules, rule) {
		r.Rules = append(r.Rules, rule)
	}
}

// A command is a program and its arguments, expanded as far as the text tells.
type command struct {
	program string // as typed
	name    string // without folder or version: python for .venv/bin/python3.12
	args    []string
	own     bool // the project's own program, script or module
	granted bool // a user's rule allows it through its wrapper
}

var versioned = regexp.MustCompile(`^(python|pip)[0-9.]+$`)

func programName(program string) string {
	return versioned.ReplaceAllString(path.Base(program), "$1")
}

func newCommand(words []string) command {
	return command{program: words[0], name: programName(words[0]), args: words[1:]}
}

// Wrappers and scripts nest without limit, and each level costs a pass over the rest.
const maxDepth = 16

// run judges one simple command, and those that it starts.
func (j *judge) run(c command) {
	if j.depth == maxDepth {
		j.refuse(BlockList, "it nests commands too deeply to be judged; write it more plainly")
		return
	}
	j.depth++
	defer func() { j.depth-- }()

	j.screen(c)
	if !j.unwrap(c) && !j.interpret(c) {
		j.checkPaths(c.paths())
		j.consult(c)
		j.shell.follow(c)
	}
}

// screen applies what holds in every mode: the block list and the user's deny rules.
func (j *judge) screen(c command) {
	j.ran = append(j.ran, c.name)
	if reason := j.destructive(c); reason != "" {
		j.refuse(BlockList, reason)
	}
	if i := slices.IndexFunc(j.policy.Deny, c.resembles); i >= 0 {
		j.refuse(BlockList, fmt.Sprintf("the user's settings deny `%s`; do without it, or ask the user to run it", j.policy.Deny[i]))
	}
	if !c.asksForHelp() && !j.inScratchRepository(c) {
		j.result.Lasting = cmp.Or(j.result.Lasting, c.lasting())
	}
}

// consult applies the allow list.
func (j *judge) consult(c command) {
	if strings.Contains(c.program, unknown) || c.name != "[" && strings.ContainsAny(c.name, "*?[") {
		j.ask(AllowList, notLiteral, "")
	} else if reason := j.objection(c); reason != "" && !j.userAllows(c) {
		j.ask(AllowList, reason, c.suggestion())
	}
}

const notLiteral = "the name of a program in it is not literal"

func (j *judge) userAllows(c command) bool {
	return c.granted || slices.ContainsFunc(j.policy.Allow, c.begins)
}
