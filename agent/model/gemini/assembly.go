package gemini

import (
	"cmp"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

type frame struct {
	Candidates []struct {
		Content      content
		FinishReason string
	}
	PromptFeedback struct{ BlockReason string }
	UsageMetadata  struct{ PromptTokenCount, CachedContentTokenCount, CandidatesTokenCount, ThoughtsTokenCount int }
}

// An assembly builds a reply from a stream's frames.
type assembly struct{ *attempt.Attempt }

func (a assembly) take(f frame) (last bool) {
	if u := f.UsageMetadata; u.PromptTokenCount > 0 {
		a.Usage = event.Usage{InputTokens: u.PromptTokenCount, CachedTokens: u.CachedContentTokenCount, OutputTokens: u.CandidatesTokenCount + u.ThoughtsTokenCount}
	}
	if reason := f.PromptFeedback.BlockReason; reason != "" {
		a.End(attempt.Filtered, reason)
	}
	for _, candidate := range f.Candidates {
		for _, p := range candidate.Content.Parts {
			a.add(p)
		}
		if reason := candidate.FinishReason; reason != "" {
			a.End(endingOf(reason), reason)
		}
	}
	return false
}

func (a assembly) add(p part) {
	text := *cmp.Or(p.Text, new(""))
	if p.Thought {
		a.Reasoning(text)
		text = ""
	}
	switch {
	case p.Call != nil:
		a.Call(model.Call{ID: p.Call.ID, Name: p.Call.Name, Arguments: cmp.Or(string(p.Call.Args), "{}")}, p.Signature)
	case p.Signature != "":
		a.Sealed(text, p.Signature)
	default:
		a.Text(text)
	}
}

func endingOf(reason string) attempt.Ending {
	switch reason {
	case "STOP":
		return attempt.Complete
	case "MAX_TOKENS":
		return attempt.OutputLimit
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		return attempt.Filtered
	}
	return attempt.Botched // such as a malformed call
}
