package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/guard"
	"jarvis/agent/internal/lazy"
)

// A Rewrite is the user's change to lines that they had accepted.
type Rewrite struct {
	Landing int64  `json:"landing"`
	Path    string `json:"path"`
	From    string `json:"from"`
	To      string `json:"to"`
}

func (r Rewrite) describe() string {
	if r.To == "" {
		return fmt.Sprintf("In %s the user deleted `%s`", r.Path, r.From)
	}
	return fmt.Sprintf("In %s the user rewrote `%s` as `%s`", r.Path, r.From, r.To)
}

const maxRewrites = 6

// rewritesIn compares what landed with a file's text now. A change of spacing alone is a formatter's.
func rewritesIn(landed draft.File, now draft.Content, s Settings) (rewrites []Rewrite) {
	spans := written(landed)
	for _, h := range draft.Change(landed.Path, landed.Proposed(), now).Hunks {
		ours := slices.ContainsFunc(spans, func(at span) bool { return h.Start < at.end && at.start < h.End && h.Removed() <= 2*(at.end-at.start) })
		restores := slices.ContainsFunc(landed.Hunks, func(own draft.Hunk) bool { return own.Old == h.New && own.New == h.Old })
		if h.Kind == draft.Edit && ours && !restores && strings.Join(strings.Fields(h.Old), "") != strings.Join(strings.Fields(h.New), "") && len(rewrites) < maxRewrites {
			rewrites = append(rewrites, Rewrite{Path: landed.Path, From: s.safeLine(h.Old, maxLine), To: s.safeLine(withoutFilledIn(h.Old, h.New), maxLine)})
		}
	}
	return rewrites
}

var quotedWord = lazy.Pattern(`"[^"\s]*"|'[^'\s]*'`)

// withoutFilledIn hides the quoted words that have taken the place of others. That is how a placeholder becomes a real password, under any name.
func withoutFilledIn(from, to string) string {
	if !slices.ContainsFunc(quotedWord().FindAllString(from, -1), func(word string) bool { return !strings.Contains(to, word[1:len(word)-1]) || len(word) == len(`""`) }) {
		return to
	}
	return quotedWord().ReplaceAllStringFunc(to, func(word string) string {
		if strings.Contains(from, word[1:len(word)-1]) {
			return word
		}
		return word[:1] + guard.Hidden + word[:1]
	})
}

// NoteRewrites records how the user has changed what an event landed. read gives their files, without later landings.
func (l *Library) NoteRewrites(ctx context.Context, s Settings, conversation string, seq int64, landed draft.Draft, read draft.Reader) error {
	var tasks []*entry
	err := l.reading(ctx, func() {
		tasks = l.where(func(e *entry) bool {
			return e.Source.Conversation == conversation && slices.Contains(e.Record.Landings, seq)
		})
	})
	if len(tasks) == 0 {
		return err
	}
	owned := map[*entry]draft.Draft{}
	for _, f := range landed { // each file has one owner, or one rewrite would seem to recur
		owner := tasks[max(slices.IndexFunc(tasks, func(e *entry) bool { return slices.Contains(e.Record.Files, f.Path) }), 0)]
		owned[owner] = append(owned[owner], f)
	}
	for _, task := range slices.Backward(tasks) {
		err = errors.Join(err, l.noteRewrites(ctx, s, task, seq, owned[task], read))
	}
	return err
}

func (l *Library) noteRewrites(ctx context.Context, s Settings, owner *entry, seq int64, landed draft.Draft, read draft.Reader) error {
	var found []Rewrite
	var looked []string
	for _, f := range landed {
		if now, err := read(f.Path); err == nil && !now.Absent && !s.IsSensitive(f.Path) {
			looked = append(looked, f.Path)
			for _, r := range rewritesIn(f, now, s) {
				r.Landing = seq
				found = append(found, r)
			}
		}
	}
	next := slices.DeleteFunc(slices.Clone(owner.Rewrites), func(r Rewrite) bool { return r.Landing == seq && slices.Contains(looked, r.Path) })
	next = append(next, found...)
	slices.SortStableFunc(next, func(a, b Rewrite) int { return int(a.Landing - b.Landing) })
	if next = next[:min(len(next), maxRewrites)]; slices.Equal(next, owner.Rewrites) {
		return nil
	}
	return errors.Join(l.amend(ctx, owner.ID, func(m *Memory) { m.Rewrites = next }), l.prefer(ctx, owner.ID))
}
