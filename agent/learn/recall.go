package learn

import (
	"context"
	"slices"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/index"
	"jarvis/index/text"
)

const (
	maxRecalled    = 3
	maxPreferences = 5
	maxTried       = 30 // of the like tasks; finding that one's code is gone costs a search
	bytesInToken   = 3
	embeddingWait  = 3 * time.Second
)

// Recall returns what bears on a task, within the budget: the skill for it, the user's preferences, and the tasks most like it.
// It leaves out what is known already. The usage is that of the embedding.
func (l *Library) Recall(ctx context.Context, snapshot *index.Snapshot, s Settings, task string, known []string) (recalled event.Recalled, usage event.Usage, err error) {
	task = s.safe(task, maxTask)
	var vector Vector
	if embedded := false; s.Embedder != nil {
		err = l.reading(ctx, func() { embedded = l.words.tasks > 0 })
		if embedded {
			vector, usage, recalled.Note = l.embedTask(ctx, s, task)
		}
	}
	var matches []match
	var skills, preferences []*entry
	if err == nil {
		err = l.reading(ctx, func() {
			matches, skills, preferences = l.like(l.words.terms(task), vector, alike), l.ofKind(event.Skill), l.ofKind(event.Preference)
		})
	}
	room := s.RecallTokens * bytesInToken
	offer := func(e *entry, state string, size int) {
		item := event.Recollection{ID: e.ID, Kind: e.Kind, Title: e.Title(), Doubtful: state == Doubtful}
		if item.Content = l.brief(e, state); len(item.Content) > size {
			item.Content = text.Prefix(item.Content, max(size-len("…\n"), 0)) + "…\n"
		}
		if least := 120; !slices.Contains(known, e.ID) && size >= least {
			recalled.Items, room = append(recalled.Items, item), room-len(item.Content)
		}
	}
	preferences = slices.DeleteFunc(preferences, func(e *entry) bool { return !e.isOffered() })
	for _, e := range preferences[:min(len(preferences), maxPreferences)] {
		offer(e, Current, room/3)
	}
	if skill, state := l.skillFor(ctx, snapshot, matches, skills); skill != nil {
		known = slices.DeleteFunc(slices.Clone(known), func(id string) bool { return id == skill.ID }) // each use counts towards its rate
		offer(skill, state, room*3/4)
	}
	chosen, states := l.choose(ctx, snapshot, matches)
	for i, e := range chosen {
		offer(e, states[i], room/min(len(chosen)-i, max(room/600, 1)))
	}
	return recalled, usage, err
}

// embedTask gives no vector if that fails or takes long, and says why.
func (l *Library) embedTask(ctx context.Context, s Settings, task string) (Vector, event.Usage, string) {
	ctx, cancel := context.WithTimeout(ctx, embeddingWait)
	defer cancel()
	vectors, usage, err := l.embed(ctx, s.Embedder, []string{task})
	if ctx.Err() != nil {
		return Vector{}, usage, "only words were compared, since [learning].embedding_model took over " + embeddingWait.String()
	} else if err != nil {
		return Vector{}, usage, "only words were compared, since [learning].embedding_model failed: " + s.safeLine(err.Error(), maxLine)
	}
	return vectors[0], usage, ""
}

// skillFor returns the skill that was made of the likest task, unless all of its code is gone.
func (l *Library) skillFor(ctx context.Context, snapshot *index.Snapshot, matches []match, skills []*entry) (*entry, string) {
	for _, m := range matches {
		if m.likeness < sameKind {
			break
		}
		if at := slices.IndexFunc(skills, func(e *entry) bool { return slices.Contains(e.From, m.ID) }); at >= 0 {
			if state := l.state(ctx, snapshot, skills[at]); state == Current || state == Doubtful {
				return skills[at], state
			}
			skills = slices.Delete(skills, at, at+1)
		}
	}
	return nil, ""
}

// choose returns the likest tasks whose code is still there. The likest lesson comes first, however many experiences are liker.
func (l *Library) choose(ctx context.Context, snapshot *index.Snapshot, matches []match) (chosen []*entry, states []string) {
	if at := slices.IndexFunc(matches, func(m match) bool { return m.Kind == event.Lesson }); at > 0 {
		matches = slices.Concat(matches[at:at+1], matches[:at], matches[at+1:])
	}
	for i := 0; i < min(len(matches), maxTried) && len(chosen) < maxRecalled; i++ {
		if state := l.state(ctx, snapshot, matches[i].entry); state != Expired {
			chosen, states = append(chosen, matches[i].entry), append(states, state)
		}
	}
	return chosen, states
}

// state says how a memory's code stands in a snapshot, and stores where that has moved to. A skill stands as the best of its sources.
func (l *Library) state(ctx context.Context, snapshot *index.Snapshot, e *entry) string {
	if e.Withdrawn != "" {
		return Withdrawn
	} else if e.Kind == event.Skill {
		state := Expired
		for _, id := range e.From {
			if source := l.entry(id); state != Current && source != nil && source.isTask() {
				if own := l.state(ctx, snapshot, source); own != Expired {
					state = own
				}
			}
		}
		return state
	}
	state, anchors := locate(ctx, snapshot, e.Anchors, func(at place) bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.claims[at] > 0
	})
	if !slices.EqualFunc(anchors, e.Anchors, func(a, b Anchor) bool { return a.place() == b.place() }) {
		_ = l.amend(ctx, e.ID, func(m *Memory) { m.follow(anchors) }) // or else it is followed again
		_ = l.Load(ctx)
	}
	return state
}

func (l *Library) entry(id string) *entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.entries[id]
}

// follow moves the anchors, and the record's files with them.
func (m *Memory) follow(moved []Anchor) {
	if len(moved) != len(m.Anchors) {
		return
	}
	files := slices.Clone(m.Record.Files)
	for i, old := range m.Anchors {
		stays := slices.ContainsFunc(moved, func(a Anchor) bool { return a.Path == old.Path })
		if at := slices.Index(files, old.Path); at >= 0 && !stays {
			files[at] = moved[i].Path
		}
	}
	m.Anchors, m.Record.Files = moved, files
}

// Told returns what a model is told of what was recalled.
func Told(items []event.Recollection) string {
	if len(items) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\nNotes from earlier work in this project. Use what fits, and check it against the code as it is now. The prompt and the instruction files prevail over them.\n")
	for _, item := range items {
		out.WriteString("\n" + item.Content)
	}
	return out.String()
}
