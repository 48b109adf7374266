package lsp

import (
	"cmp"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index/text"
)

// source is on every diagnostic of Jarvis's own.
const source = "jarvis"

// A mark is something that waits for the user, shown as a diagnostic on some lines.
// Exactly one of hunk, approval and note is set.
type mark struct {
	span         protocol.Range
	message      string
	conversation agent.Summary

	file     draft.File
	hunk     *draft.Hunk
	approval *event.ApprovalRequest
	note     *note
}

// marks lays out everything that waits, by path.
func (s *session) marks(overview agent.Overview) map[string][]mark {
	marks := map[string][]mark{}
	c := s.editor()
	for _, conversation := range overview.Conversations {
		// What has no line of its own is shown where the turn began.
		atOrigin := func(m mark, fallback string) {
			path, line := cmp.Or(conversation.Origin.Path, fallback), max(conversation.Origin.Line-1, 0)
			if path == "" {
				return
			}
			m.span = protocol.Range{Start: protocol.Position{Line: uint32(line)}, End: protocol.Position{Line: uint32(line)}}
			if d := s.document(path); d != nil {
				m.span = c.span(text.Lines(d.text), line, line)
			}
			marks[path] = append(marks[path], m)
		}
		if approval := conversation.Approval; approval != nil {
			atOrigin(mark{message: describeApproval(*approval), conversation: conversation, approval: approval}, s.lastTouched())
		}
		for _, f := range conversation.Draft {
			// This editor's copy may be behind the disk, or behind another editor's buffer.
			shown := f.Base.Text
			if d := s.document(f.Path); d != nil {
				shown = d.text
			}
			lines, follow := text.Lines(shown), draft.Follow(f.Base.Text, shown)
			for _, h := range f.Hunks {
				m := mark{message: describeHunk(f.Path, h), conversation: conversation, file: f, hunk: &h}
				if f.Base.Absent {
					atOrigin(m, f.Path)
					continue
				}
				m.span = c.span(lines, follow(h.Start), follow(max(h.Start, h.End-1)))
				marks[f.Path] = append(marks[f.Path], m)
			}
		}
	}
	if n, d := s.currentNote(); n != nil {
		line := draft.Follow(n.anchor, d.text)(n.line)
		marks[n.path] = append(marks[n.path], mark{span: c.span(text.Lines(d.text), line, line), message: n.text, note: n})
	}
	return marks
}

// span covers whole lines, counted from 0. Lines past the end stand for the last one.
func (c client) span(lines []string, first, last int) protocol.Range {
	end := max(len(lines)-1, 0)
	return protocol.Range{Start: protocol.Position{Line: uint32(min(first, end))}, End: c.endOf(lines, min(last, end))}
}

func (s *session) lastTouched() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastPath
}

func (m mark) overlaps(first, last int) bool {
	return int(m.span.Start.Line) <= last && first <= int(m.span.End.Line)
}

func (m mark) diagnostic() protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range: m.span, Severity: protocol.DiagnosticSeverityInformation,
		Source: protocol.NewOptional(source), Message: protocol.String(m.message),
	}
	if m.hunk != nil {
		d.Code = protocol.String(m.hunk.ID)
	}
	return d
}

const maxPreview = 80

func describeHunk(path string, h draft.Hunk) string {
	switch preview := text.Abridge(h.New, maxPreview); {
	case h.Conflict:
		return fmt.Sprintf("Conflict: you changed what Jarvis edits in %s", path)
	case h.Kind == draft.Create:
		return fmt.Sprintf("Create %s (%s)", path, text.Count(h.Added(), "line"))
	case h.Kind == draft.Delete:
		return "Delete " + path
	case h.New == "":
		return "Remove " + text.Count(h.Removed(), "line")
	case h.Old == "":
		return fmt.Sprintf("Insert %s: %s", text.Count(h.Added(), "line"), preview)
	default:
		return fmt.Sprintf("Replace %s with: %s", text.Count(h.Removed(), "line"), preview)
	}
}

func describeApproval(request event.ApprovalRequest) string {
	if request.Name == "shell.exec" {
		return "Approve running: " + request.Preview // whole, since that is what is approved
	}
	return strings.TrimSpace(fmt.Sprintf("Approve %s %s", request.Name, event.Call{Arguments: request.Arguments}.Subject()))
}
