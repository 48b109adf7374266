package lsp

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/agent"
	"jarvis/agent/event"
	"jarvis/agent/phrase"
)

// A burst of keystrokes or file events is drawn once.
const redrawPause = 15 * time.Millisecond

func (s *session) requestRedraw() {
	select {
	case s.redraw <- struct{}{}:
	default:
	}
}

// publishMarks keeps the editor's diagnostics equal to the marks, for the life of the session.
func (s *session) publishMarks() {
	published, painter := map[uri.URI][]byte{}, &painter{session: s, landed: s.Agent.LastLanding()}
	for {
		overview, err := s.Agent.Overview(s.life)
		if err == nil {
			published = s.publish(published, s.marks(overview))
			if s.editor().draws {
				painter.paint(overview)
			}
		}
		select {
		case <-overview.AgentChanged:
		case <-overview.FilesChanged:
		case <-s.redraw:
		case <-s.life.Done():
			return
		}
		time.Sleep(redrawPause)
	}
}

// publish sends what differs from before, and returns what the editor then has.
func (s *session) publish(before map[uri.URI][]byte, marks map[string][]mark) map[uri.URI][]byte {
	after := map[uri.URI][]byte{}
	for path, inFile := range marks {
		params := &protocol.PublishDiagnosticsParams{URI: s.uriOf(path)}
		if d := s.document(path); d != nil {
			// Editors move or drop diagnostics as the user types, so each version gets them afresh.
			params.Version = protocol.NewOptional(d.version)
		}
		for _, m := range inFile {
			params.Diagnostics = append(params.Diagnostics, m.diagnostic())
		}
		after[params.URI], _ = protocol.Marshal(params) // plain values always encode
		if !bytes.Equal(after[params.URI], before[params.URI]) {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
		}
	}
	for address := range before {
		if after[address] == nil {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: address, Diagnostics: []protocol.Diagnostic{}})
		}
	}
	return after
}

// marksAt returns the marks on some lines of a file.
func (s *session) marksAt(overview agent.Overview, path string, first, last int) []mark {
	return slices.DeleteFunc(s.marks(overview)[path], func(m mark) bool { return !m.overlaps(first, last) })
}

func (s *session) hover(ctx context.Context, params protocol.HoverParams) (any, error) {
	path, ok := s.pathOf(params.TextDocument.URI)
	if !ok {
		return nil, nil
	}
	line := int(params.Position.Line)
	overview, err := s.Agent.Overview(ctx)
	marks := s.marksAt(overview, path, line, line)
	if len(marks) == 0 && err == nil && s.editor().navigates {
		return s.describeName(ctx, params.TextDocumentPositionParams)
	} else if len(marks) == 0 {
		return nil, err
	}
	var shown []string
	for _, m := range marks {
		switch {
		case m.hunk != nil:
			shown = append(shown, fence("diff", strings.ToValidUTF8(m.hunk.Diff(), "\uFFFD")), fence("", "Verify: "+phrase.Checks(m.conversation.Check)))
		case m.finding != nil:
			shown = append(shown, fence("", m.finding.Command+"\n"+phrase.Failure(m.finding.Failure)))
		case m.question != nil:
			shown = append(shown, fence("", strings.Join(append([]string{m.question.Question}, m.question.Options...), "\n- ")))
		case m.approval != nil:
			shown = append(shown, fence(map[string]string{event.CommandForm: "sh", event.DiffForm: "diff"}[m.approval.Form()], m.approval.Preview))
		default:
			shown = append(shown, fence(m.note.language, m.note.text))
		}
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.Join(shown, "\n")},
		Range:    &marks[0].span,
	}, nil
}

// fence quotes text in Markdown, so that nothing in it becomes a link or an image.
func fence(language, content string) string {
	ticks := "```"
	for strings.Contains(content, ticks) {
		ticks += "`"
	}
	return ticks + language + "\n" + strings.TrimSuffix(content, "\n") + "\n" + ticks + "\n"
}
