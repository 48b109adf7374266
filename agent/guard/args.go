package guard

import (
	"slices"
	"strings"
)

// among reports whether a word is in a list of words separated by white space.
func among(word, list string) bool {
	for each := range strings.FieldsSeq(list) {
		if each == word {
			return true
		}
	}
	return false
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// is reports whether the program is one of names.
func (c command) is(names string) bool { return among(c.name, names) }

// has reports whether one of the flags is given: alone, with a value, or in a cluster such as -rf.
func (c command) has(flags string) bool {
	for _, arg := range c.args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		for flag := range strings.FieldsSeq(flags) {
			if name == flag || len(flag) == 2 && isFlag(name) && name[1] != '-' && strings.Contains(name, flag[1:]) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether an argument is exactly one of words.
func (c command) mentions(words string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return among(arg, words) })
}

// values returns what is given for the flags, as `-o x` or `-o=x`.
func (c command) values(flags string) []string {
	var values []string
	for i, arg := range c.args {
		if name, value, joined := strings.Cut(arg, "="); joined && among(name, flags) {
			values = append(values, value)
		} else if among(arg, flags) && i+1 < len(c.args) {
			values = append(values, c.args[i+1])
		}
	}
	return values
}

// operands returns the arguments that are not flags.
func (c command) operands() []string { return slices.DeleteFunc(slices.Clone(c.args), isFlag) }

// skipFlags drops the flags that args begin with. Those in valued take the next argument.
func skipFlags(args []string, valued string) []string {
	for len(args) > 0 && isFlag(args[0]) {
		flag := args[0]
		args = args[1:]
		if flag == "--" {
			break
		}
		if among(flag, valued) && len(args) > 0 {
			args = args[1:]
		}
	}
	return args
}

// globalFlags are the flags with a value that may come before a program's subcommand.
var globalFlags = map[string]string{
	"git":     "-C -c --git-dir --work-tree --namespace",
	"go":      "-C",
	"cargo":   "-C -Z --config --color",
	"npm":     "-w --workspace --prefix -C --loglevel",
	"pnpm":    "-F --filter -C --dir",
	"yarn":    "--cwd",
	"bun":     "--cwd --filter",
	"uv":      "--directory --project",
	"poetry":  "-C --directory",
	"docker":  "-H --context",
	"kubectl": "-n --namespace --context",
}

// words returns the arguments from the subcommand on: `push x` for `git -C dir push x`.
func (c command) words() []string {
	valued, ok := globalFlags[c.name]
	if !ok {
		return c.args
	}
	args := c.args
	if c.name == "cargo" && strings.HasPrefix(first(args), "+") {
		args = args[1:]
	}
	if args = skipFlags(args, valued); c.name == "yarn" && first(args) == "workspace" && len(args) > 2 {
		return args[2:]
	}
	return args
}

// sub returns the subcommand as a command of its own.
func (c command) sub() command {
	if words := c.words(); len(words) > 0 {
		return command{program: words[0], name: words[0], args: words[1:]}
	}
	return command{}
}

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

func (c command) asksForHelp() bool {
	n := len(c.args)
	return n == 1 && among(c.args[0], "--version -version --help") ||
		n == 1 && c.is(subcommanded) && among(c.args[0], "version help -v -V -h") ||
		n == 2 && c.is(subcommanded) && c.args[1] == "--help"
}
