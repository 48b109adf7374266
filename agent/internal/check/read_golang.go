package check

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

var (
	goVerdict = lazily(`^(ok|FAIL|\?) *\t(\S+)( \[(?:build|setup) failed\])?`)
	goEvent   = lazily(`^ *(?:--- (FAIL|PASS|SKIP):|=== (?:RUN|CONT|NAME)) +(\S+)`)
	goLog     = lazily(`^ +(\S[^:]*\.go):(\d+):(?: (.*))?$`)
	goPanic   = lazily(`^((?:panic|fatal error): .*?)(?: \[recovered.*)?$`)
	goFrame   = lazily(`^\t(.+\.go):(\d+)`)
	goRunning = lazily(`^\t\t(\S+) \(\w[\w.]*\)$`)
	goModule  = lazily(`(?m)^module\s+"?([^\s"]+)`)
	goEnding  = lazily(`^(FAIL|PASS|exit status \d+)$`)
)

// readGoTest reads a package at a time, since only its last line says which folder the file names are in.
func readGoTest(r *report) {
	start := 0
	for i, line := range r.lines {
		verdict := goVerdict().FindStringSubmatch(line)
		if verdict == nil {
			continue
		}
		switch lines := r.lines[start:i]; {
		case verdict[1] != "FAIL" || r.full():
		case verdict[3] == "":
			r.goPackage(verdict[2], lines)
		case len(r.failures) == 0: // such as an import cycle, which names no line
			r.add(place{}, "", append(slices.Clone(lines), line)...)
		}
		start = i + 1
	}
}

// A goTest is what one test printed.
type goTest struct {
	name   string
	failed bool
	log    []string
}

func (r *report) goPackage(importPath string, lines []string) {
	dir, beforePanic := r.goFolder(importPath), until(lines, goPanic)
	failed := failedGoTests(beforePanic)
	crash, crashed := lines[len(beforePanic):], ""
	// A test's panic follows straight after the line that fails it.
	if n := len(beforePanic); len(crash) > 0 && len(failed) > 0 && goEvent().MatchString(lines[n-1]) {
		crashed, failed = failed[len(failed)-1].name, failed[:len(failed)-1]
	} else if running := firstMatch(crash, goRunning); running != nil {
		crashed = running[1]
	}
	for _, test := range failed {
		r.addGoTest(dir, test)
	}
	if len(crash) > 0 {
		r.add(r.frame(crash, goFrame), cmp.Or(crashed, importPath), goPanic().FindStringSubmatch(crash[0])[1])
	} else if len(failed) == 0 {
		r.add(place{}, importPath, filter(lines, func(line string) bool { return !goEnding().MatchString(line) })...)
	}
}

// failedGoTests leaves out a test that failed only because its subtests did.
func failedGoTests(lines []string) []*goTest {
	byName, hasFailedChild := map[string]*goTest{}, map[string]bool{}
	var failed []*goTest
	current := &goTest{}
	for _, line := range lines {
		event := goEvent().FindStringSubmatch(line)
		if event == nil {
			current.log = append(current.log, line)
			continue
		}
		if current = byName[event[2]]; current == nil {
			current = &goTest{name: event[2]}
			byName[event[2]] = current
		}
		if event[1] == "FAIL" && !current.failed {
			current.failed, failed = true, append(failed, current)
			for parent := path.Dir(current.name); len(parent) > 1; parent = path.Dir(parent) {
				hasFailedChild[parent] = true
			}
		}
	}
	return filter(failed, func(t *goTest) bool { return !hasFailedChild[t.name] || firstMatch(t.log, goLog) != nil })
}

// addGoTest takes the last thing logged, since t.Log and t.Error print alike, and the error tends to come last.
func (r *report) addGoTest(dir string, test *goTest) {
	if r.full() {
		return
	}
	at, message := place{}, until(test.log, goEnding)
	for i, line := range slices.Backward(test.log) {
		if entry := goLog().FindStringSubmatch(line); entry != nil {
			at = r.at(path.Join(r.snapshot.Root(), dir, path.Base(entry[1])), entry[2])
			message = slices.Concat(entry[3:], until(test.log[i+1:], notIndented))
			break
		}
	}
	if at.path == "" {
		function, _, _ := strings.Cut(test.name, "/")
		at = r.definition(function, func(file string) bool { return path.Dir(file) == dir })
	}
	r.add(at, test.name, message...)
}

var notIndented = lazily(`^\S`)

// goFolder returns a package's folder, by the module with the longest matching path.
func (r *report) goFolder(importPath string) string {
	dir, longest := path.Join(r.dir, importPath), 0
	for _, manifest := range r.named("go.mod") {
		module := goModule().FindStringSubmatch(r.read(manifest))
		if module != nil && under(importPath, module[1]) && (len(module[1]) > longest || len(module[1]) == longest && path.Dir(manifest) == r.dir) {
			dir, longest = path.Join(path.Dir(manifest), importPath[len(module[1]):]), len(module[1])
		}
	}
	return dir
}
