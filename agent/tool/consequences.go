package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/draft"
	"jarvis/index"
	"jarvis/index/syntax"
	"jarvis/index/text"
)

const (
	maxFaults     = 5
	maxSignatures = 10
	maxCallers    = 15
	// While the index is cold, finding callers may mean parsing much of the workspace.
	callersTimeout = 3 * time.Second
)

// Consequences tells the model what an edit to a snapshot broke: the syntax
// errors that it added, and the callers of signatures that it changed.
func Consequences(ctx context.Context, before *index.Snapshot, edit draft.Draft) string {
	ctx, cancel := context.WithTimeout(ctx, callersTimeout)
	defer cancel()
	after := edit.Over(before)
	var faults, callers []string
	for _, f := range edit {
		if isHarmless(before, f) {
			continue
		}
		added := addedFaults(before, after, f)
		if faults = append(faults, added...); len(added) > 0 || len(callers) >= maxSignatures {
			continue // the outline of a broken file misleads
		}
		changed, gone := after.ChangedSignatures(before, f.Path)
		for _, s := range changed {
			found, err := after.Callers(ctx, s)
			callers = appendCallers(callers, "The signature of "+s.Qualified()+" changed. Its callers:", s, found, err)
		}
		for _, s := range gone {
			found, err := orphans(ctx, before, after, s)
			callers = appendCallers(callers, s.Qualified()+" is gone from "+s.Path+", and is still named here:", s, found, err)
		}
	}
	return strings.Join(slices.Concat(faults, callers[:min(len(callers), maxSignatures)]), "")
}

// SyntaxErrors describes those that an edit adds to a snapshot.
func SyntaxErrors(before *index.Snapshot, edit draft.Draft) string {
	after := edit.Over(before)
	var faults []string
	for _, f := range edit {
		faults = append(faults, addedFaults(before, after, f)...)
	}
	return strings.Join(faults, "")
}

func addedFaults(before, after *index.Snapshot, f draft.File) []string {
	faults, proposed := after.Faults(f.Path), f.Proposed().Text
	if len(faults) == 0 {
		return nil
	}
	follow := draft.Follow(f.Base.Text, proposed)
	for _, old := range before.Faults(f.Path) {
		if at := slices.IndexFunc(faults, func(now syntax.Fault) bool { return now.Line == follow(old.Line-1)+1 }); at >= 0 {
			faults = slices.Delete(faults, at, at+1)
		}
	}
	lines := text.Lines(proposed)
	var reports []string
	for _, fault := range faults[:min(len(faults), maxFaults)] {
		line, detail := min(fault.Line, len(lines)), ""
		if last := min(fault.LastLine, len(lines)); fault.Missing != "" {
			detail = fmt.Sprintf(" (%q is missing)", fault.Missing)
		} else if last > line {
			detail = fmt.Sprintf(" (or below, up to line %d)", last)
		}
		reports = append(reports, fmt.Sprintf("\nThe edit added a syntax error at %s:%d%s:\n%s", f.Path, line, detail, text.Prefix(text.Number(lines, line-1, line+1), 3*maxLineSize)))
	}
	return reports
}

// orphans returns what still uses a symbol that an edit removed, unless it only moved.
func orphans(ctx context.Context, before, after *index.Snapshot, gone index.Symbol) ([]index.Reference, error) {
	if moved, err := after.Definitions(ctx, gone.Qualified()); err != nil || len(moved) > 0 {
		return nil, err
	}
	earlier, err := before.ReferencesAt(ctx, gone.Path, gone.Line, gone.Name)
	if err != nil || len(earlier) == 0 {
		return nil, err
	}
	left, err := after.References(ctx, gone.Qualified())
	return slices.DeleteFunc(left, func(r index.Reference) bool {
		return !slices.ContainsFunc(earlier, func(old index.Reference) bool { return old.Path == r.Path && old.Text == r.Text })
	}), err
}

func appendCallers(reports []string, heading string, s index.Symbol, found []index.Reference, err error) []string {
	if err != nil {
		return append(reports, fmt.Sprintf("\n%s changed or is gone; find its callers with code_references.\n", s.Qualified()))
	}
	if len(found) == 0 {
		return reports
	}
	var out strings.Builder
	out.WriteString("\n" + heading + "\n")
	for _, r := range found[:min(len(found), maxCallers)] {
		out.WriteString(referenceLine(r) + "\n")
	}
	if len(found) > maxCallers {
		fmt.Fprintf(&out, "[cut: %d of %d shown; code_references has all]\n", maxCallers, len(found))
	}
	return append(reports, out.String())
}
