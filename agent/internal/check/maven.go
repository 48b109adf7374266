package check

import (
	"path"
	"slices"
	"strings"
)

// maven tests classes. A project is a pom with all its modules, since siblings resolve only within one run.
type maven struct{}

var (
	mavenModule = lazily(`(?s)<!--.*?-->|<module>\s*([^<]*?)\s*</module>`)
	// These are the classes that Surefire runs unasked.
	surefireTest = lazily(`(^|/)src/test/(.*/)?(Test\w*|\w*(Test|Tests|TestCase))\.(java|kt)$`)
)

func (maven) role(file string) role { return roleByName(file, ".java .kt", "pom.xml") }

// modulesOf returns the poms that a pom lists.
func modulesOf(t *tree, pom string) []string {
	var poms []string
	for _, match := range mavenModule().FindAllStringSubmatch(t.read(pom), -1) {
		if match[1] != "" { // or it is a comment
			poms = append(poms, path.Join(path.Dir(pom), strings.TrimSuffix(match[1], "pom.xml"), "pom.xml"))
		}
	}
	return poms
}

func (m maven) projects(t *tree) []project {
	poms, listed := filter(t.named("pom.xml"), func(pom string) bool { return !strings.Contains("/"+pom, "/src/") }), map[string]bool{}
	for _, pom := range poms {
		for _, module := range modulesOf(t, pom) {
			listed[module] = under(module, path.Dir(pom))
		}
	}
	return projectsAt(m, filter(poms, func(pom string) bool { return !listed[pom] }))
}

// narrow returns test files, and the poms of all the modules to compile.
func (m maven) narrow(t *tree, p project, affected []string) []string {
	targets := filter(affected, surefireTest().MatchString)
	if len(targets) == 0 || len(modulesOf(t, p.manifest)) == 0 {
		return targets
	}
	modules := projectsAt(m, t.named("pom.xml"))
	for _, file := range affected {
		module, _ := nearest(modules, file)
		targets = append(targets, module.manifest)
	}
	if slices.ContainsFunc(targets, func(file string) bool { return strings.ContainsAny(file, ",:") }) {
		return nil // Maven's lists have no quoting
	}
	return targets
}

func (maven) command(_ *tree, p project, targets []string) string {
	var modules, classes []string
	for _, file := range targets {
		if name := path.Base(file); name == "pom.xml" {
			modules = append(modules, operand(p.relative(path.Dir(file))))
		} else {
			classes = append(classes, strings.TrimSuffix(name, path.Ext(name)))
		}
	}
	command := "mvn -B -o test"
	if len(modules) > 0 {
		command += " -pl " + quote(strings.Join(modules, ",")) + " -am"
	}
	if len(classes) > 0 {
		// A module may have none of the classes, and a class may be abstract.
		command += " -Dtest=" + quote(strings.Join(sortedSet(classes), ",")) + " -Dsurefire.failIfNoSpecifiedTests=false"
	}
	return command
}

func (maven) readers() []reader { return []reader{readJavac, readSurefire} }
