package rank

import (
	"path"
	"regexp"
	"strings"
)

// A chain is names joined as in a path, a stack frame or a module: a/b.py, a.b.C, a::b.
var (
	chain = regexp.MustCompile(`[\w-]+(?:(?:[/\\]\.?|\.|::)[\w-]+)*`)
	link  = regexp.MustCompile(`[/\\.:]+`)
)

// A mention is a name of a chain, which may be a file's.
type mention struct {
	names []string
	at    int
	title bool  // it is in the first line
	best  int   // the closest fit so far
	files []int // the documents that fit so well
}

// mentioned returns, by document, how surely the task names it, from 0 to 1.
// A mention that fits several files equally is shared among them.
func mentioned(task string, documents []Document) map[int]float64 {
	byName := mentionsIn(task)
	for i, d := range documents {
		module := firstName(path.Base(modulePath(d.Path)))
		for _, m := range byName[module] {
			m.consider(i, m.fit(folder(modulePath(d.Path)), d))
		}
		if name := firstName(path.Base(d.Path)); name != module {
			for _, m := range byName[name] {
				m.consider(i, m.fit(folder(d.Path), d))
			}
		}
	}
	sure := map[int]float64{}
	for _, mentions := range byName {
		for _, m := range mentions {
			for _, i := range m.files {
				sure[i] = max(sure[i], m.strength()/float64(len(m.files)))
			}
		}
	}
	return sure
}

func mentionsIn(task string) map[string][]*mention {
	title, _, _ := strings.Cut(task, "\n")
	byName, seen := map[string][]*mention{}, map[string]bool{}
	for _, span := range chain.FindAllStringIndex(task, -1) {
		if text := task[span[0]:span[1]]; !seen[text] {
			seen[text] = true
			names := link.Split(text, -1)
			for at, name := range names {
				byName[name] = append(byName[name], &mention{names: names, at: at, title: span[0] < len(title)})
			}
		}
	}
	return byName
}

// strength is greatest for a file's full name in the first line. Stack traces and lists of modules name many bystanders.
func (m *mention) strength() float64 {
	switch {
	case m.best < fullName:
		return 0.125
	case !m.title:
		return 0.25
	}
	return 1
}

// firstName returns a file's name up to its first dot.
func firstName(base string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(base, "."), ".")
	return name
}

// A file's whole name fits better than any number of folders.
const fullName = 100

// fit says how much of a document's path is around the mention. A bare word is no fit, unless it is like README or Makefile.
func (m *mention) fit(dir string, d Document) int {
	fit, base := 0, strings.TrimPrefix(path.Base(d.Path), ".")
	written := strings.Join(m.names[m.at:min(m.at+1+strings.Count(base, "."), len(m.names))], ".")
	switch role := d.Terms.role(); {
	case written == base && (strings.Contains(base, ".") || base != strings.ToLower(base)):
		fit = fullName
	case role == prose && len(m.names) == 1 && written == strings.ToUpper(written):
		fit = fullName
	case role != code:
		return 0
	}
	for at := m.at - 1; at >= 0 && dir != "" && strings.TrimPrefix(path.Base(dir), ".") == m.names[at]; at-- {
		fit, dir = fit+2, folder(dir[:len(dir)-1])
	}
	if fit > 0 && dir == "" { // nothing of the path is left unsaid
		fit++
	}
	return fit
}

func (m *mention) consider(document, fit int) {
	if fit > m.best {
		m.best, m.files = fit, nil
	}
	if fit == m.best && fit > 0 {
		m.files = append(m.files, document)
	}
}
