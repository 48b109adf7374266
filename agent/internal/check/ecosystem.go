package check

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An ecosystem knows one way to build and test.
type ecosystem interface {
	// role says what a file is to it, going by the name.
	role(file string) role
	// projects returns its projects. No two are in one folder.
	projects(t *tree) []project
	// narrow returns the targets that test the affected files, or none if only
	// the whole project will do. A target is a file, or a folder with a final
	// slash, and is itself accepted as affected.
	narrow(t *tree, p project, affected []string) []string
	// command returns what to run in the project's folder, for some targets or the whole.
	command(t *tree, p project, targets []string) string
	// readers returns what understands that command's output.
	readers() []reader
}

var ecosystems = []ecosystem{golang{}, python{}, typescript{}, node{}, cargo{}, maven{}}

type role int

const (
	unknown role = iota
	source       // the index knows what depends on it
	config       // it bears on every project around and below it
)

// roleByName finds a role from a file's extension or name, given lists of each.
func roleByName(file, extensions, configs string) role {
	switch {
	case slices.Contains(strings.Fields(configs), path.Base(file)):
		return config
	case slices.Contains(strings.Fields(extensions), path.Ext(file)):
		return source
	}
	return unknown
}

// A project is what one command can test. The root's dir is ".".
type project struct {
	ecosystem ecosystem
	dir       string
	manifest  string // Python needs none
}

func (p project) check(t *tree, targets []string, why string) Check {
	kind := "test"
	if p.ecosystem == (typescript{}) {
		kind = "typecheck"
	}
	command := inFolder(p.dir, p.ecosystem.command(t, p, targets))
	return Check{Manifest: p.manifest, Kind: kind, Command: command, Why: why, root: t.snapshot.Root(), project: p, targets: targets}
}

// relative returns a path as seen from the project's folder.
func (p project) relative(file string) string {
	if file = path.Clean(file); file == p.dir {
		return "."
	}
	return strings.TrimPrefix(file, p.dir+"/")
}

// arguments spells files for a command that runs in the project's folder, each after a space.
func (p project) arguments(files []string) string {
	var text strings.Builder
	for _, file := range files {
		text.WriteString(" " + quote(operand(p.relative(file))))
	}
	return text.String()
}

// projectsAt returns a project for each manifest.
func projectsAt(e ecosystem, manifests []string) []project {
	var projects []project
	for _, manifest := range manifests {
		projects = append(projects, project{e, path.Dir(manifest), manifest})
	}
	return projects
}

// nearest returns the innermost project that holds a file or folder.
func nearest(projects []project, file string) (best project, found bool) {
	for _, p := range projects {
		if under(file, p.dir) && (!found || under(p.dir, best.dir)) {
			best, found = p, true
		}
	}
	return best, found
}

// withDependents returns some manifests, and those of all that need them, however indirectly.
func withDependents(seeds, all []string, needs func(manifest, other string) bool) []string {
	reached := slices.Clone(seeds)
	for i := 0; i < len(reached); i++ {
		for _, manifest := range all {
			if needs(manifest, reached[i]) && !slices.Contains(reached, manifest) {
				reached = append(reached, manifest)
			}
		}
	}
	return reached
}

func inFolder(dir, command string) string {
	if dir == "." {
		return command
	}
	return "cd " + quote("./"+dir) + " && " + command
}

// operand keeps a path from being read as an option, a file of arguments or an exclusion.
func operand(file string) string {
	if strings.IndexAny(file, "-+@!?:") == 0 {
		return "./" + file
	}
	return file
}

func quote(word string) string {
	quoted, err := syntax.Quote(word, syntax.LangBash)
	if err != nil { // only for a zero byte, which no file name has
		return "''"
	}
	return quoted
}
