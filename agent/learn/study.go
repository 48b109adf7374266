package learn

import (
	"context"
	"errors"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index"
)

// A Study is a conversation's log, with what its episodes are judged against.
type Study struct {
	Conversation string
	Snapshot     *index.Snapshot
	Landed       func(seq int64) draft.Draft // what an event landed, if that is still known
	Settings
}

// ID returns that of the episode's memory.
func (p *Episode) ID(conversation string) string {
	return digest(conversation, p.Prompt.Seq, p.Prompt.Time.UnixNano())
}

// Since reports whether an event after a number has told something of a finished episode.
func (p *Episode) Since(seq int64) bool {
	outcome, _, _, _ := p.fate()
	return p.noted && !p.running && p.touched > seq && (p.feedback.Rating != "" || p.reopened || outcome != Answered && outcome != Unreviewed)
}

// Record stores what the log now says of an episode, and the skills and preferences that follow. No model is asked.
func (l *Library) Record(ctx context.Context, s Study, p *Episode) error {
	record, id := p.record(s.Settings), p.ID(s.Conversation)
	kind := record.kind()
	if kind == "" || !s.Enabled {
		return l.retract(ctx, s, id, record)
	}
	anchors := anchorsOf(s.Snapshot, p, s.Settings, s.Landed)
	err := l.amend(ctx, id, func(m *Memory) {
		if m.Record.AsOf >= record.AsOf {
			return
		}
		if m.Kind != kind || m.Record.Outcome != record.Outcome { // what was said of it no longer holds
			m.Text, m.Analysis, m.Worded, m.Fault = "", Analysis{}, "", ""
		}
		if len(anchors) > 0 || m.Kind != kind {
			m.Anchors = anchors
		}
		m.Kind, m.Record, m.Source = kind, record, Source{s.Conversation, p.Prompt.Seq, p.Prompt.Time, p.Prompt.Data.(event.UserMessage).Provider}
	})
	if err != nil {
		return err
	}
	return errors.Join(l.forge(ctx, s, id), l.prefer(ctx, id))
}

// retract empties a memory whose outcome no longer holds, and withdraws its skill. It stores nothing new, so it is done even with learning off.
func (l *Library) retract(ctx context.Context, s Study, id string, now Record) error {
	var old *entry
	if err := l.reading(ctx, func() { old = l.entries[id] }); old == nil || !old.isTask() || old.Record.Outcome == now.Outcome {
		return err
	}
	err := l.amend(ctx, id, func(m *Memory) {
		if m.Record.AsOf < now.AsOf {
			*m = Memory{ID: id, Record: Record{AsOf: now.AsOf}}
		}
	})
	return errors.Join(err, l.forge(ctx, s, id))
}
