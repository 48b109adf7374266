package guard

import (
	"regexp"
	"sync"
)

// In each, the first group stays and the rest is hidden.
var secretShapes = sync.OnceValue(func() []*regexp.Regexp {
	const name = `(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|private|secret)[_ -]?key|密码|密钥)`
	return []*regexp.Regexp{
		regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\z)`),
		regexp.MustCompile(`()\b(?:(?:sk|rk)[-_]|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_|hf_)[\w-]{16,}`),
		regexp.MustCompile(`()\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
		regexp.MustCompile(`(://[^\s:/@]*:)[^\s/]+(?P<after>@)`),
		regexp.MustCompile(`(?i)(\b(?:bearer|authorization: basic) )[\w.~+/=-]{12,}`),
		regexp.MustCompile(`(?i)(` + name + `\\?["']?\s*(?::=|[=:：])\s*\\?["'])[^"'\\\s]{4,}`),
		// Without quotes it may be a word or a variable, so it needs a digit.
		regexp.MustCompile(`(?i)(` + name + `(?:\s*[=:：是为]\s*| is | to | ))[^\s"'(\[]{3,}\d[^\s"']*`),
		regexp.MustCompile(`(\b[A-Z_]*(?:PASSWORD|SECRET|TOKEN|_KEY)=)[^\s"'$\[]\S*`),
	}
})

// Scrub hides what looks like a credential, whosever it is. It errs towards hiding, so it suits notes and not code.
func Scrub(text string) string {
	for _, shape := range secretShapes() {
		text = shape.ReplaceAllString(text, "${1}[hidden]${after}")
	}
	return text
}
