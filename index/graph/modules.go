package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Module is the source files in and under a folder, less those of the modules inside it. It may also be a single file.
type Module struct {
	Path    string // "." for the root
	Files   int
	Touched int  // files of the focus
	Opens   bool // a picture within it shows more
}

// A Dependency says how many files of one module use another.
type Dependency struct {
	From, To string
	Files    int
}

// A Picture is a folder's code, in few enough modules to draw.
type Picture struct {
	Modules      []Module
	Dependencies []Dependency
	Omitted      int // source files in the modules that did not fit
}

// Picture groups the source files within a folder into at most limit modules. It shows the most detail around the focus, whose files need not exist yet.
// What tests and generated files use is not drawn.
func (g *Graph) Picture(within string, limit int, focus []string, isGenerated func(path string) bool) Picture {
	inside := func(name string) bool { return within == "" || strings.HasPrefix(name, within+"/") }
	sources := filter(g.source.Sources(), func(f File) bool { return inside(f.Path) && !IsTestData(f.Path) })
	whole := part{path: within, focus: filter(focus, inside)}
	for _, f := range sources {
		whole.files = append(whole.files, f.Path)
	}

	var picture Picture
	owners := map[string]string{} // by file or Go package
	for _, p := range whole.divide(limit) {
		m := Module{Path: cmp.Or(p.path, "."), Files: len(p.files), Touched: len(p.focus), Opens: p.path != within && len(p.files) > 1}
		picture.Modules = append(picture.Modules, m)
		for _, name := range p.files {
			if owners[name] = m.Path; name != p.path {
				owners[packageNode(folderOf(name))] = m.Path
			}
		}
	}
	picture.Dependencies = g.dependencies(filter(sources, func(f File) bool { return !IsTest(f.Path) && !isGenerated(f.Path) }), owners)
	picture.cutTo(limit)
	return picture
}

// cutTo keeps the modules that are touched most, then the largest, then those with the most dependencies either way.
func (p *Picture) cutTo(limit int) {
	links := map[string]int{}
	for _, d := range p.Dependencies {
		links[d.From]++
		links[d.To]++
	}
	slices.SortStableFunc(p.Modules, func(a, b Module) int {
		return cmp.Or(b.Touched-a.Touched, b.Files-a.Files, links[b.Path]-links[a.Path])
	})
	limit = min(limit, len(p.Modules))
	omitted := map[string]bool{}
	for _, m := range p.Modules[limit:] {
		omitted[m.Path] = true
		p.Omitted += m.Files
	}
	p.Modules = slices.SortedFunc(slices.Values(p.Modules[:limit]), func(a, b Module) int { return strings.Compare(a.Path, b.Path) })
	p.Dependencies = filter(p.Dependencies, func(d Dependency) bool { return !omitted[d.From] && !omitted[d.To] })
}

func (g *Graph) dependencies(sources []File, owners map[string]string) (all []Dependency) {
	counts := map[Dependency]int{}
	for _, f := range sources {
		from := owners[f.Path]
		used := map[string]bool{}
		for _, e := range g.edges(f) {
			used[owners[e.to]] = true
		}
		if from == f.Path && f.Language.Family == "go" { // the files of a package import nothing from each other
			for _, d := range g.Uses(f) {
				used[owners[d.File.Path]] = true
			}
		}
		for to := range used {
			if to != "" && to != from {
				counts[Dependency{From: from, To: to}]++
			}
		}
	}
	for d, files := range counts {
		all = append(all, Dependency{d.From, d.To, files})
	}
	slices.SortFunc(all, func(a, b Dependency) int { return cmp.Or(strings.Compare(a.From, b.From), strings.Compare(a.To, b.To)) })
	return all
}

// A part is a module in the making.
type part struct {
	path         string
	files, focus []string
}

// divide splits the part, then the weightiest of its parts that can be, for as long as they fit a limit. It returns them weightiest first.
func (p part) divide(limit int) []part {
	if len(p.files)+len(p.focus) == 0 {
		return nil
	}
	parts := p.byFolder()
	if len(parts) == 1 && parts[0].path != p.path {
		return parts[0].divide(limit)
	} else if len(parts) == 1 {
		return weightiestFirst(p.by(func(name string) string { return name }))
	}
	for {
		at := slices.IndexFunc(weightiestFirst(parts), func(p part) bool {
			more := len(p.byFolder()) - 1
			return more > 0 && len(parts)+more <= limit
		})
		if at < 0 {
			return parts
		}
		parts = slices.Replace(parts, at, at+1, parts[at].byFolder()...)
	}
}

func weightiestFirst(parts []part) []part {
	slices.SortFunc(parts, func(a, b part) int {
		return cmp.Or(len(b.focus)-len(a.focus), len(b.files)-len(a.files), strings.Compare(a.path, b.path))
	})
	return parts
}

// byFolder returns a part for each folder directly inside, and one for the files that are in none.
func (p part) byFolder() []part {
	start := len(p.path) + min(len(p.path), 1)
	return p.by(func(name string) string {
		if slash := strings.IndexByte(name[start:], '/'); slash >= 0 {
			return name[:start+slash]
		}
		return p.path
	})
}

// by groups the files. Each group is named by the deepest folder that holds it, so a chain such as src/main/java is one step.
func (p part) by(group func(name string) string) []part {
	groups := map[string]part{}
	for i, name := range slices.Concat(p.files, p.focus) {
		key := group(name)
		in, known := groups[key]
		if !known && key != name {
			in.path = folderOf(name)
		} else if !known {
			in.path = name
		}
		for in.path != key && !strings.HasPrefix(name, in.path+"/") {
			in.path = folderOf(in.path)
		}
		if i < len(p.files) {
			in.files = append(in.files, name)
		} else {
			in.focus = append(in.focus, name)
		}
		groups[key] = in
	}
	return slices.Collect(maps.Values(groups))
}
