package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

func (s *session) caller() agent.Caller {
	return agent.Caller{Editor: s, Environ: s.greeting().Environ, Settings: s.settingsUnder(wire.Overrides{})}
}

func selectionOf(s wire.Selection) agent.Selection {
	return agent.Selection{Conversation: s.Conversation, Hunks: s.Hunks, Paths: s.Paths}
}

func (s *session) getDraft(ctx context.Context, selection wire.Selection) (wire.Draft, error) {
	review, err := s.Agent.Review(ctx, selectionOf(selection))
	return wireDraft(review), err
}

func (s *session) getFile(ctx context.Context, params wire.FileParams) (wire.FileTexts, error) {
	review, err := s.Agent.Review(ctx, agent.Selection{Conversation: params.Conversation, Paths: []string{params.Path}})
	if err != nil || len(review.Draft) == 0 {
		return wire.FileTexts{}, cmp.Or(err, errors.New("nothing is pending"))
	}
	// Of a rename's two files, one has the text now, and the other will.
	var file wire.FileTexts
	for _, f := range review.Draft {
		file.Current, file.Proposed = cmp.Or(file.Current, shownText(f.Base.Text)), cmp.Or(file.Proposed, shownText(f.Force(draft.All).Base.Text))
	}
	return file, nil
}

func shownText(content string) string {
	if text.IsBinary([]byte(content)) {
		return ""
	}
	return strings.ToValidUTF8(content, "\uFFFD")
}

func (s *session) accept(ctx context.Context, params wire.AcceptParams) (wire.Draft, error) {
	if err := cmp.Or(s.mayChange(), checkMeant(params.Selection)); err != nil {
		return wire.Draft{}, err
	}
	forced := draft.Among(params.Forced)
	if params.Force {
		forced = draft.All
	}
	return wireLanding(s.Agent.Accept(ctx, selectionOf(params.Selection), forced, s.caller()))
}

func (s *session) reject(ctx context.Context, params wire.RejectParams) (wire.Draft, error) {
	if err := checkMeant(params.Selection); err != nil {
		return wire.Draft{}, err
	}
	review, err := s.Agent.Reject(ctx, selectionOf(params.Selection), params.Reason, s.caller())
	return wireDraft(review), err
}

// checkMeant keeps a program whose filter has left nothing from deciding on every hunk.
func checkMeant(s wire.Selection) error {
	if len(s.Hunks)+len(s.Paths) == 0 && (s.Hunks != nil || s.Paths != nil) {
		return errors.New("the list of hunks or paths is empty; name some, or leave it out to mean all")
	}
	return nil
}

func (s *session) reversal(params wire.UndoParams) agent.Reversal {
	return agent.Reversal{Conversation: params.Conversation, Partial: params.Partial, By: s.caller()}
}

func (s *session) undo(ctx context.Context, params wire.UndoParams) (wire.Draft, error) {
	if err := s.mayChange(); err != nil {
		return wire.Draft{}, err
	}
	return wireLanding(s.Agent.Undo(ctx, s.reversal(params)))
}

func (s *session) redo(ctx context.Context, params wire.UndoParams) (wire.Draft, error) {
	if err := s.mayChange(); err != nil {
		return wire.Draft{}, err
	}
	return wireLanding(s.Agent.Redo(ctx, s.reversal(params)))
}

func (s *session) prompts(_ context.Context, params wire.ConversationParams) (wire.Prompts, error) {
	id, prompts, err := s.Agent.Prompts(params.Conversation)
	result := wire.Prompts{Conversation: id}
	for i, p := range prompts {
		result.Prompts = append(result.Prompts, wire.Prompt{Number: i + 1, Seq: p.Seq, Content: p.Content, Time: p.Time})
	}
	return result, err
}

func (s *session) rewind(ctx context.Context, params wire.RewindParams) (wire.Rewound, error) {
	if err := s.mayChange(); err != nil {
		return wire.Rewound{}, err
	}
	landing, prompt, err := s.Agent.Rewind(ctx, params.Number, s.reversal(params.UndoParams))
	taken, err := wireLanding(landing, err)
	return wire.Rewound{Draft: taken, Prompt: prompt.Content}, err
}

func (s *session) exportDocument(ctx context.Context, params wire.ExportParams) (wire.Document, error) {
	content, conflicts, err := s.Agent.Export(ctx, params.What, selectionOf(params.Selection))
	document := wire.Document{Content: content}
	for _, item := range conflicts.Items() {
		document.Notes = append(document.Notes, fmt.Sprintf("hunk %s is left out, since it conflicts with your own change to %s", item.ID, item.File.Path))
	}
	return document, err
}

func (s *session) importDocument(ctx context.Context, document wire.ImportParams) (wire.Draft, error) {
	review, notes, err := s.Agent.Import(ctx, document.Name, document.Content, s.caller())
	imported := wireDraft(review)
	imported.Notes = notes
	return imported, err
}

func wireLanding(landing agent.Landing, err error) (wire.Draft, error) {
	if err != nil {
		return wire.Draft{}, err
	}
	landed := wireDraft(landing.Review)
	if landed.Unsaved = landing.Unsaved; len(landing.Kept) > 0 {
		landed.Notes = []string{"lines that had changed since were left as they are in " + strings.Join(landing.Kept, ", ")}
	}
	if landing.Dropped > 0 {
		landed.Notes = append(landed.Notes, "dropped "+text.Count(landing.Dropped, "pending hunk")+" from the draft")
	}
	if landing.Restored > 0 {
		landed.Notes = append(landed.Notes, "put "+text.Count(landing.Restored, "hunk")+" from earlier prompts back in the draft")
	}
	return landed, nil
}

func wireDraft(review agent.Review) wire.Draft {
	result := wire.Draft{Conversation: review.Conversation, Patch: []byte(review.Draft.Patch()), Branch: wireBranch(review.Branch), Check: review.Check}
	for _, item := range review.Draft.Items() {
		diff := strings.ToValidUTF8(item.Diff(), "\uFFFD")
		result.Hunks = append(result.Hunks, wire.Hunk{ID: item.ID, Path: item.File.Path, Line: item.Start + 1, Diff: diff, Conflict: item.Conflict})
	}
	return result
}

func wireBranch(branch agent.Branch) *wire.Branch {
	if branch.Name == "" {
		return nil
	}
	return new(wire.Branch(branch))
}
