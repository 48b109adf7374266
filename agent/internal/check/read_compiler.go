package check

var (
	// Without a column, only the word "error" tells an error from a line of a log.
	compilerError = lazily(`^(?:vet: )?([^\s:][^:]*):(\d+):(?:\d+: (?:(?:fatal )?error: )?| error: )(.+)$`)
	compilerAside = lazily(`(?i)^(warning|note|info|hint)\b`)
	notTabbed     = lazily(`^([^\t]|$)`)
)

// readCompiler reads "path:line:column: message", which Go and most other compilers and linters print.
func readCompiler(r *report) {
	for groups, body := range r.sections(compilerError) {
		if at := r.at(groups[1], groups[2]); at.path != "" && !compilerAside().MatchString(groups[3]) {
			r.add(at, "", append(groups[3:], until(body, notTabbed)...)...)
		}
	}
}
