package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	gitHeader = "diff --git "
	noFile    = "/dev/null"
)

// A section is one file's part of a unified diff.
type section struct {
	gitLine          string   // "diff --git", if any
	details          []string // git's lines after that
	oldLine, newLine string   // "---" and "+++", if any
	hunks            []Hunk
	binary           bool
	end              int // the line of the diff after the last hunk
}

func isGitDetail(line string) bool {
	return hasAnyPrefix(line, "index ", "old mode ", "new mode ", "new file mode ", "deleted file mode ", "similarity index ",
		"dissimilarity index ", "rename from ", "rename to ", "copy from ", "copy to ", "GIT binary patch", "Binary files ")
}

// isOpen reports whether more of git's header may follow.
func (s *section) isOpen() bool { return s.oldLine == "" && len(s.hunks) == 0 }

// takesNames reports whether "---" and "+++" lines belong to this section, and not to a file after it.
// Git's header can be a whole patch, as for a rename, so then the names must be its own.
func (s *section) takesNames(oldLine, newLine string) bool {
	if !slices.ContainsFunc(s.details, func(line string) bool { return !strings.HasPrefix(line, "index ") }) {
		return s.isOpen()
	}
	name := func(line string) string {
		name, _, _ := strings.Cut(line[len("--- "):], "\t")
		return strings.TrimSpace(name)
	}
	if name(newLine) == noFile {
		return s.isOpen() && s.detail("deleted file mode ") != "" &&
			hasAnyPrefix(s.gitLine, gitHeader+name(oldLine)+" ", gitHeader+"a/"+name(oldLine)+" ")
	}
	gitLine := strings.TrimSpace(s.gitLine)
	return s.isOpen() && (strings.HasSuffix(gitLine, " "+name(newLine)) || strings.HasSuffix(gitLine, " b/"+name(newLine)))
}

// detail returns the rest of git's line that starts with prefix, or "".
func (s *section) detail(prefix string) string {
	for _, line := range s.details {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			return rest
		}
	}
	return ""
}

func (s *section) hasMode(mode string) bool {
	return slices.ContainsFunc(s.details, func(line string) bool {
		return strings.HasSuffix(line, " "+mode) && !hasAnyPrefix(line, "rename ", "copy ")
	})
}

func (s *section) patch() (Patch, error) {
	p := Patch{Hunks: s.hunks, Copy: s.detail("copy from ") != "", link: s.hasMode("120000")}
	p.fromGit = s.detail("index ") != "" && !slices.ContainsFunc(s.hunks, func(h Hunk) bool { return !h.counted })
	p.From, p.To = s.names()
	name := cmp.Or(p.To, p.From)
	mode, _ := strconv.ParseUint(cmp.Or(s.detail("new file mode "), s.detail("new mode ")), 8, 31)
	p.Mode = int(mode)
	switch {
	case name == "" || strings.Contains(p.From+p.To, "\x00"):
		return p, fmt.Errorf("cannot tell which file %.200q changes; name it with --- a/PATH and +++ b/PATH", cmp.Or(s.gitLine, s.oldLine))
	case s.binary || slices.ContainsFunc(s.details, func(line string) bool { return hasAnyPrefix(line, "GIT binary ", "Binary files ") }):
		return p, binaryError(name)
	case s.hasMode("160000"):
		return p, submoduleError(name)
	case p.From == p.To && p.Mode == 0 && len(p.Hunks) == 0:
		return p, fmt.Errorf("the diff names %s, but has no hunk for it; add one that starts with @@", name)
	}
	return p, nil
}
