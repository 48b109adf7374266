package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/team"
	"jarvis/agent/tool"
	"jarvis/index/text"
)

// A worker takes turns for another turn, its lead, in a conversation of its own.
// It has the lead's settings, quotas and approvals, and nothing that it drafts lands by itself.
type worker struct {
	event.Worker
	lead         *turn
	call         string // the lead's, under which its progress is shown
	role         team.Role
	onlyReads    bool
	showSteps    func([]event.PlanItem) error // nil if it only reads
	settings     Settings
	conversation *conversation
	latest       *turn
}

// hire opens the worker's conversation, on a copy of the lead's draft. The caller dismisses it.
func (w *worker) hire(system string) (err error) {
	t, a := w.lead, w.lead.agent
	w.Parent, w.Role, w.settings = t.conversation.id, w.role.Name, t.Settings
	w.settings.Verify.Auto = false // that is the inspector's job
	if s := &w.settings; w.role.Model != "" {
		if s.Provider, s.Traits, err = s.Team.Model(w.role.Model); err != nil {
			return fmt.Errorf("the role %s: %w", w.Role, err)
		}
		s.ModelName = w.role.Model
	}
	w.conversation = a.newConversation("")
	w.conversation.record.Worker = w.Worker // so that it is never listed
	seed := t.conversation.stored()
	w.conversation.seed = seed
	a.mu.Lock()
	a.conversations[w.conversation.id] = w.conversation
	a.mu.Unlock()
	if err = w.conversation.commit(Update{Event: event.Event{Data: event.Opened{System: system, Worker: w.Worker}}, Files: seed}); err != nil {
		a.forget(w.conversation.id)
	}
	return err
}

// work runs one turn, and returns its last words and how it ended.
func (w *worker) work(ctx context.Context, prompt string, images []event.Image) (said string, end event.Data, err error) {
	if w.settings.Traits.Blind {
		images = nil
	}
	t := w.lead.agent.newTurn(Request{Prompt: prompt, Images: images, Conversation: w.conversation.id, Settings: w.settings, Flags: w.lead.Flags})
	t.worker = w
	life, err := t.agent.register(t, "")
	if err != nil {
		return "", nil, err
	}
	defer context.AfterFunc(ctx, func() { t.cancel(nil) })()
	if _, err := t.begin(ctx, life); err != nil {
		return "", nil, err
	}
	<-t.ended
	w.latest = t
	log, err := w.conversation.read()
	end = event.Error{Message: "the worker's turn could not be stored"}
	for _, e := range after(log.live, t.follows) {
		if reply, ok := e.Data.(event.AssistantMessage); ok {
			said = reply.Content
		} else if e.EndsTurn() {
			end = e.Data
		}
	}
	return said, end, errors.Join(err, ctx.Err(), t.agent.life.Err())
}

// keepUp stores the worker's draft past those of the lead's hunks that the user has accepted since it was copied.
// A view allows for them too, but only until the user types over them.
func (w *worker) keepUp(ctx context.Context) error {
	c := w.conversation
	c.editing.Lock()
	defer c.editing.Unlock()
	snapshot, err := c.agent.workspace.Sync(ctx)
	if err != nil {
		return err
	}
	stored, was := c.storedAndSeed()
	own, seed := stored.PastLanded(was, draft.In(snapshot))
	if slices.Equal(seed.IDs(), was.IDs()) {
		return nil
	}
	return w.replace(own, seed, was.Only(draft.NotAmong(seed.IDs())).Paths())
}

// replace gives the worker another draft, which grew from seed. The caller holds its conversation's editing lock.
func (w *worker) replace(own, seed draft.Draft, paths []string) error {
	u := updateOf(event.DraftUpdate{Cause: event.Replaced, Hunks: []string{}, Paths: paths, Pending: len(own.IDs())})
	c := w.conversation
	u.Files = own.Replacing(c.stored())
	if err := c.commit(u); err != nil {
		return err
	}
	c.agent.mu.Lock()
	defer c.agent.mu.Unlock()
	c.seed = seed
	return nil
}

// dismiss ends a worker's jobs, and drops its draft. Its log stays.
func (c *conversation) dismiss() {
	for _, job := range c.agent.shadows.Jobs(c.id) {
		job.Stop()
	}
	defer c.unload()
	done, err := c.edit()
	if err == nil {
		defer done()
		err = c.drop(event.Dismissed, c.stored())
	}
	if err != nil && !errors.Is(err, ErrClaimed) {
		c.agent.logger.Warn("cannot drop a worker's draft", "conversation", c.id, "error", err)
	}
}

// allows reports whether a worker may have one of the lead's tools. The backlog is the lead's to keep.
func (w *worker) allows(t *tool.Tool) bool {
	return w.role.Allows(t.Name) && !strings.HasPrefix(t.Name, "todo.") && (!w.onlyReads || t.Effect == guard.Reads && t.Name != tool.PlanUpdate)
}

// show gives the user a line of progress.
func (w *worker) show(line string) {
	const maxLine = 160
	w.lead.conversation.stream(event.ToolProgress{ID: w.call, Stream: "stdout", Content: text.Abridge(w.Subtask+": "+line, maxLine) + "\n"})
}

// tell stores a message about the worker's subtask in the user's conversation.
func (w *worker) tell(from, to, kind string, payload event.Payload) (event.AgentMessage, error) {
	payload.Text, payload.Conversation, payload.Reasons = w.lead.redact(payload.Text), w.conversation.id, slices.Clone(payload.Reasons)
	for i, reason := range payload.Reasons {
		payload.Reasons[i] = w.lead.redact(reason)
	}
	m := event.AgentMessage{From: from, To: to, Kind: kind, Subtask: w.Subtask, Payload: payload}
	return m, w.lead.conversation.append(m)
}

// consent puts a worker's request to the user, in the conversation that they watch.
func (w *worker) consent(ctx context.Context, request event.ApprovalRequest) error {
	request.ID = w.lead.conversation.claimID("")
	request.Reason = fmt.Sprintf("the %s worker on %s asks, since %s", w.Role, w.Subtask, request.Reason)
	return w.lead.consent(ctx, guard.NeedsConsent, request)
}

// head returns the turn that the user began: this one, or its lead.
func (t *turn) head() *turn {
	if t.worker != nil {
		return t.worker.lead
	}
	return t
}

// signed says who makes a call.
func (t *turn) signed(call event.Call) event.ToolStart {
	start := event.ToolStart{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Conversation: t.head().conversation.id, Agent: event.Jarvis}
	if t.worker != nil {
		start.Agent, start.Subtask = t.worker.Role, t.worker.Subtask
	} else if t.leads() {
		start.Agent = event.Orchestrator
	}
	return start
}

func (c *conversation) isWorker() bool { return c.record.Worker.Parent != "" }

func (r Record) notTheUsers() error {
	return Conflict.Errorf("conversation %s is a worker's, and can only be read; go on with %s, which it worked for", r.ID, r.Worker.Parent)
}

// workers returns the conversations of those that worked for one, or if id is "" for any.
func (a *Agent) workers(id string) (found []*conversation) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, c := range a.conversations {
		if c.isWorker() && (id == "" || c.record.Worker.Parent == id) {
			found = append(found, c)
		}
	}
	return found
}
