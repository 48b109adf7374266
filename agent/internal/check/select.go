package check

import (
	"context"
	"path"
	"regexp"
	"slices"

	"jarvis/index"
	"jarvis/index/graph"
)

const (
	// Past this many targets a command is hard to read, and saves little.
	maxTargets = 20
	// Each changed file costs two walks of the dependency graph.
	maxTraced = 50
)

// Select returns the checks for some paths that were changed, created or deleted
// between two snapshots, and none if nothing that is built or tested can be affected.
func Select(ctx context.Context, before, after *index.Snapshot, changed []string) ([]Check, error) {
	s := selection{before: newTree(before), after: newTree(after), affected: map[project][]string{}, whole: map[project]string{}}
	s.projects = s.after.projects()
	changed = filter(sortedSet(changed), func(file string) bool { return !isProse(file) || isEmbedded(ctx, after, file) })
	if len(changed) > maxTraced {
		s.runWhole(s.projects, "many files changed")
		changed = nil
	}
	for _, file := range changed {
		s.add(ctx, file)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.checks(), nil
}

// A selection gathers what changes ask of each project.
type selection struct {
	before, after *tree
	projects      []project
	affected      map[project][]string // a project with no files here is affected somewhere unknown
	whole         map[project]string   // why all of it must run
}

func (s *selection) add(ctx context.Context, file string) {
	reached, tested := s.impact(ctx, file)
	for _, dependent := range reached {
		for _, p := range s.owners(dependent, source) {
			s.affected[p] = append(s.affected[p], dependent)
		}
	}
	owners := s.owners(file, source)
	if len(owners) == 0 {
		s.runWhole(s.governedBy(file), "any test may depend on "+file)
	} else if !tested {
		s.runWhole(owners, "no test is known to cover "+file)
	}
	for _, p := range owners {
		s.touch(p) // a deleted file is not among those reached
	}
	if !graph.IsTest(file) {
		// A sibling is often imported through its build output, which the index does not see.
		for _, p := range nodeDependents(s.after, s.projects, file) {
			s.touch(p)
		}
	}
}

// impact returns the remaining files that a change reaches, and whether any is a test.
// It asks both snapshots, because removing a definition also removes the ties to it.
func (s *selection) impact(ctx context.Context, file string) (reached []string, tested bool) {
	reached = []string{file}
	for _, t := range []*tree{s.before, s.after} {
		if !t.has(file) {
			continue
		}
		impact, _ := t.snapshot.Impact(ctx, file) // with no answer, the whole project runs
		reached = slices.Concat(reached, impact.Files, impact.Tests)
		tested = tested || slices.ContainsFunc(impact.Tests, s.after.has)
	}
	return filter(sortedSet(reached), s.after.has), tested
}

// owners returns the nearest project of each ecosystem in which a file has the role.
func (s *selection) owners(file string, r role) []project {
	var owners []project
	for _, e := range ecosystems {
		if e.role(file) != r || !isOwn(file) {
			continue
		}
		if p, found := nearest(filter(s.projects, func(p project) bool { return p.ecosystem == e }), file); found {
			owners = append(owners, p)
		}
	}
	return owners
}

// governedBy returns the projects that may read a file that is not their source.
func (s *selection) governedBy(file string) []project {
	below := func(p project) bool { return under(p.dir, path.Dir(file)) }
	configured := append(s.owners(file, config), filter(s.projects, func(p project) bool {
		return p.ecosystem.role(file) == config && below(p)
	})...)
	if len(configured) > 0 {
		return configured
	}
	testers := filter(s.projects, func(p project) bool { return p.ecosystem != typescript{} })
	if around, found := nearest(testers, file); found {
		return filter(testers, func(p project) bool { return p.dir == around.dir })
	}
	// It lies between projects, which may share it.
	if beside := filter(testers, below); len(beside) > 0 {
		return beside
	}
	return testers
}

func (s *selection) touch(p project) {
	if s.affected[p] == nil {
		s.affected[p] = []string{}
	}
}

func (s *selection) runWhole(projects []project, why string) {
	for _, p := range projects {
		if s.whole[p] == "" {
			s.whole[p] = why
		}
	}
}

func (s *selection) checks() []Check {
	var checks []Check
	for _, p := range s.projects {
		if why := s.whole[p]; why != "" {
			checks = append(checks, p.check(s.after, nil, why))
		} else if affected := s.affected[p]; affected != nil {
			checks = append(checks, narrowed(s.after, p, sortedSet(affected)))
		}
	}
	return checks
}

func narrowed(t *tree, p project, affected []string) Check {
	targets := sortedSet(p.ecosystem.narrow(t, p, affected))
	if len(targets) == 0 || len(targets) > maxTargets {
		return p.check(t, nil, "the change affects this project")
	}
	return p.check(t, targets, "these depend on what changed")
}

var (
	housekeeping = lazily(`^((README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CODEOWNERS)(\.txt|-\w+)?|\.(gitignore|gitattributes|editorconfig))$`)
	document     = lazily(`\.(md|rst|adoc)$`)
	illustration = lazily(`\.(txt|png|jpe?g|gif|svg|pdf)$`)
)

// isProse reports whether a file is only for people to read, going by its path.
func isProse(file string) bool {
	switch {
	case graph.IsTestData(file):
		return false
	case housekeeping().MatchString(path.Base(file)), path.Base(file) == "README.md", under(file, ".github"), under(file, ".jarvis"):
		return true
	case graph.InFolder(file, "test", "tests", "__tests__", "templates", "prompts", "resources"):
		return false
	}
	return document().MatchString(file) || illustration().MatchString(file) && graph.InFolder(file, "doc", "docs")
}

// isEmbedded reports whether Go or Rust code may compile a file in.
func isEmbedded(ctx context.Context, snapshot *index.Snapshot, file string) bool {
	name, folder := regexp.QuoteMeta(path.Base(file)), regexp.QuoteMeta(path.Base(path.Dir(file)))
	matches, _, err := snapshot.Grep(ctx, index.Search{Pattern: `^\s*//go:embed |include_(str|bytes)!.*` + name})
	embeds := lazily(name + `|\*` + regexp.QuoteMeta(path.Ext(file)) + `|\*(\s|$)|\b` + folder + `(\s|$)`)
	return err != nil || slices.ContainsFunc(matches, func(m index.Match) bool {
		return path.Ext(m.Path) == ".rs" || path.Ext(m.Path) == ".go" && under(file, path.Dir(m.Path)) && embeds().MatchString(m.Text)
	})
}
