package guard

import (
	"slices"
	"strings"
)

// A wrapper is a program that runs the command in its arguments.
type wrapper struct {
	valued   string // its flags that take a value
	operands int    // of its own, before the command
}

var wrappers = map[string]wrapper{
	"builtin": {}, "busybox": {}, "command": {}, "nohup": {}, "setsid": {}, "corepack": {},
	"env":         {valued: "-u --unset -C --chdir"},
	"cross-env":   {},
	"exec":        {valued: "-a"},
	"ionice":      {valued: "-c -n"},
	"nice":        {valued: "-n --adjustment"},
	"stdbuf":      {valued: "-i -o -e"},
	"taskset":     {operands: 1},
	"time":        {valued: "-f --format -o --output"},
	"timeout":     {valued: "-s --signal -k --kill-after", operands: 1},
	"xargs":       {valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"},
	"xvfb-run":    {valued: "-s -n"},
	"npx":         {valued: "-p --package -w --workspace"},
	"bunx":        {},
	"uvx":         {valued: "--from --with -p --python"},
	"npm exec":    {valued: "-p --package -w --workspace"},
	"pnpm exec":   {},
	"pnpm dlx":    {},
	"yarn exec":   {},
	"yarn dlx":    {},
	"bundle exec": {},
	"conda run":   {valued: "-n --name -p --prefix"},
	"pdm run":     {},
	"pipenv run":  {},
	"poetry run":  {},
	"uv run":      {valued: "--with -p --python --extra --group --package --project --directory --env-file"},
}

// unwrap judges the command inside a wrapper, and reports whether there was one.
func (j *judge) unwrap(c command) bool {
	if c.name == "find" {
		j.findActions(c)
		return false
	}
	args := c.args
	w, ok := wrappers[c.name]
	if sub := c.sub(); !ok {
		w, ok = wrappers[c.name+" "+sub.name]
		args = sub.args
	}
	if !ok {
		return false
	}
	inner := skipFlags(args, w.valued)
	inner = inner[min(w.operands, len(inner)):]
	for c.is("env cross-env") && (first(inner) == "-" || strings.Contains(first(inner), "=")) {
		inner = inner[1:]
	}
	outer := command{name: c.name, args: c.args[:len(c.args)-len(inner)]}
	switch {
	case c.name == "command" && outer.has("-v -V"):
	case c.name == "env" && outer.has("-S --split-string"), c.is("npx npm") && outer.has("-c --call"):
		j.ask(AllowList, inlineCode(c), "")
		j.script(strings.Join(inner, " "))
	case len(inner) == 0:
		j.checkPaths(outer.paths())
	default:
		j.checkPaths(outer.paths())
		j.runWrapped(c, outer, inner)
	}
	return true
}

func (j *judge) runWrapped(c, outer command, inner []string) {
	if c.name == "xargs" {
		inner = append(withUnknown(inner, append(outer.values("-I"), "{}")...), unknown)
	}
	if dir := first(outer.values("-C --chdir --directory")); dir != "" {
		defer func(old string) { j.shell.dir = old }(j.shell.dir)
		j.shell.dir = j.shell.abs(dir)
	}
	wrapped := newCommand(inner)
	if c.is("npx bunx uvx npm pnpm yarn") {
		wrapped.name, _, _ = strings.Cut(wrapped.name, "@") // a version
	}
	wrapped.own = c.is("uv poetry pdm pipenv") && (strings.HasSuffix(wrapped.name, ".py") || outer.has("-m"))
	j.runInside(c, wrapped, len(outer.args))
}

// runInside judges a command that starts after c's first n arguments.
// Only a rule that reaches its name allows it: `npx vite` does, and `npx` does not.
func (j *judge) runInside(c, inner command, n int) {
	inner.granted = c.granted || slices.ContainsFunc(j.policy.Allow, func(rule string) bool {
		return len(strings.Fields(rule)) > n+1 && c.begins(rule)
	})
	j.run(inner)
}

// findActions judges the commands after -exec and its like.
func (j *judge) findActions(c command) {
	for args := c.args; len(args) > 0; args = args[1:] {
		if !among(args[0], "-exec -execdir -ok -okdir") {
			continue
		}
		end := slices.IndexFunc(args, func(arg string) bool { return arg == ";" || arg == "+" })
		if end < 0 {
			end = len(args) - 1
		}
		if end > 1 {
			j.run(newCommand(withUnknown(args[1:end], "{}")))
		}
		args = args[end:]
	}
}

// withUnknown replaces the placeholders that xargs and find fill in.
func withUnknown(words []string, placeholders ...string) []string {
	words = slices.Clone(words)
	for i := range words {
		for _, placeholder := range placeholders {
			if placeholder != "" {
				words[i] = strings.ReplaceAll(words[i], placeholder, unknown)
			}
		}
	}
	return words
}
