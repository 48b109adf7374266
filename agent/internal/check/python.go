package check

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"jarvis/index/graph"
)

// python tests files with pytest, or with unittest where that is plainly all there is.
type python struct{}

var pythonManifests = []string{"pyproject.toml", "pytest.ini", "setup.py", "setup.cfg", "tox.ini"}

func (python) role(file string) role {
	return roleByName(file, ".py", strings.Join(pythonManifests, " ")+" requirements.txt requirements-dev.txt uv.lock poetry.lock")
}

var (
	pytestMention = lazily(`pytest`)
	pytestDefault = lazily(`(^|/)test_[^/]*\.py$|_test\.py$`)
	pytestPaths   = lazily(`(?m)^testpaths\s*=[ \t]*(\[[^\]]*\]|.*(?:\s*\n[ \t]+.*)*)`)
	pythonSpawns  = lazily(`subprocess`)
	bareTest      = lazily(`(?m)^(async )?def test|^class Test\w*:`)
)

func isPythonTest(file string) bool {
	return path.Ext(file) == ".py" && graph.IsTest(file) && isOwn(file)
}

// projects leaves out a manifest that only configures other tools, and needs none at the root.
func (py python) projects(t *tree) []project {
	var candidates []project
	for _, p := range append(projectsAt(py, t.named(pythonManifests...)), project{py, ".", ""}) {
		if !slices.ContainsFunc(candidates, func(other project) bool { return other.dir == p.dir }) {
			candidates = append(candidates, p)
		}
	}
	tested := map[project]bool{}
	for _, test := range filter(t.paths, isPythonTest) {
		p, _ := nearest(candidates, test)
		tested[p] = true
	}
	return filter(candidates, func(p project) bool {
		return tested[p] || strings.Contains(py.settings(t, p), "--doctest")
	})
}

func (python) settings(t *tree, p project) string {
	var text strings.Builder
	for _, name := range pythonManifests {
		text.WriteString(t.read(path.Join(p.dir, name)) + "\n")
	}
	return text.String()
}

// nested returns the folders of the projects inside this one, which have their own checks.
func (py python) nested(t *tree, p project) []string {
	var dirs []string
	for _, other := range py.projects(t) {
		if other != p && under(other.dir, p.dir) {
			dirs = append(dirs, other.dir)
		}
	}
	return sortedSet(dirs)
}

func (py python) tests(t *tree, p project) []string {
	nested := py.nested(t, p)
	return filter(t.below(p.dir), func(file string) bool {
		return isPythonTest(file) && !slices.ContainsFunc(nested, func(dir string) bool { return under(file, dir) })
	})
}

// narrow names only files that the whole run would find too, so that the whole covers any part.
func (py python) narrow(t *tree, p project, affected []string) []string {
	settings := py.settings(t, p)
	start, isUnittest := py.unittestStart(t, p)
	if isUnittest && start != p.dir || strings.Contains(settings, "--doctest") {
		return nil
	}
	tests := filter(affected, isPythonTest)
	if len(tests) > 0 && len(tests) < len(affected) {
		tests = append(tests, t.mentioning(py.tests(t, p), pythonSpawns)...) // they may run it, unseen by the index
	}
	if isUnittest {
		return tests
	}
	return filter(tests, func(file string) bool { return pytestCollects(settings, p.relative(file)) })
}

func pytestCollects(settings, file string) bool {
	if !pytestDefault().MatchString(file) && !strings.Contains(settings, "python_files") {
		return false
	}
	setting := pytestPaths().FindStringSubmatch(settings)
	if setting == nil {
		return true
	}
	patterns := strings.FieldsFunc(setting[1], func(r rune) bool { return strings.ContainsRune("[],\"' \t\r\n", r) })
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(path.Join(pattern, "**"), file) })
}

// unittestStart returns the folder from which unittest finds every test, if the project needs nothing more.
func (py python) unittestStart(t *tree, p project) (string, bool) {
	tests := py.tests(t, p)
	needsPytest := func(file string) bool {
		name := path.Base(file)
		return name == "conftest.py" || name == "pytest.ini" || strings.HasPrefix(name, "requirements") && pytestMention().MatchString(t.read(file))
	}
	isBeyondUnittest := func(file string) bool {
		text := t.read(file)
		return !strings.HasPrefix(path.Base(file), "test") || !strings.Contains(text, "unittest") || pytestMention().MatchString(text) || bareTest().MatchString(text)
	}
	if len(tests) == 0 || pytestMention().MatchString(py.settings(t, p)) || slices.ContainsFunc(t.below(p.dir), needsPytest) || slices.ContainsFunc(tests, isBeyondUnittest) {
		return "", false
	}
	// Discovery enters only packages.
	var starts []string
	for _, test := range tests {
		dir := path.Dir(test)
		for dir != p.dir && t.has(path.Join(dir, "__init__.py")) {
			dir = path.Dir(dir)
		}
		starts = append(starts, dir)
	}
	return starts[0], len(sortedSet(starts)) == 1
}

func (py python) command(t *tree, p project, targets []string) string {
	command := py.interpreter(t, p) + " -m "
	switch start, isUnittest := py.unittestStart(t, p); {
	case isUnittest && start != p.dir:
		return command + "unittest discover -s" + p.arguments([]string{start})
	case isUnittest:
		return command + "unittest" + p.arguments(targets)
	case len(targets) > 0:
		return command + "pytest" + p.arguments(targets)
	}
	command += "pytest"
	for _, dir := range py.nested(t, p) {
		command += " --ignore=" + quote(p.relative(dir))
	}
	return command
}

// interpreter prefers the nearest virtual environment. Those are ignored, so it looks on disk.
func (python) interpreter(t *tree, p project) string {
	for dir, up := p.dir, ""; ; dir, up = path.Dir(dir), up+"../" {
		for _, program := range []string{".venv/bin/python", "venv/bin/python"} {
			if _, err := os.Stat(filepath.Join(t.snapshot.Root(), dir, program)); err == nil {
				return up + program
			}
		}
		if dir == "." {
			return "python3"
		}
	}
}

func (python) readers() []reader { return []reader{readPytest, readUnittest} }
