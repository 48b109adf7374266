package agent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// find returns a conversation. The caller holds a.mu, as for where.
func (a *Agent) find(id string) (*conversation, error) {
	if c := a.conversations[id]; c != nil {
		return c, nil
	}
	return nil, NotFound.Errorf("this workspace has no conversation %q; `jarvis conversations` lists them", id)
}

func (a *Agent) lookUp(id string) (*conversation, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.find(id)
}

// named returns a conversation as it is stored now, or if id is "" the one prompted last.
func (a *Agent) named(id string) (*conversation, error) {
	if err := a.catchUp(); err != nil {
		return nil, err
	}
	if id != "" {
		return a.lookUp(id)
	}
	if all := a.all(); len(all) > 0 {
		return all[0], nil
	}
	return nil, NotFound.Errorf("this workspace has no conversation yet; begin one with `jarvis run`")
}

// usersOwn is named, for an operation that a worker's conversation does not allow.
func (a *Agent) usersOwn(id string) (*conversation, error) {
	c, err := a.named(id)
	if err == nil && c.summary().Worker.Parent != "" {
		return nil, c.summary().notTheUsers()
	}
	return c, err
}

func (a *Agent) all() []*conversation {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.where(func(*conversation) bool { return true })
}

// where returns the user's conversations that pass a test, the one prompted last first. Other agents' come at the end, so that none is taken for the user's latest.
func (a *Agent) where(test func(*conversation) bool) []*conversation {
	found := slices.DeleteFunc(slices.Collect(maps.Values(a.conversations)), func(c *conversation) bool { return c.isWorker() || !test(c) })
	slices.SortFunc(found, func(x, y *conversation) int {
		switch {
		case x.record.Lent && !y.record.Lent:
			return 1
		case y.record.Lent && !x.record.Lent:
			return -1
		}
		return cmp.Or(y.record.Prompted.Compare(x.record.Prompted), cmp.Compare(x.id, y.id))
	})
	return found
}

func isRunning(c *conversation) bool { return c.turn != nil }

func isPending(c *conversation) bool { return len(c.draft) > 0 }

// describe lists conversations for an error message. The caller holds Agent.mu.
func describe(conversations []*conversation) string {
	var lines strings.Builder
	for _, c := range conversations {
		fmt.Fprintf(&lines, "\n  %s  %s", c.id, c.record.Title)
	}
	return lines.String()
}
