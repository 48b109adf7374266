package guard

import (
	"slices"
	"strings"
)

// An interpreter is a program that runs a script, or code that it is handed.
type interpreter struct {
	inline string // its flags that bring code
	valued string // its other flags that take a value
	modes  string // flags with which it needs no script
}

const shells = "sh bash zsh dash ksh"

var (
	shellFlags = interpreter{inline: "-c", valued: "-o -O -eo -euo -euxo -exo --rcfile"}
	nodeFlags  = interpreter{inline: "-e -p --eval --print", valued: "-r --require --import --loader -C --conditions -P --project", modes: "--test --run -v"}

	interpreters = map[string]interpreter{
		"sh": shellFlags, "bash": shellFlags, "zsh": shellFlags, "dash": shellFlags, "ksh": shellFlags,
		"node": nodeFlags, "tsx": nodeFlags, "ts-node": nodeFlags,
		"source": {}, ".": {},
		"python":  {inline: "-c", valued: "-W -X", modes: "-V"},
		"ruby":    {inline: "-e", valued: "-I -r", modes: "-v"},
		"perl":    {inline: "-e -E", valued: "-I", modes: "-v"},
		"php":     {inline: "-r", valued: "-d", modes: "-v -m"},
		"lua":     {inline: "-e", modes: "-v"},
		"Rscript": {inline: "-e"},
	}
)

func inlineCode(c command) string { return "it gives `" + c.name + "` inline code" }

// interpret judges what an interpreter is given to run, and reports whether c is one.
func (j *judge) interpret(c command) bool {
	in, ok := interpreters[c.name]
	rest := skipFlags(c.args, in.valued)
	flags := command{name: c.name, args: c.args[:len(c.args)-len(rest)]}
	switch {
	case c.name == "eval":
		j.shellText(strings.Join(c.args, " "))
	case c.name == "trap":
		if len(rest) > 1 && rest[0] != "-" {
			j.shellText(rest[0])
		}
	case c.is("deno bun") && (c.sub().is("eval repl") || first(c.args) == "-e"):
		j.askAboutCode(c, inlineCode(c))
	case !ok, c.asksForHelp():
		return false
	case c.is(shells) && flags.has("-c"):
		outer := j.shell
		j.shell = outer.fork()
		j.shellText(first(rest))
		j.shell = outer
	case bringsCode(flags, in):
		j.checkPaths(rest[min(1, len(rest)):])
		j.askAboutCode(c, inlineCode(c))
	case flags.mentions(in.modes), flags.has("--test"):
		j.checkPaths(c.paths())
	case len(rest) == 0, among(rest[0], "- /dev/stdin "+pipeFile), c.is(shells) && flags.has("-s"):
		j.codeOnStdin(c)
	default:
		j.checkPaths(flags.paths())
		j.runScript(c, rest, flags.has("-m"))
	}
	return true
}

// bringsCode tells -Ilib and -Werror, which carry a value, from clusters such as -pe.
func bringsCode(flags command, in interpreter) bool {
	flags.args = slices.DeleteFunc(slices.Clone(flags.args), func(arg string) bool { return isFlag(arg) && among(arg[:2], in.valued+" -m -M") })
	return flags.has(in.inline)
}

// runScript judges a script or a module as a program of its own, so that rules can name it.
func (j *judge) runScript(c command, words []string, module bool) {
	if !module {
		j.checkPaths(words[:1])
	}
	script := newCommand(words)
	if strings.Contains(script.program, unknown) && !c.is(shells+" source .") {
		j.checkPaths(script.paths()) // as in a loop over test scripts
		return
	}
	script.own = module || j.isOwn(script.program)
	c.granted = j.userAllows(c) // `python` covers every script
	j.runInside(c, script, len(c.args)-len(words))
}

func (j *judge) shellText(text string) {
	if strings.Contains(text, unknown) {
		j.refuseDownloadedCode()
		j.ask(AllowList, "it runs shell text that is not literal", "")
	}
	j.script(text)
}

func (j *judge) codeOnStdin(c command) {
	j.refuseDownloadedCode()
	j.askAboutCode(c, "it gives `"+c.name+"` code on standard input")
	if text := j.stdin; c.is(shells + " source .") {
		j.stdin = ""
		j.script(text)
	}
}

// askAboutCode suggests no rule, since one would allow any code at all. A user may still write one.
// A line of Python or JavaScript is how models try things out, and can do no more than the same in a script.
func (j *judge) askAboutCode(c command, reason string) {
	if !j.userAllows(c) && !c.is("python node tsx ts-node") {
		j.ask(AllowList, reason, "")
	}
}

func (j *judge) refuseDownloadedCode() {
	if j.fedBy("curl wget") {
		j.refuse(BlockList, "it runs a download unread; save it to a file and read it first, or ask the user to run it")
	}
}

func (j *judge) fedBy(programs string) bool { return command{args: j.feeders}.mentions(programs) }
