package agent

import (
	"context"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
)

// A Reversal asks for landings to be taken back, or brought back.
type Reversal struct {
	Conversation string // "" means any
	Partial      bool   // lines that the user has changed since stay, and do not stop the rest
	By           Caller
}

// Undo takes back the last landing, and keeps all that was typed since.
func (a *Agent) Undo(ctx context.Context, r Reversal) (Landing, error) {
	if err := a.restore(); err != nil {
		return Landing{}, err
	}
	if len(a.history().latest(Landed, r.Conversation)) == 0 {
		return Landing{}, a.nothingTo("undo", r.Conversation)
	}
	landing, err := a.reverseLatest(ctx, r, Landed, Undone, event.Undone)
	return landing, explain("nothing was undone", err)
}

// Redo brings back what was undone last.
func (a *Agent) Redo(ctx context.Context, r Reversal) (Landing, error) {
	if err := a.restore(); err != nil {
		return Landing{}, err
	}
	if len(a.history().latest(Undone, r.Conversation)) == 0 {
		return Landing{}, a.nothingTo("redo", r.Conversation)
	}
	landing, err := a.reverseLatest(ctx, r, Undone, Landed, event.Redone)
	return landing, explain("nothing was redone", err)
}

// Reversible returns what undo and redo would each reverse, if anything, as one step each.
func (a *Agent) Reversible() []Step {
	var offers []Step
	for _, kind := range []StepKind{Landed, Undone} {
		if group := a.history().latest(kind, ""); len(group) > 0 {
			offer := Step{Kind: kind, Conversation: group[0].Conversation}
			for _, step := range group {
				offer.Paths = append(offer.Paths, step.Paths...)
			}
			offers = append(offers, offer)
		}
	}
	return offers
}

func (a *Agent) nothingTo(verb, conversation string) error {
	if _, err := a.usersOwn(conversation); conversation != "" && err != nil {
		return err
	}
	if len(a.history()) == 0 {
		return Conflict.Errorf("there is nothing to %s, since no hunk has landed", verb)
	}
	return Conflict.Errorf("there is nothing to %s; Jarvis remembers the last %d landings ([limits].undo_landings)", verb, a.maxUndos)
}

var errOvertaken = Conflict.Errorf("another command changed the history at that moment; check your files, then try again")

func (a *Agent) reverseLatest(ctx context.Context, r Reversal, from, to StepKind, cause string) (Landing, error) {
	group := a.history().latest(from, r.Conversation)
	if len(group) == 0 {
		return Landing{}, errOvertaken
	}
	c, err := a.named(group[0].Conversation)
	if err != nil {
		return Landing{}, err
	}
	done, err := c.edit()
	if err != nil {
		return Landing{}, err
	}
	defer done()
	defer c.attend(ctx, r.By)()
	// A running turn may have added to the group meanwhile.
	group = a.history().where(func(s Step) bool { return s.Kind == from && s.Group == group[0].Group })
	if len(group) == 0 {
		return Landing{}, errOvertaken
	}
	return c.reverse(ctx, r, group, func(reversed draft.Draft) Update {
		u := c.update(event.DraftUpdate{Cause: cause, Reverses: group[0].Seq}, reversed, nil, r.By)
		u.Step, u.Forget = c.newStep(to), group.numbers()
		u.Step.Seq, u.Step.Group = group[0].Seq, group[0].Group
		return u
	})
}

// reverse lands the reverse of some steps, and stores what record makes of that. The caller holds c.editing.
func (c *conversation) reverse(ctx context.Context, r Reversal, taken steps, record func(reversed draft.Draft) Update) (Landing, error) {
	landings, err := c.agent.filesOf(ctx, taken)
	if err != nil {
		return Landing{}, err
	}
	var folders []string
	for _, step := range taken {
		folders = append(folders, step.Folders...)
	}
	slices.Sort(folders)
	var kept draft.Draft
	landing, err := c.land(ctx, slices.Concat(landings...), r.By.Editor, func(at site) (plan, error) {
		reversed, conflicts := draft.ReverseAll(landings, at.read)
		if kept = conflicts; len(conflicts) > 0 && !r.Partial {
			shown := strings.ReplaceAll(conflicts.Show(), draft.ConflictSides, "- as it is, + as it would become")
			return plan{}, Conflict.Errorf("these lines have changed since:\n%sTo leave them as they are and change the rest, do it in part: on the command line, add --partial", shown)
		}
		p := plan{record(reversed), reversed, folders}
		if p.StepFiles = reversed; len(reversed)+len(conflicts) == 0 { // the user has done it by hand, and may still want it back
			p.StepFiles, _ = draft.ReverseAll(landings, draft.Draft{}.With(slices.Concat(landings...)...).Reader(at.read))
		}
		return p, at.checkBuffersSaw(landings, reversed.With(conflicts...))
	})
	landing.Kept = kept.Paths()
	return landing, err
}
