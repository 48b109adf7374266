package agent

import (
	"context"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/prompt"
	"jarvis/agent/team"
	"jarvis/agent/tool"
)

// A briefing is one context message in the making.
type briefing struct {
	tool.Env
	instructions prompt.Instructions
}

// introduce tells the model what the daemon already knows.
func (t *turn) introduce(ctx context.Context) error {
	t.agent.pollEditors(ctx, func() []string { return prompt.Mentioned(t.Prompt) })
	recalled, err := t.recall(ctx)
	if err != nil {
		return err
	}
	return t.brief(ctx, nil, func(b *briefing) (before, after string) {
		if t.first {
			before = prompt.Workspace(ctx, b.Snapshot, b.ReadsGit)
			if t.Focus == nil || t.comment != "" { // the editor's own prompts say nothing of the code
				before += prompt.Leads(ctx, b.Snapshot, t.Prompt)
			}
		}
		if t.leads() && !t.resumes {
			before += team.Toolchains(t.Settings.Environ)
		}
		b.instructions.AddUsers(t.Settings.UserDir)
		b.instructions.AddFor(b.Snapshot, "")
		if t.Focus != nil && !t.resumes {
			after = t.focusIn(b.Env).Describe(b.Snapshot)
			b.instructions.AddFor(b.Snapshot, t.Focus.Path)
		}
		mentions, paths := prompt.Mentions(b.Snapshot, t.Prompt, b.Policy.IsSensitive)
		after += mentions + recalled + prompt.CalledSkills(t.Settings.Skills, t.Prompt)
		for _, path := range paths {
			b.instructions.AddFor(b.Snapshot, path)
		}
		if t.comment != "" && !t.resumes {
			after += "The prompt is the jarvis: comment at the selection. Jarvis removes that comment when you finish.\n"
		}
		if t.Plan {
			return before, after + prompt.PlanOnly
		}
		if t.worker != nil && t.Settings.Mode != guard.Deny { // its edits wait for the inspector in any mode
			return before, after
		}
		return before, after + modeNote(t.Settings.Mode)
	})
}

// brief tells the model the instructions of folders that it has just entered,
// and what the user has done with its hunks and its files. If more is set, it adds to that.
func (t *turn) brief(ctx context.Context, touched []string, more func(*briefing) (before, after string)) error {
	if t.worker != nil {
		if err := t.worker.keepUp(ctx); err != nil {
			return err
		}
	}
	env, known, err := t.envAndAwareness(ctx)
	if err != nil {
		return err
	}
	b := &briefing{env, prompt.Instructions{Known: known.Instructions, MaxBytes: t.Settings.InstructionBytes, Policy: env.Policy}}
	var before, after string
	if more != nil {
		before, after = more(b)
	}
	for _, path := range touched {
		b.instructions.AddFor(b.Snapshot, path)
	}
	message := event.Context{Instructions: b.instructions.Files}
	news := known.Tell(env.Draft, &message) + t.conversation.known.Changes(env)
	if message.Content = t.redact(prompt.Wrap(before, b.instructions.Text, news, after)); message.Content == "" {
		return nil
	}
	return t.conversation.append(message)
}

// focusIn moves the focus from the user's text to the model's, which has the draft on top.
func (t *turn) focusIn(env tool.Env) prompt.Focus {
	focus := *t.Focus
	if f, ok := env.Draft.File(focus.Path); ok {
		follow := draft.Follow(f.Base.Text, f.Proposed().Text)
		focus.FirstLine, focus.LastLine = follow(focus.FirstLine-1)+1, follow(focus.LastLine-1)+1
	}
	return focus
}

func modeNote(mode guard.Mode) string {
	return map[guard.Mode]string{
		guard.Ask:  "\nIn this turn the user approves each edit and command. An approved edit lands at once.\n",
		guard.Auto: "\nIn this turn your edits land at once, with no review.\n",
		guard.Deny: "\nIn this turn you can only read and plan: edits and commands are refused.\n",
	}[mode]
}
