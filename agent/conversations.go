package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/index/text"
)

// A Listed conversation is one in a list.
type Listed struct {
	Record
	Hunks   int    // in its draft, as last stored
	Excerpt string // the line that a search found
}

const maxExcerptFound = 160

// Conversations lists them, the one prompted last first. With a query, it lists those whose prompts and replies have all of its words, in any letter case.
func (a *Agent) Conversations(ctx context.Context, query string) ([]Listed, error) {
	if err := a.catchUp(); err != nil {
		return nil, err
	}
	words := strings.Fields(strings.ToLower(query))
	found, excerpts := map[string][]string{}, map[string]string{}
	if len(words) > 0 {
		said := []string{event.UserMessage{}.Type(), event.Steer{}.Type(), event.AssistantMessage{}.Type()}
		err := a.store.EachEvent(ctx, said, func(id string, e event.Event) {
			content, _ := promptOf(e.Data)
			if reply, ok := e.Data.(event.AssistantMessage); ok {
				content = reply.Content
			}
			for line := range strings.Lines(content) {
				lower := strings.ToLower(line)
				for _, word := range words {
					if at := strings.Index(lower, word); at >= 0 && !slices.Contains(found[id], word) {
						found[id], excerpts[id] = append(found[id], word), excerptAt(line, at)
					}
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	var listed []Listed
	for _, c := range a.where(func(c *conversation) bool { return c.record.Seq > 0 }) {
		if !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(found[c.id], word) }) {
			listed = append(listed, Listed{c.record, len(c.draft.IDs()), excerpts[c.id]})
		}
	}
	return listed, nil
}

func excerptAt(line string, at int) string {
	if start := len(text.Prefix(line, max(at-maxExcerptFound/4, 0))); at > maxExcerptFound/2 {
		line = "…" + line[start:]
	}
	return text.Abridge(line, maxExcerptFound)
}

// Conversation returns one, or if id is "" the one prompted last. Its events are those up to its Seq.
func (a *Agent) Conversation(id string) (Listed, error) {
	c, err := a.named(id)
	if err != nil {
		return Listed{}, err
	}
	return Listed{Record: c.summary(), Hunks: len(c.stored().IDs())}, nil
}

// Delete removes a conversation for good, and with it the means to undo its landings. Its pending hunks go only by force.
func (a *Agent) Delete(ctx context.Context, id string, force bool) (deleted Listed, err error) {
	if id == "" {
		return deleted, errors.New("name the conversation to delete; `jarvis conversations` lists them")
	}
	c, err := a.usersOwn(id)
	if err != nil {
		return deleted, err
	}
	done, err := c.edit()
	if err != nil {
		return deleted, err
	}
	defer done()
	_, pending, err := c.view(ctx)
	if err != nil {
		return deleted, err
	}
	deleted = Listed{Record: c.summary(), Hunks: len(pending.IDs())}
	if deleted.Hunks > 0 && !force {
		return deleted, Conflict.Errorf("conversation %s has %s; accept or reject first, or pass --force to lose that", id, text.Count(deleted.Hunks, "pending hunk"))
	}
	err = c.writing(func() error {
		a.mu.Lock()
		running := isRunning(c)
		a.mu.Unlock()
		if running {
			return c.inProgress()
		}
		for _, gone := range append(a.workers(id), c) {
			if err := a.store.Delete(ctx, gone.id); err != nil {
				return err
			}
			a.forget(gone.id)
		}
		return nil
	})
	if err == nil {
		for _, job := range a.shadows.Jobs(id) {
			job.Stop()
		}
		c.browser.Close()
	}
	return deleted, err
}

// forget takes a conversation that is not in the store out of memory.
func (a *Agent) forget(id string) {
	defer a.changed.fire()
	a.mu.Lock()
	defer a.mu.Unlock()
	if c := a.conversations[id]; c != nil {
		delete(a.conversations, id)
		a.steps = a.steps.where(func(s Step) bool { return s.Conversation != id })
		c.grown.fire()
	}
}
