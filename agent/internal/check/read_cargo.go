package check

import (
	"cmp"
	"path"
	"strings"
)

var (
	rustcError   = lazily(`^error(?:\[E\d+\])?: (.*)$`)
	rustcPlace   = lazily(`^ *--> (.+):(\d+):\d+$`)
	rustcLabel   = lazily(`^ *\|[ |_-]*\^+[ -]*(.*)$`)
	rustTestHead = lazily(`^---- (.*) stdout ----$`)
	rustTestEnd  = lazily(`^(failures|successes):$`)
	rustPanic    = lazily(`^thread '.*panicked at (.+):(\d+):\d+:$`)
	rustPanicEnd = lazily(`^(stack backtrace:|note: run with )`)
	rustDoctest  = lazily(`^(.+\.rs) - .*?( ?\(line (\d+)\))`)
)

// readRustc leaves out errors with no place, which only sum up the others.
func readRustc(r *report) {
	for groups, body := range r.sections(rustcError) {
		if body = until(body, blank); len(body) == 0 || !rustcPlace().MatchString(body[0]) {
			continue
		}
		message := groups[1:]
		if label := firstMatch(body, rustcLabel); label != nil {
			message = append(message, label[1])
		}
		r.add(r.frame(body, rustcPlace), "", message...)
	}
}

func readCargoTest(r *report) {
	for groups, body := range r.sections(rustTestHead) {
		body, test := until(body, rustTestEnd), groups[1]
		at, message := r.frame(body, rustPanic), body
		if panicked := body[len(until(body, rustPanic)):]; len(panicked) > 0 {
			message = until(panicked[1:], rustPanicEnd)
		}
		if doctest := rustDoctest().FindStringSubmatch(test); doctest != nil {
			// Its panic counts the lines of generated code, and its name would move with edits.
			at, test = cmp.Or(r.at(doctest[1], doctest[3]), at), strings.Replace(test, doctest[2], "", 1)
		}
		if at.path == "" {
			at = r.definition(test[strings.LastIndex(test, ":")+1:], func(file string) bool { return path.Ext(file) == ".rs" && under(file, r.dir) })
		}
		r.add(at, test, message...)
	}
}
