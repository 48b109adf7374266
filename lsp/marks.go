package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/text"
)

// source is on every diagnostic of Jarvis's own.
const source = "jarvis"

// A mark is something that waits for the user, shown as a diagnostic on some lines.
// Exactly one of hunk, approval, question, finding and note is set.
type mark struct {
	span         protocol.Range
	message      string
	conversation agent.Summary

	hunk     *draft.Item
	approval *event.ApprovalRequest
	question *event.Question
	finding  *agent.Finding
	note     *note
}

// marks lays out everything that waits, by path.
func (s *session) marks(overview agent.Overview) map[string][]mark {
	marks := map[string][]mark{}
	c := s.editor()
	if c.draws {
		overview.Conversations = nil
	}
	for _, conversation := range overview.Conversations {
		// What has no line of its own is shown where the turn began.
		atOrigin := func(m mark, fallback string) {
			path, line := cmp.Or(conversation.Origin.Path, fallback), max(conversation.Origin.Line-1, 0)
			if path == "" {
				return
			}
			m.span = s.lineSpan(path, line)
			marks[path] = append(marks[path], m)
		}
		if approval := conversation.Approval; approval != nil {
			atOrigin(mark{message: describeApproval(*approval), conversation: conversation, approval: approval}, s.lastTouched())
		}
		if question := conversation.Question; question != nil {
			atOrigin(mark{message: "Question: " + question.Question, conversation: conversation, question: question}, s.lastTouched())
		}
		var path string
		var locate func(draft.Hunk) protocol.Range
		for _, item := range conversation.Draft.Items() {
			m := mark{message: describeHunk(item), conversation: conversation, hunk: &item}
			if !item.Conflict {
				m.message += " [" + phrase.Status(conversation.Check.Status) + "]"
			}
			if conversation.Branch.Left {
				m.message += " (drafted on branch " + conversation.Branch.Name + ")"
			}
			f, h := item.File, item.Hunk
			if item.From != nil {
				f, h = *item.From, draft.Hunk{}
			}
			if f.Base.Absent {
				atOrigin(m, f.Path)
				continue
			}
			if f.Path != path {
				path, locate = f.Path, s.locator(f)
			}
			m.span = locate(h)
			marks[path] = append(marks[path], m)
		}
	}
	for _, f := range overview.Findings {
		if f.Path != "" {
			m := mark{span: s.lineSpan(f.Path, max(f.Line-1, 0)), message: phrase.Failure(f.Failure), finding: &f}
			if f.Stale {
				m.message += " (before your latest changes)"
			}
			marks[f.Path] = append(marks[f.Path], m)
		}
	}
	if n, d := s.currentNote(); n != nil {
		line := draft.Follow(n.anchor, d.text)(n.line)
		m := mark{span: c.span(text.Lines(d.text), line, line), message: n.text, note: n}
		if at := slices.IndexFunc(overview.Conversations, func(c agent.Summary) bool { return c.ID == n.offerOf }); at >= 0 {
			m.conversation = overview.Conversations[at]
		}
		if n.offerOf == "" || m.conversation.Offer != "" {
			marks[n.path] = append(marks[n.path], m)
		}
	}
	return marks
}

// lineSpan covers a line, counted from 0, of a file that need not be open.
func (s *session) lineSpan(path string, line int) protocol.Range {
	if d := s.document(path); d != nil {
		return s.editor().span(text.Lines(d.text), line, line)
	}
	return protocol.Range{Start: protocol.Position{Line: uint32(line)}, End: protocol.Position{Line: uint32(line)}}
}

// locator finds a file's hunks in this editor's copy, which may be behind the disk, or behind another editor's buffer.
func (s *session) locator(f draft.File) func(draft.Hunk) protocol.Range {
	c, shown := s.editor(), f.Base.Text
	if d := s.document(f.Path); d != nil {
		shown = d.text
	}
	lines, follow := text.Lines(shown), draft.Follow(f.Base.Text, shown)
	return func(h draft.Hunk) protocol.Range {
		return c.span(lines, follow(h.Start), follow(max(h.Start, h.End-1)))
	}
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
	} else if m.finding != nil {
		d.Severity = protocol.DiagnosticSeverityError
	}
	return d
}

const maxPreview = 80

func describeHunk(h draft.Item) string {
	path := h.File.Path
	switch preview := strings.ToValidUTF8(text.Abridge(h.New, maxPreview), "\uFFFD"); {
	case h.Conflict:
		return fmt.Sprintf("Conflict: you changed what Jarvis edits in %s", path)
	case h.From != nil:
		return "Rename this file to " + path
	case h.Kind == draft.Reform, h.Kind == draft.Replace:
		return "Change " + path + " " + h.Gist()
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
	switch request.Name {
	case "shell.exec":
		return "Approve running: " + request.Preview + " (" + request.Reason + ")" // whole, since that is what is approved
	case event.ShellChanges:
		return "Approve the command's changes to files"
	case event.DraftAccept:
		return "Approve landing the pending hunks first: " + request.Reason
	}
	if request.Form() == event.RequestForm {
		return "Approve sending: " + request.Preview + " (" + request.Reason + ")"
	}
	return strings.TrimSpace(fmt.Sprintf("Approve %s %s", request.Name, phrase.Subject(event.Call{Arguments: request.Arguments})))
}
