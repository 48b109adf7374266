package check

import (
	"go/build"
	"io"
	"path"
	"slices"
	"strings"

	"jarvis/index/graph"
)

// golang tests packages. The go command compiles those that have no tests.
type golang struct{}

func (golang) role(file string) role {
	return roleByName(file, ".go", "go.mod go.sum go.work go.work.sum")
}

func (g golang) projects(t *tree) []project {
	return projectsAt(g, filter(t.named("go.mod"), func(manifest string) bool { return !goIgnored().MatchString(manifest) }))
}

var (
	goIgnored = lazily(`(^|/)(testdata/|[_.][^/])`)
	goProgram = lazily(`(?m)^package main\b`)
	goSpawns  = lazily(`"os/exec"`)
)

func (g golang) narrow(t *tree, p project, affected []string) []string {
	// A test may build and run a program, which no import shows.
	if len(t.mentioning(filter(affected, isNotTest), goProgram)) > 0 {
		modules := g.projects(t)
		affected = slices.Concat(affected, t.mentioning(filter(t.below(p.dir), func(file string) bool {
			if !strings.HasSuffix(file, "_test.go") {
				return false
			}
			module, _ := nearest(modules, file)
			return module == p
		}), goSpawns))
	}
	var packages []string
	for _, file := range affected {
		packages = append(packages, path.Dir(file)+"/")
	}
	return filter(sortedSet(packages), func(dir string) bool {
		return !goIgnored().MatchString(p.relative(dir)) && isGoPackage(t, path.Clean(dir))
	})
}

// isGoPackage reports whether a folder has a file that is built here. To name one that has none is an error.
func isGoPackage(t *tree, dir string) bool {
	context := build.Default
	context.OpenFile = func(file string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(t.read(file))), nil }
	return slices.ContainsFunc(t.below(dir), func(file string) bool {
		if path.Dir(file) != dir || path.Ext(file) != ".go" {
			return false
		}
		built, err := context.MatchFile(dir, path.Base(file))
		return built || err != nil // the compiler should report a broken file
	})
}

func (golang) command(_ *tree, p project, targets []string) string {
	if len(targets) == 0 {
		return "go test ./..."
	}
	command := "go test"
	for _, dir := range targets {
		command += " " + quote(strings.TrimSuffix("./"+p.relative(dir), "/."))
	}
	return command
}

func (golang) readers() []reader { return []reader{readCompiler, readGoTest} }

func isNotTest(file string) bool { return !graph.IsTest(file) }
