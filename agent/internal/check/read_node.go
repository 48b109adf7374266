package check

import (
	"cmp"
	"slices"
	"strings"
)

var (
	tscError = lazily(`^(?:(\S.*?)[(:](\d+)[,:]\d+(?:\):| -) )?error (TS\d+: .*)$`)
	// A frame is "at name (path:1:2)" or "at path:1:2". TAP leaves out the "at".
	jsFrame   = lazily(`^(?:[^(]* \(|\s*(?:at (?:async )?)?)([^\s(].*?):(\d+):\d+\)?(?: \{)?$`)
	jsExcerpt = lazily(`^\s*(at |❯ |>? *\d+ ?\|)`)

	tapHead     = lazily(`^ *not ok \d+ - (.*)$`)
	tapEnd      = lazily(`^ *(\.\.\.$|ok \d)`)
	tapField    = lazily(`^ *(error|code|name|stack|expected|actual|operator): (.*)$`)
	tapLocation = lazily(`^ *location: '(.*):(\d+):\d+'$`)
	tapExcused  = lazily(`# (TODO|SKIP)|failureType: 'subtestsFailed'`)

	specHead = lazily(`^test at (.*):(\d+):\d+$`)
	specName = lazily(`^✖ (.*?)(?: \([\d.]+ms\))?$`)

	jestFile = lazily(`^ ?FAIL +(?:\S+ +)??(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$`)
	jestHead = lazily(`^  ● (.*)$`)
	jestEnd  = lazily(`^( ?PASS |Test Suites: |Summary of all)`)

	vitestHead  = lazily(`^ FAIL  (?:\|\S+\| )?(.+?)(?: > (.*)| \[ .* \])$`)
	vitestFrame = lazily(`^ ❯ (?:\S+ )?(.+):(\d+):\d+$`)
	vitestEnd   = lazily(`^⎯`)

	mochaSummary = lazily(`^  \d+ failing$`)
	mochaHead    = lazily(`^  \d+\) (.*)$`)
)

func readTypeScript(r *report) {
	for groups, body := range r.sections(tscError) {
		detail := until(until(body, notIndented), blank)
		r.add(r.at(groups[1], groups[2]), "", append(groups[3:], detail...)...)
	}
}

var blank = lazily(`^$`)

// readTAP reads what node --test prints to a pipe before version 23.
func readTAP(r *report) {
	for groups, body := range r.sections(tapHead) {
		if body = until(body, tapEnd); tapExcused().MatchString(groups[1]) || firstMatch(body, tapExcused) != nil {
			continue
		}
		var message []string
		if rest := body[len(until(body, tapField)):]; len(rest) > 0 {
			if text := tapField().FindStringSubmatch(rest[0])[2]; strings.HasPrefix(text, "|") {
				message = until(rest[1:], tapField)
			} else if len(text) > 2 {
				message = []string{text[1 : len(text)-1]} // it is quoted
			}
		}
		r.add(cmp.Or(r.frame(body, jsFrame), r.frame(body, tapLocation)), groups[1], message...)
	}
}

// readNodeSpec reads the list of failing tests that ends the spec reporter's output.
func readNodeSpec(r *report) {
	for groups, body := range r.sections(specHead) {
		if name := firstMatch(body[:min(len(body), 1)], specName); name != nil && !tapExcused().MatchString(name[1]) {
			r.add(cmp.Or(r.frame(body, jsFrame), r.at(groups[1], groups[2])), name[1], until(body[1:], jsExcerpt)...)
		}
	}
}

func readJest(r *report) {
	for file, lines := range r.sections(jestFile) {
		suite := report{lines: until(lines, jestEnd)}
		for groups, body := range suite.sections(jestHead) {
			test := groups[1]
			if test == "Test suite failed to run" {
				test = ""
			}
			if test != "Console" && !r.full() {
				r.add(cmp.Or(r.frame(body, jsFrame), r.at(file[1], "1")), test, until(body, jsExcerpt)...)
			}
		}
	}
}

func readVitest(r *report) {
	var heads [][]string // tests that fail alike are listed together, above one error
	for groups, body := range r.sections(vitestHead) {
		if heads = append(heads, groups); len(body) == 0 {
			continue
		}
		body = until(body, vitestEnd)
		at, message := r.frame(body, vitestFrame), until(body, jsExcerpt)
		for _, head := range heads[:min(len(heads), maxFailures)] {
			r.add(cmp.Or(at, r.at(head[1], "1")), head[2], message...)
		}
		heads = nil
	}
}

func readMocha(r *report) {
	for _, lines := range r.sections(mochaSummary) {
		summary := report{lines: lines}
		for groups, body := range summary.sections(mochaHead) {
			// The name takes a line for each suite, and ends in a colon.
			lines := slices.Concat(groups[1:], body)
			end := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, ":") })
			if end >= 0 && !r.full() {
				test := strings.Join(strings.Fields(strings.Join(lines[:end+1], " ")), " ")
				r.add(r.frame(body, jsFrame), strings.TrimSuffix(test, ":"), until(lines[end+1:], jsExcerpt)...)
			}
		}
	}
}
