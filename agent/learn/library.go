package learn

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"jarvis/agent/event"
)

// A Library is a store's memories, held ready for comparing. Each call first takes in what has changed there, so daemons may share one.
type Library struct {
	store     Store
	floors    sync.Map   // by embedding model, the cosine of unlike tasks
	embedding sync.Mutex // one at a time, so that no task is embedded twice

	mu       sync.Mutex // guards the fields below
	revision int64
	entries  map[string]*entry
	claims   map[place]int // by how many anchors, but for those that followed their code there
	words    lexicon
}

// An entry never changes.
type entry struct {
	Memory
	terms []term
}

// NewLibrary reads nothing yet.
func NewLibrary(store Store) *Library {
	return &Library{store: store, entries: map[string]*entry{}, claims: map[place]int{}}
}

// reading runs work with the library locked, and up to date.
func (l *Library) reading(ctx context.Context, work func()) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	changed, revision, err := l.store.Memories(ctx, l.revision)
	if err != nil {
		return err
	}
	for _, m := range changed {
		if old := l.entries[m.ID]; old != nil {
			l.count(old, -1)
		}
		l.entries[m.ID] = &entry{m, l.words.terms(m.Record.Task)}
		l.count(l.entries[m.ID], 1)
	}
	l.revision = revision
	work()
	return nil
}

// Load reads the store, so that the first task need not wait for that.
func (l *Library) Load(ctx context.Context) error { return l.reading(ctx, func() {}) }

func (l *Library) count(e *entry, by int) {
	if e.isTask() {
		l.words.count(e.terms, int32(by))
	}
	for _, a := range e.Anchors {
		l.claims[a.place()] += by * one(!a.Followed)
	}
}

// where returns the entries that pass a test, the newest first. The caller is reading, as for all that uses the guarded fields.
func (l *Library) where(test func(*entry) bool) (found []*entry) {
	for _, e := range l.entries {
		if test(e) {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, newestFirst)
	return found
}

func newestFirst(a, b *entry) int {
	return cmp.Or(b.Source.Time.Compare(a.Source.Time), cmp.Compare(a.ID, b.ID))
}

func (l *Library) ofKind(kind string) []*entry {
	return l.where(func(e *entry) bool { return e.Kind == kind })
}

// amend changes a memory, unless it has been forgotten meanwhile.
func (l *Library) amend(ctx context.Context, id string, change func(*Memory)) error {
	return l.store.ChangeMemory(ctx, id, func(m *Memory) {
		if m.Kind != Forgotten {
			change(m)
		}
	})
}

// create stores a memory, unless there has been one with its id.
func (l *Library) create(ctx context.Context, fresh Memory) error {
	return l.store.ChangeMemory(ctx, fresh.ID, func(m *Memory) {
		if m.Kind == "" {
			*m = fresh
		}
	})
}

// A match is an earlier task, and how like it is to another.
type match struct {
	*entry
	likeness float64
}

// Likeness runs from 0 to 1. These were set on real commit messages: see docs/performance.md.
const (
	alike    = 0.25 // enough to be recalled
	sameKind = 0.35 // enough to share a skill
)

// blend trusts words more, which were the better guide. Vectors alone must be very near, as those of a paraphrase are.
func blend(words, vectors float64) float64 { return max(0.7*words+0.3*vectors-0.05, vectors-0.35) }

// comparer returns how like earlier tasks are to one. Where both have a vector, it is weighed in.
func (l *Library) comparer(terms []term, vector Vector) func(*entry) float64 {
	byWords, byVectors := l.words.comparer(terms), l.vectorComparer(vector)
	return func(e *entry) float64 {
		if near, known := byVectors(e.Vector); known {
			return blend(byWords(e.terms), near)
		}
		return byWords(e.terms)
	}
}

// like returns the tasks that are at least so like one, the best first.
func (l *Library) like(terms []term, vector Vector, least float64) (matches []match) {
	compare := l.comparer(terms, vector)
	for _, e := range l.entries {
		if !e.isTask() {
			continue
		}
		if likeness := compare(e); likeness >= least {
			matches = append(matches, match{e, likeness})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), newestFirst(a.entry, b.entry))
	})
	return matches
}

func (e *entry) isOffered() bool {
	return (e.Kind == event.Skill || e.Kind == event.Preference) && e.Withdrawn == ""
}
