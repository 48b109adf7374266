package tool

import (
	"context"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"jarvis/agent/guard"
	"jarvis/index"
)

// A check is a command that a project's manifest suggests.
type check struct {
	Manifest string `json:"manifest"`
	Kind     string `json:"kind"`
	Command  string `json:"command"`
	Why      string `json:"why"`
}

// manifests gives, by file name, the checks that a manifest implies. Given is the manifest's text.
var manifests = map[string]func(given string, beside func(name string) bool) []check{
	"go.mod":         always(check{Kind: "test", Command: "go test ./...", Why: "a Go module"}, check{Kind: "lint", Command: "go vet ./...", Why: "a Go module"}),
	"Cargo.toml":     always(check{Kind: "test", Command: "cargo test", Why: "a Cargo package"}, check{Kind: "build", Command: "cargo check", Why: "a Cargo package"}),
	"pom.xml":        always(check{Kind: "test", Command: "mvn test", Why: "a Maven project"}),
	"pytest.ini":     always(check{Kind: "test", Command: "python3 -m pytest", Why: "it configures pytest"}),
	"setup.py":       always(check{Kind: "test", Command: "python3 -m pytest", Why: "a Python package"}),
	"pyproject.toml": pythonChecks,
	"package.json":   nodeChecks,
	"Makefile":       makeChecks,
}

const maxManifests = 20

var projectChecks = define("project.checks", guard.Reads,
	"Suggest the commands that test, build and lint this project, from its manifests. It runs nothing.",
	func(_ context.Context, env Env, _ struct{}) (Result, error) {
		checks := []check{}
		for _, manifest := range findManifests(env.Snapshot) {
			dir := path.Dir(manifest)
			given, _ := env.Snapshot.Read(manifest)
			beside := func(name string) bool { return len(env.Snapshot.Paths(path.Join(dir, name))) > 0 }
			for _, c := range manifests[path.Base(manifest)](given, beside) {
				if quoted, err := syntax.Quote("./"+dir, syntax.LangBash); err == nil && dir != "." {
					c.Command = "cd " + quoted + " && " + c.Command
				}
				c.Manifest = manifest
				checks = append(checks, c)
			}
		}
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		err := encoder.Encode(checks)
		return Result{Text: out.String()}, err
	})

// findManifests returns the workspace's manifests, nearest the root first.
func findManifests(snapshot *index.Snapshot) []string {
	found := slices.DeleteFunc(snapshot.Paths(""), func(p string) bool {
		return manifests[path.Base(p)] == nil || strings.Contains("/"+p, "/testdata/") || strings.Contains("/"+p, "/vendor/")
	})
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return found[:min(len(found), maxManifests)]
}

func always(checks ...check) func(string, func(string) bool) []check {
	return func(string, func(string) bool) []check { return checks }
}

func pythonChecks(given string, _ func(string) bool) []check {
	checks := []check{{Kind: "test", Command: "python3 -m pytest", Why: "a Python project"}}
	if strings.Contains(given, "[tool.ruff") {
		checks = append(checks, check{Kind: "lint", Command: "ruff check", Why: "it configures ruff"})
	}
	if strings.Contains(given, "[tool.mypy") {
		checks = append(checks, check{Kind: "typecheck", Command: "mypy .", Why: "it configures mypy"})
	}
	return checks
}

var checkKinds = []string{"test", "lint", "typecheck", "check", "build"}

func nodeChecks(given string, beside func(string) bool) []check {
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
	var checks []check
	for _, kind := range checkKinds {
		if script := manifest.Scripts[kind]; script != "" && !strings.Contains(script, "no test specified") {
			checks = append(checks, check{Kind: kind, Command: runner + " run " + kind, Why: "its " + kind + " script is: " + script})
		}
	}
	return checks
}

func makeChecks(given string, _ func(string) bool) []check {
	var checks []check
	for _, kind := range checkKinds {
		if regexp.MustCompile(`(?m)^` + kind + `\s*:([^=]|$)`).MatchString(given) {
			checks = append(checks, check{Kind: kind, Command: "make " + kind, Why: "it has that target"})
		}
	}
	return checks
}
