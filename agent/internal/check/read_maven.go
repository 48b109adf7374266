package check

import (
	"path"
	"strings"
)

var (
	javacError   = lazily(`^\[ERROR\] (.+\.java):\[(\d+)(?:,\d+)?\] (?:error: )?(.*)$`)
	javacDetail  = lazily(`^(?:\[ERROR\] )? {2,}(.*)$`)
	surefireHead = lazily(`^(?:\[ERROR\] )?([\w$].*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$`)
	surefireEnd  = lazily(`^\[(INFO|WARNING|ERROR)\]`)
	javaFrame    = lazily(`^\tat (?:\S*/)?((?:\w+\.)*)[\w$]+\.[^.(]+\((\w+\.\w+):(\d+)\)$`)
	javaTrace    = lazily(`^\tat `)
)

// readJavac reads errors as Maven prints them: twice, the second time with a prefix on each line.
func readJavac(r *report) {
	for groups, body := range r.sections(javacError) {
		message := groups[3:]
		for _, line := range body {
			detail := javacDetail().FindStringSubmatch(line)
			if detail == nil {
				break
			}
			message = append(message, detail[1])
		}
		r.add(r.at(groups[1], groups[2]), "", message...)
	}
}

func readSurefire(r *report) {
	for groups, body := range r.sections(surefireHead) {
		if body = until(body, surefireEnd); !strings.HasPrefix(groups[1], "Tests run:") {
			r.add(r.javaPlace(body), groups[1], until(body, javaTrace)...)
		}
	}
}

// javaPlace finds a frame's file by its package, since a trace has no folders.
func (r *report) javaPlace(trace []string) place {
	for _, line := range trace {
		if frame := javaFrame().FindStringSubmatch(line); frame != nil {
			if at := r.at(path.Join(strings.ReplaceAll(frame[1], ".", "/"), frame[2]), frame[3]); at.path != "" {
				return at
			}
		}
	}
	return place{}
}
