package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"jarvis/agent/check"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/agent/prompt"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
	"jarvis/index/text"
)

// Settings are those of the client that begins a turn.
type Settings struct {
	Provider     model.Provider
	ProviderName string
	ModelName    string
	Mode         guard.Mode
	System       string
	MaxSteps     int
	Disabled     map[string]string // by tool, the setting that turned it off
	Limits       tool.Limits
	Quotas       guard.Quotas
	Verify       Verification
	shadow.Settings

	// InstructionBytes bounds the instruction files; 0 leaves them out.
	InstructionBytes int
	UserDir          string // holds the user's own instruction files
}

// A Request begins a turn.
type Request struct {
	Prompt       string
	Conversation string // continues this one
	Continue     bool   // continues the latest
	Focus        *prompt.Focus
	Settings     Settings
	Editor       Editor // that asked, if one did
	// Attended is open while somebody can answer an approval. If nil, nobody can.
	Attended <-chan struct{}

	retried []string      // the conflicts that the turn works out afresh
	mends   []check.Check // the failing checks that it is begun for
	targets []string      // the keys of their failures that it is to mend
}

// A Turn names a turn that has begun. Its events are those after After.
type Turn struct {
	Conversation string
	After        int64
}

// Start begins a turn, and returns once its prompt is stored.
func (a *Agent) Start(ctx context.Context, request Request) (Turn, error) {
	if strings.TrimSpace(request.Prompt) == "" {
		return Turn{}, errors.New("the prompt is empty; say what Jarvis should do")
	}
	t := &turn{agent: a, Request: request, redact: guard.Redactor(request.Settings.Environ)}
	anchor, origin := "", event.Place{}
	if focus := request.Focus; focus != nil {
		if request.Settings.Policy.IsSensitive(focus.Path) {
			return Turn{}, fmt.Errorf("%s may hold secrets, so no model is shown it; to open it, add it to [tools].open_files", focus.Path)
		}
		snapshot, err := a.workspace.Sync(ctx)
		if err != nil {
			return Turn{}, err
		}
		anchor, _ = snapshot.Read(focus.Path)
		origin = event.Place{Path: focus.Path, Line: focus.FirstLine}
		t.fromComment = prompt.RemoveComment(anchor, request.Prompt, focus.FirstLine) != anchor
	}
	life, idle, err := a.register(t, anchor)
	if err != nil {
		return Turn{}, err
	}
	for _, c := range idle {
		c.tidy(ctx)
	}

	c, settings := t.conversation, request.Settings
	c.editing.Lock() // so that the checkpoint is the draft as of the prompt
	earlier, err := c.eventsAfter(0)
	if err == nil {
		u := updateOf(event.UserMessage{
			Content: t.redact(request.Prompt), Origin: origin,
			Provider: settings.ProviderName, Model: settings.ModelName, Approval: string(settings.Mode),
		})
		u.Step, u.StepFiles = c.newStep(Checkpoint), c.stored()
		t.began, err = u.Step.Number, c.commit(u)
	}
	c.editing.Unlock()
	if err != nil {
		t.release()
		return Turn{}, err
	}
	a.changed.fire()
	go t.live(life, earlier)
	started := Turn{Conversation: c.id}
	if len(earlier) > 0 {
		started.After = earlier[len(earlier)-1].Seq
	}
	return started, nil
}

// register gives a turn its conversation. It returns the turn's context and the idle conversations.
func (a *Agent) register(t *turn, anchor string) (context.Context, []*conversation, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.life.Err() != nil {
		return nil, nil, errors.New("the daemon is stopping; try again")
	}
	c, err := a.choose(t)
	if err != nil {
		return nil, nil, err
	}
	if c.turn != nil {
		return nil, nil, fmt.Errorf("turn in progress in conversation %s; wait for it, or stop it with `jarvis cancel`", c.id)
	}
	life, cancel := context.WithCancel(a.life)
	t.conversation, t.cancel, t.ended = c, cancel, make(chan struct{})
	c.turn, c.anchor, a.conversations[c.id] = t, anchor, c
	a.running.Add(1)
	return life, a.where(func(c *conversation) bool { return !isRunning(c) }), nil
}

func (a *Agent) choose(t *turn) (*conversation, error) {
	switch {
	case t.Conversation != "":
		return a.find(t.Conversation)
	case t.Continue:
		if all := a.where(func(*conversation) bool { return true }); len(all) > 0 {
			return all[0], nil
		}
		return nil, errors.New("this workspace has no conversation to continue; leave out --continue")
	case t.fromComment:
		// A comment in a file with pending hunks is about those hunks.
		for _, c := range a.where(func(c *conversation) bool { return !isRunning(c) }) {
			if _, ok := c.draft.File(t.Focus.Path); ok {
				return c, nil
			}
		}
	}
	return a.newConversation(), nil
}

// Cancel stops a conversation's turn, or the only running one if id is "". It
// returns the conversation's id once the turn has recorded its end.
func (a *Agent) Cancel(ctx context.Context, id string) (string, error) {
	a.mu.Lock()
	running := a.where(func(c *conversation) bool { return isRunning(c) && (id == "" || c.id == id) })
	var t *turn
	if len(running) == 1 {
		t = running[0].turn
	}
	choices := describe(running)
	a.mu.Unlock()
	switch {
	case len(running) == 0:
		return "", errors.New("no turn is running")
	case t == nil:
		return "", fmt.Errorf("%s are running; name one with --conversation:%s", text.Count(len(running), "turn"), choices)
	}
	t.cancel()
	select {
	case <-t.ended:
		return t.conversation.id, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// describe lists conversations for an error message. The caller holds Agent.mu.
func describe(conversations []*conversation) string {
	var lines strings.Builder
	for _, c := range conversations {
		fmt.Fprintf(&lines, "\n  %s  %s", c.id, c.record.Title)
	}
	return lines.String()
}
