package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/learn"
	"jarvis/index"
)

var errNotLearning = Conflict.Errorf("learning is off; turn it on with [learning].enabled")

// Rate takes the user's rating of a turn, by default the last, and returns the memory of it.
func (a *Agent) Rate(ctx context.Context, id string, rating event.Feedback, by Caller) (learn.Shown, error) {
	if rating.Rating != event.Good && rating.Rating != event.Bad {
		return learn.Shown{}, fmt.Errorf("%q is not a rating; use good or bad", rating.Rating)
	}
	c, err := a.usersOwn(id)
	if err != nil {
		return learn.Shown{}, err
	}
	log, err := c.read()
	if err != nil {
		return learn.Shown{}, err
	}
	record, episodes := c.summary(), learn.Episodes(log.stored)
	rated := learn.Holding(episodes, cmp.Or(rating.Turn, record.Seq))
	switch {
	case rated == nil:
		return learn.Shown{}, NotFound.Errorf("conversation %s has no such turn to rate; name another with --conversation", c.id)
	case record.Open && rated == learn.Holding(episodes, record.Seq):
		return learn.Shown{}, c.inProgress()
	}
	settings, on := c.learnsWith(rated.Prompt.Data.(event.UserMessage), by)
	if !on {
		return learn.Shown{}, errNotLearning
	}
	rating.Turn, rating.Content = rated.Prompt.Seq, guard.Redactor(by.Environ)(strings.TrimSpace(rating.Content))
	study := c.attend(ctx, by)
	err = c.append(rating)
	if study(); err != nil {
		return learn.Shown{}, err
	}
	a.noteRewrites(ctx, settings)
	shown, err := a.Memory(ctx, rated.ID(c.id))
	if KindOf(err) == NotFound {
		err = Conflict.Errorf("the rating is stored, but that turn's memory was forgotten or could not be stored; `jarvis logs` has any fault")
	}
	return shown, err
}

// Memories lists the newest of a kind, or if that is "" of all, and counts the rest. With wait, it first lets the background work end.
func (a *Agent) Memories(ctx context.Context, settings Settings, kind string, limit int, wait bool) ([]learn.Shown, int, error) {
	if settings.Learning.Enabled {
		a.noteRewrites(ctx, settings)
	}
	for ended := a.learnt.next(); wait && a.learning.Load() > 0; ended = a.learnt.next() {
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, 0, ctx.Err()
		}
	}
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return nil, 0, err
	}
	return a.library.List(ctx, snapshot, kind, limit)
}

// Memory returns one by its id, or a forged skill by its name.
func (a *Agent) Memory(ctx context.Context, id string) (learn.Shown, error) {
	return a.oneMemory(ctx, id, a.library.Get)
}

// Forget erases one.
func (a *Agent) Forget(ctx context.Context, id string) (learn.Shown, error) {
	return a.oneMemory(ctx, id, a.library.Forget)
}

func (a *Agent) oneMemory(ctx context.Context, id string, do func(context.Context, *index.Snapshot, string) (learn.Shown, error)) (learn.Shown, error) {
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return learn.Shown{}, err
	}
	shown, err := do(ctx, snapshot, id)
	if errors.Is(err, learn.ErrUnknown) {
		err = NotFound.Errorf("%v; `jarvis memory` lists them", err)
	}
	return shown, err
}

// Recall returns what a turn with a prompt would be told.
func (a *Agent) Recall(ctx context.Context, settings Settings, task string) (event.Recalled, error) {
	if !settings.Learning.Enabled {
		return event.Recalled{}, errNotLearning
	}
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return event.Recalled{}, err
	}
	recalled, _, err := a.library.Recall(ctx, snapshot, settings.learning(), task, nil)
	return recalled, err
}
