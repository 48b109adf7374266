package guard

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A rule is a command's leading words, so it has no use for shell syntax.
const notInRules = "|&;<>()$`'\"\\\n" + unknown

// Check validates the user's entries.
func (p Policy) Check() error {
	var errs []error
	for _, rule := range slices.Concat(p.Allow, p.Deny) {
		if strings.TrimSpace(rule) == "" || strings.ContainsAny(rule, notInRules) {
			errs = append(errs, fmt.Errorf(`%q is not a command rule; give the leading words of one command, without quotes or operators, such as "git push" or "npm run test:*"`, rule))
		}
	}
	for _, glob := range p.Open {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			errs = append(errs, fmt.Errorf(`[tools].open_files: %q is not a glob; give one such as ".env.test", "certs/*.pem" or "~/.npmrc"`, glob))
		}
	}
	for _, pattern := range slices.Concat(p.Hosts, p.PrivateHosts) {
		errs = append(errs, checkHostPattern(pattern))
	}
	return errors.Join(errs...)
}

// matchWord matches a word of a rule, in which * stands for any text.
func matchWord(pattern, word string) bool {
	head, tail, wild := strings.Cut(pattern, "*")
	rest, ok := strings.CutPrefix(word, head)
	if !wild || !ok {
		return ok && rest == ""
	}
	// The earliest place for each piece leaves the most for the next, so nothing is tried twice.
	pieces := strings.Split(tail, "*")
	for _, piece := range pieces[:len(pieces)-1] {
		if _, rest, ok = strings.Cut(rest, piece); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// begins reports whether the command starts with the rule's words. Allow rules match this way.
func (c command) begins(rule string) bool {
	words := strings.Fields(rule)
	if len(words) == 0 {
		return false
	}
	named := matchWord(programName(words[0]), c.name)
	if strings.Contains(words[0], "/") {
		named = matchWord(path.Clean(words[0]), path.Clean(c.program))
	}
	leads := func(args []string) bool {
		return len(args) >= len(words)-1 && slices.EqualFunc(words[1:], args[:len(words)-1], matchWord)
	}
	return named && (leads(c.args) || leads(c.words()))
}

// resembles is begins for deny rules, which options must not get around.
// Letter case does not count in the name, because macOS finds the program either way.
func (c command) resembles(rule string) bool {
	words := strings.Fields(rule)
	return len(words) > 0 && matchWord(strings.ToLower(programName(words[0])), strings.ToLower(c.name)) &&
		(leadsLoosely(words[1:], c.args) || leadsLoosely(words[1:], c.words()))
}

// leadsLoosely finds a rule's flags anywhere, and its other words past flags and what may be their values.
func leadsLoosely(rule, args []string) bool {
	if len(rule) == 0 {
		return true
	}
	if isFlag(rule[0]) {
		given := command{args: args}.has(rule[0]) || slices.ContainsFunc(args, func(arg string) bool { return matchWord(rule[0], arg) })
		return given && leadsLoosely(rule[1:], args)
	}
	for i, arg := range args {
		if matchWord(rule[0], arg) && leadsLoosely(rule[1:], slices.Concat(slices.DeleteFunc(slices.Clone(args[:i]), isOperand), args[i+1:])) {
			return true
		}
		if isOperand(arg) && (i == 0 || isOperand(args[i-1])) {
			break
		}
	}
	return false
}

func isOperand(arg string) bool { return !isFlag(arg) }

// subcommanded are the programs whose first operand says what they do.
const subcommanded = `git gh go cargo rustup npm pnpm yarn bun deno pip pipx uv poetry pdm pipenv hatch conda mamba micromamba twine
	gem bundle composer dotnet mvn mvnw gradle gradlew make just task rake swift mix dart flutter bazel zig stack cabal
	apt apt-get dnf yum apk brew docker podman kubectl helm terraform aws gcloud az systemctl setup.py`

// Subcommands that have subcommands of their own.
const groups = "run run-script pip tool mod compose stash remote worktree submodule pr issue release repo"

var plainWord = regexp.MustCompile(`^[\w.:+@/=,-]+$`)

// suggestion returns the narrowest useful rule that allows the command, or "".
func (c command) suggestion() string {
	rule, words := []string{c.name}, c.words()
	switch {
	case len(words) > 1 && c.is(subcommanded) && among(words[0], groups) && isOperand(words[1]):
		rule = append(rule, words[:2]...)
	case len(words) > 0 && c.is(subcommanded):
		// A build tool's goal may come late: `mvn clean deploy`.
		rule = append(rule, words[:max(slices.Index(words, c.outwardGoal()), 0)+1]...)
	case len(words) > 0 && c.name == "sed" && strings.HasPrefix(words[0], "-i"):
		rule = append(rule, words[0])
	case c.is("awk gawk sed") && embedsEffect(c):
		return "" // its program is inline code
	}
	if slices.ContainsFunc(rule, func(word string) bool { return !plainWord.MatchString(word) }) || !c.begins(strings.Join(rule, " ")) {
		return ""
	}
	return strings.Join(rule, " ")
}
