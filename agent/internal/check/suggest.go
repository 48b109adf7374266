package check

import (
	"path"
	"slices"
	"strings"

	"jarvis/index"
	"jarvis/index/graph"
)

// manifests gives, by file name, the checks that a manifest implies.
var manifests = map[string]func(t *tree, p project) []Check{
	"go.mod":           always("a Go module", "test", "go test ./...", "lint", "go vet ./...", "format", "gofmt -l ."),
	"Cargo.toml":       cargoChecks,
	"pom.xml":          always("a Maven project", "test", "mvn -B test"),
	"build.gradle":     gradleChecks,
	"build.gradle.kts": gradleChecks,
	"pytest.ini":       pythonChecks,
	"setup.py":         pythonChecks,
	"pyproject.toml":   pythonChecks,
	"package.json":     nodeChecks,
	"Makefile":         makeChecks,
}

const maxManifests = 20

// Suggest returns the commands that test, build, lint and format each project, but for the samples beside one. The list is never nil.
func Suggest(snapshot *index.Snapshot) []Check {
	checks, t := []Check{}, newTree(snapshot)
	for _, manifest := range Manifests(snapshot) {
		if len(checks) > 0 && graph.InFolder(manifest, "example", "examples", "samples", "fuzz", "benchmarks") {
			continue
		}
		p := project{dir: path.Dir(manifest), manifest: manifest}
		for _, c := range manifests[path.Base(manifest)](t, p) {
			c.Manifest, c.Command, c.root = manifest, inFolder(p.dir, c.Command), snapshot.Root()
			if !slices.ContainsFunc(checks, func(other Check) bool { return other.Command == c.Command }) {
				checks = append(checks, c)
			}
		}
	}
	return checks
}

// Manifests returns the workspace's manifests, nearest the root first.
func Manifests(snapshot *index.Snapshot) []string {
	found := slices.DeleteFunc(snapshot.Paths(""), func(p string) bool {
		return manifests[path.Base(p)] == nil || !isOwn(p)
	})
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return found[:min(len(found), maxManifests)]
}

// always suggests the same for every such manifest, given pairs of a kind and a command.
func always(why string, pairs ...string) func(*tree, project) []Check {
	return func(*tree, project) (checks []Check) {
		for pair := range slices.Chunk(pairs, 2) {
			checks = append(checks, Check{Kind: pair[0], Command: pair[1], Why: why})
		}
		return checks
	}
}

// cargoChecks leaves a workspace's members to its root.
func cargoChecks(t *tree, p project) []Check {
	if !slices.ContainsFunc(cargo{}.projects(t), func(root project) bool { return root.dir == p.dir }) {
		return nil
	}
	return always("a Cargo project; -p NAME picks one package", "test", "cargo test --workspace", "build", "cargo check --workspace", "format", "cargo fmt --all --check")(t, p)
}

func gradleChecks(t *tree, p project) []Check {
	if t.has(path.Join(p.dir, "gradlew")) {
		return always("a Gradle project", "test", "./gradlew --offline test")(t, p)
	}
	return always("a Gradle project", "test", "gradle --offline test")(t, p)
}

func pythonChecks(t *tree, p project) []Check {
	module, given := python{}.interpreter(t, p)+" -m ", t.read(p.manifest)
	checks := []Check{{Kind: "test", Command: module + "pytest", Why: "a Python project"}}
	if strings.Contains(given, "[tool.ruff") {
		checks = append(checks, Check{Kind: "lint", Command: module + "ruff check", Why: "it configures ruff, which may not be installed"})
	}
	if strings.Contains(given, "[tool.mypy") {
		checks = append(checks, Check{Kind: "typecheck", Command: module + "mypy .", Why: "it configures mypy, which may not be installed"})
	}
	return checks
}

var checkKinds = []string{"test", "lint", "typecheck", "check", "build", "format", "fmt"}

func nodeChecks(t *tree, p project) []Check {
	pkg, valid := readPackage(t, p.manifest)
	if !valid && pkg.Scripts == nil {
		return []Check{{Kind: "test", Command: runScript(t, p, "test", ""), Why: "it is not valid JSON, and this says where"}}
	}
	var checks []Check
	for _, kind := range checkKinds {
		if script := pkg.Scripts[kind]; script != "" && !strings.Contains(script, "no test specified") {
			checks = append(checks, Check{Kind: kind, Command: packageManager(t, p.dir) + " run " + kind, Why: "its " + kind + " script is: " + script})
		}
	}
	return checks
}

func makeChecks(t *tree, p project) []Check {
	var checks []Check
	for _, kind := range checkKinds {
		if hasMakeTarget(t.read(p.manifest), kind) {
			checks = append(checks, Check{Kind: kind, Command: "make " + kind, Why: "it has that target"})
		}
	}
	return checks
}
