package check

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"jarvis/index"
)

// manifests gives, by file name, the checks that a manifest implies. Given is the manifest's text.
var manifests = map[string]func(given string, beside func(name string) bool) []Check{
	"go.mod":         always(Check{Kind: "test", Command: "go test ./...", Why: "a Go module"}, Check{Kind: "lint", Command: "go vet ./...", Why: "a Go module"}),
	"Cargo.toml":     always(Check{Kind: "test", Command: "cargo test", Why: "a Cargo package"}, Check{Kind: "build", Command: "cargo check", Why: "a Cargo package"}),
	"pom.xml":        always(Check{Kind: "test", Command: "mvn test", Why: "a Maven project"}),
	"pytest.ini":     always(Check{Kind: "test", Command: "python3 -m pytest", Why: "it configures pytest"}),
	"setup.py":       always(Check{Kind: "test", Command: "python3 -m pytest", Why: "a Python package"}),
	"pyproject.toml": pythonChecks,
	"package.json":   nodeChecks,
	"Makefile":       makeChecks,
}

const maxManifests = 20

// Suggest returns the commands that test, build and lint each project. The list is never nil.
func Suggest(snapshot *index.Snapshot) []Check {
	checks := []Check{}
	for _, manifest := range Manifests(snapshot) {
		dir := path.Dir(manifest)
		given, _ := snapshot.Read(manifest)
		beside := func(name string) bool { return len(snapshot.Paths(path.Join(dir, name))) > 0 }
		for _, c := range manifests[path.Base(manifest)](given, beside) {
			c.Manifest, c.Command, c.root = manifest, inFolder(dir, c.Command), snapshot.Root()
			checks = append(checks, c)
		}
	}
	return checks
}

// Manifests returns the workspace's manifests, nearest the root first.
func Manifests(snapshot *index.Snapshot) []string {
	found := slices.DeleteFunc(snapshot.Paths(""), func(p string) bool {
		return manifests[path.Base(p)] == nil || strings.Contains("/"+p, "/testdata/") || strings.Contains("/"+p, "/vendor/")
	})
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return found[:min(len(found), maxManifests)]
}

func always(checks ...Check) func(string, func(string) bool) []Check {
	return func(string, func(string) bool) []Check { return checks }
}

func pythonChecks(given string, _ func(string) bool) []Check {
	checks := []Check{{Kind: "test", Command: "python3 -m pytest", Why: "a Python project"}}
	if strings.Contains(given, "[tool.ruff") {
		checks = append(checks, Check{Kind: "lint", Command: "ruff check", Why: "it configures ruff"})
	}
	if strings.Contains(given, "[tool.mypy") {
		checks = append(checks, Check{Kind: "typecheck", Command: "mypy .", Why: "it configures mypy"})
	}
	return checks
}

var checkKinds = []string{"test", "lint", "typecheck", "check", "build"}

func nodeChecks(given string, beside func(string) bool) []Check {
	var manifest struct{ Scripts map[string]string }
	if json.Unmarshal([]byte(given), &manifest) != nil {
		return nil
	}
	runner := "npm"
	if beside("pnpm-lock.yaml") {
		runner = "pnpm"
	} else if beside("yarn.lock") {
		runner = "yarn"
	}
	var checks []Check
	for _, kind := range checkKinds {
		if script := manifest.Scripts[kind]; script != "" && !strings.Contains(script, "no test specified") {
			checks = append(checks, Check{Kind: kind, Command: runner + " run " + kind, Why: "its " + kind + " script is: " + script})
		}
	}
	return checks
}

func makeChecks(given string, _ func(string) bool) []Check {
	var checks []Check
	for _, kind := range checkKinds {
		if hasMakeTarget(given, kind) {
			checks = append(checks, Check{Kind: kind, Command: "make " + kind, Why: "it has that target"})
		}
	}
	return checks
}
