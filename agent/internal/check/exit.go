package check

import (
	"slices"
	"strings"
)

// An obstacle is a line of output which shows that the tests never began.
type obstacle struct {
	hint    string // in the line, and quicker to find than the pattern
	pattern lazyPattern
	reason  string // a template for the pattern's groups
}

const notInstalled = "$1 is not installed, or not on PATH; install it or the project's dependencies, or set [verify].commands"

var obstacles = []obstacle{
	{"not found", lazily(`^(?:\S*/)?(?:ba|da|z)?sh: (?:(?:line )?\d+: )?(\S+): (?:command )?not found$`), notInstalled},
	{"No such file", lazily(`^(?:\S*bash: line \d+|make(?:\[\d+\])?|\S*env): ['‘]?([^\s'’]+)['’]?: No such file or directory$`), notInstalled},
	{"No module named", lazily(`^\S*python[\d.]*: No module named (\S+)$`), "$1 is not installed for this Python; install it, or make a .venv that has it"},
	{"/@v/", lazily(`^\S.*Get "\S+/@v/\S+": `), "a Go module is not in the cache; run `go mod download`"},
	{"GOPROXY=off", lazily(`^\S.*module lookup disabled by GOPROXY=off`), "a Go module is not in the cache; run `go mod download`"},
	{"go: ", lazily(`^go: (download go1|\S+ requires go >= )`), "the module needs a newer Go; install the version that go.mod names"},
	{"offline", lazily(`you're using offline mode|offline mode \(via|but --offline was specified|in the offline mode`), "a crate is not in the cache; run `cargo fetch`"},
	{"rustup", lazily(`^error: rustup could not choose a version`), "no Rust toolchain is set; run `rustup default stable`"},
	{"offline mode", lazily(`^\[ERROR\].* in offline mode`), "a Maven plugin or dependency is not in the local repository; run `mvn test` once with the network"},
	{"JAVA_HOME", lazily(`^(Error: |The )JAVA_HOME .*not defined correctly`), "Maven finds no JDK; install one, or set JAVA_HOME"},
	{"node_modules", lazily(`Couldn't find the node_modules state file`), "the packages are not installed; run `yarn install`"},
	{"exiting with code 1", lazily(`^No (tests|test files) found, exiting`), "the test runner's settings match none of these files; set [verify].commands to the command that runs them"},
}

// testsFailed marks output in which tests ran, so that any complaint about a missing program is theirs.
var testsFailed = lazily(`^(--- FAIL: |FAILED |not ok \d|test result: FAILED|Tests: .*failed|\[ERROR\] Tests run:|ℹ fail [1-9]| +\d+ failing$| FAIL )`)

// CannotRun returns why the output shows something missing from the machine,
// with the remedy, or "" if it is a verdict on the code.
func (c Check) CannotRun(exitCode int, output string) string {
	if exitCode == 0 {
		return ""
	}
	lines := plainLines(output)
	if slices.ContainsFunc(lines, testsFailed().MatchString) {
		return ""
	}
	for _, line := range lines {
		for _, o := range obstacles {
			if !strings.Contains(line, o.hint) {
				continue
			}
			if match := o.pattern().FindStringSubmatchIndex(line); match != nil {
				return string(o.pattern().ExpandString(nil, o.reason, line, match))
			}
		}
	}
	return ""
}

var loadFailed = lazily(`(?m)^(!+ Interrupted: \d+ errors? during collection|ImportError while loading conftest)`)

// NeverBegan reports whether a runner gave up while it loaded the tests, so that none of them ran.
func NeverBegan(output string) bool { return loadFailed().MatchString(output) }

// A crash in Go, Python or Rust; pytest's -x; a Maven module that follows a failed one.
var cutShort = lazily(`(?m)^(panic: |fatal error: |Fatal Python error: |!+ stopping after \d+ failure|\[INFO\] .*\. SKIPPED\s*$)|didn't exit successfully: .*\(signal: `)

// StoppedEarly reports whether a failure kept a runner from the tests after it.
func StoppedEarly(output string) bool { return cutShort().MatchString(output) }

// FoundNoTests reports whether an exit code says only that there was nothing to run.
func (c Check) FoundNoTests(exitCode int) bool {
	const nothingCollected = 5
	ran := runs(c.Command, c.root)
	return exitCode == nothingCollected && len(ran) == 1 && (ran[0].runner == pytestRunner || ran[0].runner == unittestRunner)
}
