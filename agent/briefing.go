package agent

import (
	"context"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/prompt"
	"jarvis/agent/tool"
)

// introduce tells the model what the daemon already knows.
func (t *turn) introduce(ctx context.Context, first bool) error {
	env, err := t.env(ctx)
	if err != nil {
		return err
	}
	var workspace, focus string
	instructions := t.newInstructions()
	if first {
		workspace = prompt.Workspace(ctx, env.Snapshot, env.ReadsGit)
	}
	if t.Settings.InstructionBytes > 0 {
		instructions.AddUsers(t.Settings.UserDir)
		instructions.AddFor(env.Snapshot, "")
	}
	if t.Focus != nil {
		focus = t.focusIn(env).Describe(env.Snapshot)
		if t.Settings.InstructionBytes > 0 {
			instructions.AddFor(env.Snapshot, t.Focus.Path)
		}
	}
	if t.fromComment {
		focus += "The prompt is the jarvis: comment at the selection. Jarvis removes that comment when you finish.\n"
	}
	return t.tell(instructions, workspace, instructions.Text, focus, modeNote(t.Settings.Mode))
}

// addInstructions gives the model the instruction files of folders that it has just entered.
func (t *turn) addInstructions(ctx context.Context, touched []string) error {
	if len(touched) == 0 || t.Settings.InstructionBytes == 0 {
		return ctx.Err()
	}
	env, err := t.env(ctx)
	if err != nil {
		return err
	}
	instructions := t.newInstructions()
	for _, path := range touched {
		instructions.AddFor(env.Snapshot, path)
	}
	return t.tell(instructions, instructions.Text)
}

func (t *turn) newInstructions() *prompt.Instructions {
	return &prompt.Instructions{Known: t.instructions, MaxBytes: t.Settings.InstructionBytes}
}

func (t *turn) tell(instructions *prompt.Instructions, sections ...string) error {
	t.instructions = append(t.instructions, instructions.Files...)
	if content := prompt.Wrap(sections...); content != "" {
		return t.conversation.append(event.Context{Content: t.redact(content), Instructions: instructions.Files})
	}
	return nil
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
