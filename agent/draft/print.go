package draft

import (
	"fmt"
	"slices"
	"strings"

	"jarvis/index/text"
)

const contextLines = 3

// Patch prints the draft for `git apply`, without its conflicts. The ids of the hunks follow each @@.
func (d Draft) Patch() string {
	d = d.Only(func(h Hunk) bool { return !h.Conflict })
	// Git reads the paths after "diff --git" from the top of the repository, and
	// silently skips them in a subfolder. Only an empty or executable file needs that header.
	gitHeaders := slices.ContainsFunc(d, func(f File) bool { return f.Executable || f.Hunks[0].Old+f.Hunks[0].New == "" })
	var out strings.Builder
	for _, f := range d {
		first := f.Hunks[0]
		if gitHeaders {
			fmt.Fprintf(&out, "diff --git %s %s\n", quote("a/"+f.Path), quote("b/"+f.Path))
			mode := map[bool]string{false: "100644", true: "100755"}[f.Executable]
			out.WriteString(map[Kind]string{Create: "new file mode " + mode + "\n", Delete: "deleted file mode 100644\n"}[first.Kind])
		}
		if first.Old+first.New != "" {
			fmt.Fprintf(&out, "--- %s\n+++ %s\n", headerName("a/", f.Path, first.Kind == Create), headerName("b/", f.Path, first.Kind == Delete))
			f.printHunks(&out)
		}
	}
	return out.String()
}

// Show prints one hunk of the file for a person: as a diff, or both sides of a conflict.
func (f File) Show(h Hunk) string {
	var out strings.Builder
	if !h.Conflict {
		f.Hunks = []Hunk{h}
		f.printHunks(&out)
		return out.String()
	}
	fmt.Fprintf(&out, "@@ conflict at line %d: - yours, + Jarvis's @@ %s\n", h.Start+1, h.ID)
	printLines(&out, '-', text.Lines(f.Base.Text)[h.Start:h.End])
	printLines(&out, '+', text.Lines(h.New))
	return out.String()
}

// Summary says how much the file's hunks change, as in "cart.go +3 -1".
func (f File) Summary() string {
	added, removed := 0, 0
	for _, h := range f.Hunks {
		added, removed = added+h.Added(), removed+h.Removed()
	}
	note := ""
	if len(f.Hunks) > 0 {
		note = map[Kind]string{Create: " (new file)", Delete: " (deleted)"}[f.Hunks[0].Kind]
	}
	return fmt.Sprintf("%s +%d -%d%s", f.Path, added, removed, note)
}

func (f File) printHunks(out *strings.Builder) {
	lines := text.Lines(f.Base.Text)
	shift := 0
	for hunks := f.Hunks; len(hunks) > 0; {
		// Hunks whose context would overlap must be printed as one.
		n := 1
		for n < len(hunks) && hunks[n].Start-hunks[n-1].End <= 2*contextLines {
			n++
		}
		start, end := max(hunks[0].Start-contextLines, 0), min(hunks[n-1].End+contextLines, len(lines))
		var body, ids strings.Builder
		at, growth := start, 0
		for _, h := range hunks[:n] {
			printLines(&body, ' ', lines[at:h.Start])
			printLines(&body, '-', lines[h.Start:h.End])
			printLines(&body, '+', text.Lines(h.New))
			ids.WriteString(" " + h.ID)
			at, growth = h.End, growth+h.Added()-h.Removed()
		}
		printLines(&body, ' ', lines[at:end])
		fmt.Fprintf(out, "@@ -%s +%s @@%s\n%s", span(start, end-start), span(start+shift, end-start+growth), &ids, &body)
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
