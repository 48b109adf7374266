package lsp

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// The overview is sent again after each keystroke that moves a hunk, so its text is bounded.
const maxMarkBytes, maxMarksBytes = 16 << 10, 512 << 10

func tell[P any](s *session, name wire.Notification[P], params P) { s.notify(string(name), params) }

// A painter keeps an editor that draws up to date.
type painter struct {
	*session
	sent   []byte
	landed int64 // the last step that it has heard of
}

func (p *painter) paint(overview agent.Overview) {
	if since := p.Agent.LandedAfter(p.life, p.landed); len(since.Paths) > 0 {
		landed := wire.Landed{Renamed: map[string]string{}}
		for _, path := range since.Paths {
			landed.URIs = append(landed.URIs, string(p.uriOf(path)))
		}
		for from, to := range since.Renamed {
			landed.Renamed[string(p.uriOf(from))] = string(p.uriOf(to))
		}
		p.landed = since.Last
		tell(p.session, wire.FilesLanded, landed)
	}
	laidOut := p.layOut(overview)
	if encoded, _ := protocol.Marshal(laidOut); !bytes.Equal(encoded, p.sent) { // plain values always encode
		p.sent = encoded
		tell(p.session, wire.OverviewChanged, laidOut)
	}
}

func (s *session) readOverview(ctx context.Context, query wire.OverviewQuery) (wire.Overview, error) {
	for {
		overview, err := s.Agent.Overview(ctx)
		if err != nil {
			return wire.Overview{}, err
		}
		laidOut := s.layOut(overview)
		encoded, _ := protocol.Marshal(laidOut) // plain values always encode
		if laidOut.Revision = fmt.Sprintf("%x", xxhash.Sum64(append(encoded, overview.Listing...))); laidOut.Revision != query.After {
			return laidOut, nil
		}
		select {
		case <-overview.AgentChanged:
		case <-overview.FilesChanged:
		case <-ctx.Done():
			return wire.Overview{}, ctx.Err()
		}
		time.Sleep(redrawPause)
	}
}

func (s *session) layOut(overview agent.Overview) (out wire.Overview) {
	room := maxMarksBytes
	for _, c := range overview.Conversations {
		out.Conversations = append(out.Conversations, wireConversation(c))
		var in *editorCopy
		for _, item := range c.Draft.Items() {
			f := item.File
			if item.From != nil {
				f = *item.From
			}
			if in == nil || in.Path != f.Path {
				in = s.copyOf(f)
			}
			m, old, next := in.mark(item)
			size := min(maxMarkBytes, max(room, 0))
			m.Conversation, m.Cut, room = c.ID, len(old) > size || len(next) > size, room-min(len(old), size)-min(len(next), size)
			oldRuns, nextRuns := draft.Words(text.Prefix(old, size), text.Prefix(next, size))
			m.Old, m.New = wireRuns(oldRuns), wireRuns(nextRuns)
			out.Marks = append(out.Marks, m)
		}
	}
	return out
}

// An editorCopy is one file as the editor has it, which may be behind the disk, or behind another editor's buffer.
type editorCopy struct {
	wire.Mark
	base   []string
	follow func(line int) int
}

func (s *session) copyOf(f draft.File) *editorCopy {
	in, shown := &editorCopy{Mark: wire.Mark{Path: f.Path, URI: string(s.uriOf(f.Path))}, base: text.Lines(f.Base.Text)}, f.Base.Text
	if d := s.document(f.Path); d != nil {
		shown, in.Version = d.text, new(d.version)
	}
	follow, end := draft.Follow(f.Base.Text, shown), len(text.Lines(shown))
	in.follow = func(line int) int {
		if line >= len(in.base) {
			return end
		}
		return min(follow(line), end)
	}
	return in
}

// mark returns a hunk's mark, and its two sides.
func (in *editorCopy) mark(item draft.Item) (m wire.Mark, old, next string) {
	m = in.Mark
	m.ID, m.Title, m.Conflict, m.Line, m.Kind = item.ID, describeHunk(item), item.Conflict, 1, string(item.Kind)
	switch {
	case item.From != nil:
		m.Kind = "rename"
	case item.Kind == draft.Edit:
		first := in.follow(item.Start)
		if m.Line = first + 1; item.End > item.Start {
			m.Removed = in.follow(item.End-1) + 1 - first
		}
		old, next = strings.Join(in.base[item.Start:item.End], ""), item.Before+item.New+item.After
	case item.Kind == draft.Create:
		next = item.New
	case item.Kind == draft.Delete:
		m.Removed = in.follow(len(in.base))
	default:
		m.Kind = "other"
	}
	plain := func(side string) string { return strings.ReplaceAll(shownText(side), "\r\n", "\n") }
	old, next = plain(old), plain(next)
	m.Added = len(text.Lines(next))
	return m, old, next
}

func wireRuns(runs []draft.Run) (out []wire.Run) {
	for _, run := range runs {
		if run.Text != "" {
			out = append(out, wire.Run(run))
		}
	}
	return out
}
