package check

import (
	"regexp"
	"slices"
)

// makefile runs a test or check target, where no other ecosystem has a project.
type makefile struct{}

func hasMakeTarget(text, target string) bool {
	return regexp.MustCompile(`(?m)^` + target + `\s*:([^=]|$)`).MatchString(text)
}

func (makefile) target(t *tree, manifest string) string {
	for _, target := range []string{"test", "check"} {
		if hasMakeTarget(t.read(manifest), target) {
			return target
		}
	}
	return ""
}

func (makefile) role(string) role { return unknown }

func (m makefile) projects(t *tree) []project {
	return projectsAt(m, filter(t.named("Makefile"), func(manifest string) bool { return m.target(t, manifest) != "" }))
}

// besides returns the projects whose target is unlikely to repeat another project's tests.
func (m makefile) besides(t *tree, others []project) []project {
	alone := filter(m.projects(t), func(p project) bool {
		return !slices.ContainsFunc(others, func(other project) bool { return under(other.dir, p.dir) })
	})
	return filter(alone, func(p project) bool {
		return !slices.ContainsFunc(alone, func(outer project) bool { return outer != p && under(p.dir, outer.dir) })
	})
}

func (makefile) narrow(*tree, project, []string) []string { return nil }

func (m makefile) command(t *tree, p project, _ []string) string {
	return "make " + m.target(t, p.manifest)
}

func (makefile) readers() []reader { return allReaders }
