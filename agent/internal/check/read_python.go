package check

import (
	"slices"
	"strings"
)

var (
	pytestHead    = lazily(`^(?:_+ (?:ERROR at \w+ of )?(.*[^_ ].*?) _+|ImportError while loading conftest .*)$`)
	pytestEnd     = lazily(`^(=+ .* =+|-+ Captured .* -+)$`)
	pytestSummary = lazily(`^(?:FAILED|ERROR) ([^:]+\.py)::([^\[ ]+(?:\[.*?\])?)(?: - (.*))?$`)
	pythonFrame   = lazily(`^(?:E? +File "|)([^\s"][^:"]*\.py)(?:", line |:)(\d+)(?:[:,]|$)`)
	unittestHead  = lazily(`^(?:FAIL|ERROR): (\S+) \(([\w.]+)\)(.*)$`)
	unittestEnd   = lazily(`^(={70}|Ran \d+ tests? in .*)$`)
	pythonError   = lazily(`^\w*(Syntax|Indentation|Tab)Error: `)
)

// innermost returns the last place of a traceback that is in the workspace.
func (r *report) innermost(traceback []string) place {
	reversed := slices.Clone(traceback)
	slices.Reverse(reversed)
	return r.frame(reversed, pythonFrame)
}

func readPytest(r *report) {
	explained := map[string]bool{}
	for groups, body := range r.sections(pytestHead) {
		body, test := until(body, pytestEnd), groups[1]
		var message []string
		for _, line := range body {
			if text, isError := strings.CutPrefix(line, "E "); isError {
				message = append(message, strings.TrimSpace(text))
			}
		}
		if len(message) == 0 {
			continue // a banner, or a test that the summary will name
		}
		if strings.HasPrefix(test, "ERROR collecting ") {
			test = "" // no test ran, and many files may share the cause
		}
		if i := slices.IndexFunc(message, pythonError().MatchString); i >= 0 {
			message = message[i:]
		}
		explained[test] = true
		r.add(r.innermost(body), test, message...)
	}
	for groups := range r.sections(pytestSummary) {
		if test := strings.ReplaceAll(groups[2], "::", "."); !explained[test] {
			r.add(r.at(groups[1], "1"), test, groups[3])
		}
	}
}

func readUnittest(r *report) {
	for groups, body := range r.sections(unittestHead) {
		body = until(body, unittestEnd)
		test := strings.TrimSuffix(groups[2], "."+groups[1]) + "." + groups[1] + groups[3]
		if strings.HasPrefix(test, "unittest.loader.") {
			test = "" // the module did not load
		}
		// The exception is the first line at the margin after the last frame.
		rest := body
		for i, line := range body {
			if strings.HasPrefix(line, `  File "`) {
				rest = body[i:]
			}
		}
		message := filter(rest[len(until(rest, notIndented)):], func(line string) bool { return strings.Trim(line, "-") != "" })
		r.add(r.innermost(body), test, message...)
	}
}
