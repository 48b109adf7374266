package guard

import (
	"regexp"
	"strings"
	"sync"
)

// Hidden stands where a secret was.
const Hidden = "[hidden]"

const secretName = `(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|private|secret)[_ -]?key|密码|密钥)`

// In each, the first group stays and the rest is hidden.
var secretShapes = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\z)`),
		regexp.MustCompile(`()\b(?:(?:sk|rk)[-_]|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_|hf_)[\w-]{16,}`),
		regexp.MustCompile(`()\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
		regexp.MustCompile(`(://[^\s:/@]*:)[^\s/]+(?P<after>@)`),
		regexp.MustCompile(`(?i)(\b(?:bearer|authorization: basic) )[\w.~+/=-]{12,}`),
		regexp.MustCompile(`(?i)(` + secretName + `\\?["']?\s*(?::=|[=:：])\s*\\?["'])[^"'\\\s]{4,}`),
		// Without quotes it may be a word or a variable, so it needs a digit.
		regexp.MustCompile(`(?i)(` + secretName + `(?:\s*[=:：是为]\s*| is | to | ))[^\s"'(\[]{3,}\d[^\s"']*`),
		regexp.MustCompile(`(\b[A-Z_]*(?:PASSWORD|_PASS|_PWD|SECRET|TOKEN|_KEY)=)[^\s"'$\[]\S*`),
		regexp.MustCompile(`(\bcurl .*?(?:-u|--user) [^\s:]+:|--password[= ])[^\s$\[-]\S*`),
		// A name has a number or two in it. A random key has many.
		regexp.MustCompile(`()\b[A-Za-z]*(?:\d+[A-Za-z]+){4,}\d*\b`),
	}
})

// Scrub hides what looks like a credential, whosever it is. It errs towards hiding, so it suits notes and not code.
func Scrub(text string) string {
	for _, shape := range secretShapes() {
		text = shape.ReplaceAllString(text, "${1}"+Hidden+"${after}")
	}
	return text
}

var secretWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + secretName) })

// AsksForSecret reports whether a question names a credential, and its answer is the one word that could be that.
func AsksForSecret(question, answer string) bool {
	const shortest = len("yes") + 1
	return secretWord().MatchString(question) && len(strings.Fields(answer)) == 1 && len(answer) >= shortest
}
