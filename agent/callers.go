package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/draft"
	"jarvis/index"
	"jarvis/index/text"
)

// Resigned is a function whose signature the user has changed, with the callers that they have not.
type Resigned struct {
	index.Symbol
	Was     string
	Callers []index.Reference
}

// Editors ask at each move of the cursor. While the index is cold, finding callers may take longer than that is worth.
const resignedTimeout = time.Second

// Resigned looks for one at a line. earlier gives a file's text from before the user's changes, if that is known.
func (a *Agent) Resigned(ctx context.Context, path string, line int, earlier func(path string) (string, bool)) (Resigned, bool) {
	ctx, cancel := context.WithTimeout(ctx, resignedTimeout)
	defer cancel()
	now, err := a.workspace.Sync(ctx)
	was, known := earlier(path)
	if err != nil || !known {
		return Resigned{}, false
	}
	current, _ := now.Read(path)
	before := draft.Draft{draft.Change(path, draft.Content{Text: current}, draft.Content{Text: was})}.Over(now)
	changed, _ := now.ChangedSignatures(before, path)
	at := slices.IndexFunc(changed, func(s index.Symbol) bool { return s.FirstLine <= line && line <= s.LastLine })
	if at < 0 || len(now.Faults(path)) > len(before.Faults(path)) { // the user is still typing it
		return Resigned{}, false
	}
	r := Resigned{Symbol: changed[at]}
	outline, _ := before.Outline(path)
	if at := slices.IndexFunc(outline, func(s index.Symbol) bool { return s.Qualified() == r.Qualified() }); at >= 0 {
		r.Was = outline[at].Signature
	}
	r.Callers, err = now.Callers(ctx, r.Symbol)
	r.Callers = slices.DeleteFunc(r.Callers, func(caller index.Reference) bool {
		old, known := earlier(caller.Path)
		return known && !strings.Contains(old, strings.TrimSpace(caller.Text))
	})
	return r, err == nil && len(r.Callers) > 0
}

// Prompt asks for the callers to be updated.
func (r Resigned) Prompt() string {
	const maxListed = 100
	var out strings.Builder
	fmt.Fprintf(&out, "Update the callers of %s to its new signature, and leave the signature as it is.\n\nWas: %s\nNow: %s\n\n", r.Qualified(), r.Was, r.Signature)
	for _, caller := range r.Callers[:min(len(r.Callers), maxListed)] {
		doubt := ""
		if !caller.Certain {
			doubt = " (may mean something else)"
		}
		fmt.Fprintf(&out, "- %s:%d: %s%s\n", caller.Path, caller.Line, text.Abridge(caller.Text, 200), doubt)
	}
	if len(r.Callers) > maxListed {
		fmt.Fprintf(&out, "- and %d more, which code_references finds\n", len(r.Callers)-maxListed)
	}
	return out.String()
}
