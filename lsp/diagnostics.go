package lsp

import (
	"slices"

	"go.lsp.dev/uri"

	"jarvis/agent/tool"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// A linter can report without end. These bound what is kept of one editor's.
const maxReportedFiles, maxReportedInFile, maxReportedMessage = 2000, 200, 1000

func (s *session) noteDiagnostics(params wire.Diagnostics) {
	path, ok := s.pathOf(uri.URI(params.URI))
	if !ok {
		return
	}
	slices.SortStableFunc(params.Diagnostics, func(a, b wire.Diagnostic) int { return a.Severity - b.Severity })
	var kept []tool.Diagnostic
	for _, d := range params.Diagnostics {
		if d.Source != source && len(kept) < maxReportedInFile {
			kept = append(kept, tool.Diagnostic{Path: path, Line: d.Line, Severity: d.Severity, Source: d.Source, Message: text.Prefix(d.Message, maxReportedMessage)})
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.reported, path); len(kept) > 0 && len(s.reported) < maxReportedFiles {
		s.reported[path] = kept
	}
}

// Diagnostics implements agent.Editor.
func (s *session) Diagnostics() (all []tool.Diagnostic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, inFile := range s.reported {
		all = append(all, inFile...)
	}
	return all
}
