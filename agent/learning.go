package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/learn"
)

// Learning never fails what it learns from: its errors are logged.

func (s Settings) learning() learn.Settings {
	l := s.Learning
	l.Redact, l.IsSensitive = guard.Redactor(s.Environ), s.Policy.IsSensitive
	l.Provider, l.RecallTokens = s.ProviderName, min(l.RecallTokens, s.Traits.ContextTokens/16)
	return l
}

func (a *Agent) warn(err error) {
	if err != nil && a.life.Err() == nil {
		a.logger.Warn("cannot learn", "error", err)
	}
}

// reflect notes how a turn went, and learns from what has landed or been reviewed during it.
func (t *turn) reflect(end event.Data) {
	if !t.Settings.Learning.Enabled || t.worker != nil {
		return
	}
	c, outcome := t.conversation, event.Failed
	if done, ok := end.(event.Done); ok {
		outcome = done.Outcome
	}
	log, err := c.read()
	if err != nil {
		return // the turn's end says so
	}
	t.agent.mu.Lock()
	c.settings = new(t.Settings) // a copy, or the turn would stay in memory with its snapshots
	t.agent.mu.Unlock()
	if c.append(learn.Reflect(after(log.live, t.follows), outcome)) == nil {
		c.learn(t.agent.life, t.follows, Caller{Settings: func(event.Choices) (Settings, error) { return t.Settings, nil }})
	}
}

// attend returns what learns from the events that follow. Whoever sees one of those and waits for the memories gets them with it.
func (c *conversation) attend(ctx context.Context, by Caller) (learn func()) {
	since := c.summary().Seq
	c.agent.learning.Add(1)
	return func() {
		defer c.agent.doneLearning()
		c.learn(ctx, since, by)
	}
}

func (a *Agent) doneLearning() {
	a.learning.Add(-1)
	a.learnt.fire()
}

// learn records what the events after a number have told, and has a model word it in the background.
func (c *conversation) learn(ctx context.Context, since int64, by Caller) {
	log, err := c.read()
	if c.agent.warn(err); by.Settings == nil || c.summary().Lent {
		return
	}
	byProvider := map[string][]*learn.Episode{}
	for _, p := range learn.Episodes(log.stored) {
		if provider := p.Prompt.Data.(event.UserMessage).Provider; p.Since(since) {
			byProvider[provider] = append(byProvider[provider], p)
		}
	}
	for _, episodes := range byProvider {
		c.study(ctx, episodes, by)
	}
}

// study is learn for the episodes of one provider.
func (c *conversation) study(ctx context.Context, episodes []*learn.Episode, by Caller) {
	a := c.agent
	settings, on := c.learnsWith(episodes[0].Prompt.Data.(event.UserMessage), by)
	settings.Learning.Enabled = on
	ctx = context.WithoutCancel(ctx)
	snapshot, err := a.workspace.Sync(ctx)
	if a.warn(err); err != nil {
		return
	}
	study := learn.Study{Conversation: c.id, Snapshot: snapshot, Settings: settings.learning(), Landed: c.landed(ctx)}
	for _, p := range episodes {
		a.warn(a.library.Record(ctx, study, p))
	}
	if on {
		a.inBackground(func(ctx context.Context) { c.word(ctx, study, episodes, settings) })
	}
}

// landed returns what gives the files that an event landed, and reads each landing once.
func (c *conversation) landed(ctx context.Context) func(seq int64) draft.Draft {
	read := map[int64]draft.Draft{}
	return func(seq int64) draft.Draft {
		if _, known := read[seq]; !known {
			steps := c.agent.history().where(func(s Step) bool { return s.Kind == Landed && s.Conversation == c.id && s.Seq == seq })
			files, _ := c.agent.filesOf(ctx, steps) // without them, a memory is tied to whole files
			read[seq] = draft.Draft{}.With(slices.Concat(files...)...)
		}
		return read[seq]
	}
}

// learnsWith returns the settings under which a conversation is learnt from. Its text goes to no service that its turns did not choose.
func (c *conversation) learnsWith(prompt event.UserMessage, by Caller) (Settings, bool) {
	choices := prompt.Choices
	choices.Provider, choices.Model = prompt.Provider, prompt.Model
	settings, err := by.Settings(choices)
	if err != nil { // such as a missing key, without which the record still stands
		settings.Learning.Model = nil
	}
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	if own := c.settings; own != nil && own.ProviderName == prompt.Provider {
		return *own, settings.Learning.Enabled
	}
	return settings, settings.Learning.Enabled
}

// spend counts what learning has used.
func (c *conversation) spend(usage event.Usage, err error) {
	if c.agent.warn(err); usage != (event.Usage{}) {
		usage.For = event.Learning
		c.agent.warn(c.append(usage))
	}
}

func (c *conversation) word(ctx context.Context, study learn.Study, episodes []*learn.Episode, settings Settings) {
	a := c.agent
	c.spend(a.library.Embed(ctx, study.Settings))
	for _, p := range episodes {
		worded, err := a.library.Distil(ctx, study, p)
		if worded.Rule != "" && settings.Mode != guard.Deny {
			err = errors.Join(err, a.suggest(ctx, worded.Rule, settings))
		}
		c.spend(worded.Usage, err)
	}
	c.spend(a.library.Refine(ctx, study.Settings))
}

// inBackground does work that ends with the agent.
func (a *Agent) inBackground(work func(context.Context)) {
	const patience = 10 * time.Minute
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.life.Err() != nil {
		return
	}
	a.learning.Add(1)
	a.running.Go(func() {
		ctx, cancel := context.WithTimeout(a.life, patience)
		defer cancel()
		a.warn(a.contain(func() error { work(ctx); return nil }))
		a.doneLearning()
	})
}
