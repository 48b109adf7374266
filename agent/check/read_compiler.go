package check

import (
	"regexp"
)

var (
	// Without a column, only the word "error" tells an error from a line of a log.
	compilerError = regexp.MustCompile(`^(?:vet: )?([^\s:][^:]*):(\d+):(?:\d+: (?:(?:fatal )?error: )?| error: )(.+)$`)
	compilerAside = regexp.MustCompile(`(?i)^(warning|note|info|hint)\b`)
	notTabbed     = regexp.MustCompile(`^([^\t]|$)`)
)

// readCompiler reads "path:line:column: message", which Go and most other compilers and linters print.
func readCompiler(r *report) {
	for groups, body := range r.sections(compilerError) {
		if at := r.at(groups[1], groups[2]); at.path != "" && !compilerAside.MatchString(groups[3]) {
			r.add(at, "", append(groups[3:], until(body, notTabbed)...)...)
		}
	}
}
