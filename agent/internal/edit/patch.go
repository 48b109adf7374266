package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jarvis/index/text"
)

// A Patch changes one file. From is "" if it creates the file, and To is "" if it deletes it.
type Patch struct {
	From, To string
	Mode     int  // git's mode for the new file, if a header states one
	Copy     bool // From stays
	Hunks    []Hunk

	link    bool
	fromGit bool // it has an index line, and every count is right
}

// IsLink reports whether the file is a symbolic link, whose content is its target.
func (p Patch) IsLink() bool { return p.link }

// HasMark reports whether a line of the patch starts with a byte-order mark.
// The content that it applies to should then have its own, as ordinary text.
func (p Patch) HasMark() bool {
	return slices.ContainsFunc(p.Hunks, func(h Hunk) bool {
		return strings.Contains("\n"+h.old+"\n"+h.next, "\n\uFEFF")
	})
}

// Apply returns content with every hunk applied, or says which one does not fit.
func (p Patch) Apply(content string) (Result, error) {
	if p.fromGit {
		if patched, ok := applyAsGit(content, p.Hunks); ok {
			return Result{Text: patched}, nil
		}
	}
	return applyByText(content, p.Hunks)
}

// applyByText looks for each hunk in content as it was, so their order does not matter.
func applyByText(content string, hunks []Hunk) (Result, error) {
	d := newDocument(content)
	finder := locator{document: d}
	var placed []placedChange
	var forgiven looseness
	finalNewline := d.finalNewline
	for i, h := range hunks {
		q := h.quote()
		m, err := finder.locate(h, q)
		if err != nil {
			return Result{}, fmt.Errorf("hunk %d %w", i+1, err)
		}
		changes := h.changes
		if !h.isVerbatim(content[min(m.start, len(content)):min(m.end, len(content))]) {
			var loose looseness
			changes, loose = d.adapt(q, m, changes)
			forgiven |= loose
		}
		first := d.lineAt(m.start)
		for _, c := range changes {
			placed = append(placed, placedChange{change{first + c.start, first + c.end, c.added}, i + 1})
		}
		if m.end == len(d.text) && isUnended(h.old) != isUnended(h.next) {
			finalNewline = isUnended(h.old)
		}
	}
	changes, err := inOrder(placed)
	if err != nil {
		return Result{}, err
	}
	return Result{withFinalNewline(splice(text.Lines(d.text), changes), finalNewline), forgiven.names()}, nil
}

// A placedChange is a change to the file, with the number of the hunk that makes it.
type placedChange struct {
	change
	hunk int
}

// inOrder sorts changes, and refuses any that overlap. Their hunks may still share context.
func inOrder(placed []placedChange) ([]change, error) {
	slices.SortStableFunc(placed, func(a, b placedChange) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	changes := make([]change, len(placed))
	for i, c := range placed {
		if i > 0 && c.start < placed[i-1].end {
			return nil, fmt.Errorf("hunks %d and %d both change line %d; join them into one", placed[i-1].hunk, c.hunk, c.start+1)
		}
		changes[i] = c.change
	}
	return changes, nil
}
