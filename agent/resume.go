package agent

import (
	"cmp"
	"context"
	"errors"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/prompt"
)

// resume begins a turn that has no prompt of its own.
func (a *Agent) resume(ctx context.Context, r Request) (Turn, error) {
	if r.Conversation == "" && !r.Continue || len(r.Images) > 0 || r.Steer {
		return Turn{}, errors.New("the prompt is empty; say what Jarvis should do")
	}
	c, err := a.usersOwn(r.Conversation)
	if err == nil {
		err = c.recover()
	}
	if err != nil {
		return Turn{}, err
	}
	a.mu.Lock()
	record := c.record
	r.Focus, r.comment = c.focus, c.comment
	a.mu.Unlock()
	r.Conversation, r.resumes, r.Queue, r.Team = c.id, true, false, r.Team || record.Team

	// Going on loosens nothing, unless the user says so.
	mode := r.Settings.Mode
	if !r.Flags.Mode && (record.Offer == event.GoOn || record.Mode != guard.Deny) {
		mode = mode.AtMost(record.Mode)
	}
	switch {
	case record.Open:
		return Turn{}, c.inProgress()
	case record.Offer == event.CarryOut && r.Plan:
		return Turn{}, errors.New("the plan is ready; to change it, give a prompt, and to carry it out, leave out --plan")
	case record.Offer == event.CarryOut:
		r.Prompt = prompt.CarryOut
	case record.Offer == event.GoOn:
		r.Prompt, r.Plan = prompt.GoOn, r.Plan || record.Plan
	default:
		next, queued, err := c.firstOf(record.Queue, r)
		if !queued {
			return Turn{}, cmp.Or(err, Conflict.Errorf("conversation %s has nothing to go on with; give a prompt", c.id))
		}
		return a.Start(ctx, next)
	}
	if err := r.choose(over(r.Flags.Choices, record.Choices), mode); err != nil {
		return Turn{}, err
	}
	return a.Start(ctx, r)
}

// choose works a request's settings out afresh.
func (r *Request) choose(choices event.Choices, mode guard.Mode) (err error) {
	r.Settings, err = r.Flags.Settings(choices)
	r.Flags.Choices, r.Settings.Mode = choices, mode
	return err
}
