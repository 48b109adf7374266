package draft

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"jarvis/index/text"
)

const contextLines = 3

// Patch prints the draft, without its conflicts, so that `git apply` gives the
// bytes that a landing would. The ids of the hunks follow each @@.
func (d Draft) Patch() string {
	var sections []section
	d = d.Clean()
	for f, old := range d.shown() {
		switch base, proposed := f.Base, f.Proposed(); {
		case old != nil:
			sections = append(sections, section{old.Path, f.Path, old.Base, proposed, f.Hunks})
		case !base.Absent && !proposed.Absent && base.IsLink() != proposed.IsLink(): // git has no one change for that
			absent := Content{Absent: true}
			sections = append(sections, section{f.Path, f.Path, base, absent, f.Hunks}, section{f.Path, f.Path, absent, proposed, f.Hunks})
		default:
			sections = append(sections, section{f.Path, f.Path, base, proposed, f.Hunks})
		}
	}
	// Git reads the paths after "diff --git" from the top of the repository, and
	// silently skips them in a subfolder. So that header is left out if it can be.
	gitHeaders := slices.ContainsFunc(sections, section.needsGitHeader)
	var out strings.Builder
	for _, s := range sections {
		s.print(&out, gitHeaders)
	}
	return out.String()
}

// Plain is Patch without the ids, for hunks that nobody reviews.
func (d Draft) Plain() string {
	d = slices.Clone(d)
	for i, f := range d {
		d[i].Hunks = slices.Clone(f.Hunks)
		for j := range f.Hunks {
			d[i].Hunks[j].ID = ""
		}
	}
	return d.Patch()
}

// A section is one file's part of a patch.
type section struct {
	from, to      string
	before, after Content
	hunks         []Hunk
}

func (s section) needsGitHeader() bool {
	return s.from != s.to || s.before.Text+s.after.Text == "" || s.before.IsLink() || !s.after.Absent && s.before.GitMode() != s.after.GitMode()
}

func (s section) print(out *strings.Builder, gitHeader bool) {
	lines, hunks := s.inBytes()
	header := ""
	switch was, mode := s.before.GitMode(), s.after.GitMode(); {
	case s.before.Absent:
		header = fmt.Sprintf("new file mode %o\n", mode)
	case s.after.Absent:
		header = fmt.Sprintf("deleted file mode %o\n", was)
	case was != mode:
		header = fmt.Sprintf("old mode %o\nnew mode %o\n", was, mode)
	case mode == gitLink && len(hunks) > 0: // only this line tells a link's target from the text behind it; git needs no real ids
		header = fmt.Sprintf("index 0000000..0000000 %o\n", mode)
	}
	if s.from != s.to {
		header += fmt.Sprintf("rename from %s\nrename to %s\n", quote(s.from), quote(s.to))
	}
	if gitHeader && (header != "" || len(hunks) > 0) {
		fmt.Fprintf(out, "diff --git %s %s\n%s", quote("a/"+s.from), quote("b/"+s.to), header)
	}
	if len(hunks) > 0 {
		fmt.Fprintf(out, "--- %s\n+++ %s\n", headerName("a/", s.from, s.before.Absent), headerName("b/", s.to, s.after.Absent))
		printHunks(out, lines, hunks)
	}
}

// inBytes returns the lines and hunks as git sees them, which is with no decoding.
func (s section) inBytes() ([]string, []Hunk) {
	hunks := File{Hunks: s.hunks}.Only(func(h Hunk) bool { return h.Kind == Edit }).Hunks
	if s.before.Encoding+s.after.Encoding == text.Unmarked && !s.hunks[0].IsWhole() {
		return text.Lines(s.before.Text), hunks
	}
	old, next := text.Lines(string(s.before.Bytes())), text.Lines(string(s.after.Bytes()))
	var raw []Hunk
	for _, c := range diff(old, next) {
		own := max(sort.Search(len(s.hunks), func(i int) bool { return s.hunks[i].Start > c.start })-1, 0)
		raw = append(raw, Hunk{ID: s.hunks[own].ID, Start: c.start, End: c.end, Old: join(old[c.start:c.end]), New: join(next[c.from:c.to])})
	}
	return old, raw
}

func printHunks(out *strings.Builder, lines []string, hunks []Hunk) {
	shift := 0
	for len(hunks) > 0 {
		// Hunks whose context would overlap must be printed as one.
		n := 1
		for n < len(hunks) && hunks[n].Start-hunks[n-1].End <= 2*contextLines {
			n++
		}
		start, end := max(hunks[0].Start-contextLines, 0), min(hunks[n-1].End+contextLines, len(lines))
		var body strings.Builder
		var ids []string
		at, growth := start, 0
		for _, h := range hunks[:n] {
			printLines(&body, ' ', lines[at:h.Start])
			printLines(&body, '-', lines[h.Start:h.End])
			printLines(&body, '+', text.Lines(h.New))
			at, growth, ids = h.End, growth+h.Added()-h.Removed(), append(ids, h.ID)
		}
		printLines(&body, ' ', lines[at:end])
		header := fmt.Sprintf("@@ -%s +%s @@ %s", span(start, end-start), span(start+shift, end-start+growth), strings.Join(slices.Compact(ids), " "))
		out.WriteString(strings.TrimSpace(header) + "\n" + body.String())
		hunks, shift = hunks[n:], shift+growth
	}
}

func printLines(out *strings.Builder, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// An empty span is numbered by the line before it.
func span(start, count int) string {
	return fmt.Sprintf("%d,%d", start+min(count, 1), count)
}

func headerName(side, path string, absent bool) string {
	switch name := quote(side + path); {
	case absent:
		return "/dev/null"
	case strings.Contains(name, " "):
		return name + "\t" // ends the name, which a date could otherwise follow
	default:
		return name
	}
}

// quote writes a path as git does when it holds characters that would break a header.
func quote(path string) string {
	var quoted []byte
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	if len(quoted) == len(path) {
		return path
	}
	return `"` + string(quoted) + `"`
}
