package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/internal/check"
	"jarvis/agent/prompt"
	"jarvis/agent/shadow"
)

// A Request begins a turn.
type Request struct {
	// Prompt may be "" in a conversation that continues. The turn then takes the last one's offer, or else the first queued prompt.
	Prompt       string
	Images       []event.Image // their media types are worked out
	Conversation string        // continues this one
	Continue     bool          // continues the latest
	Plan         bool          // only plans
	Team         bool          // leads a team
	// If a turn is running in the conversation, Queue waits for its end, and Steer for its next step. With neither, the request is refused.
	Queue, Steer bool
	Focus        *prompt.Focus
	Settings     Settings
	Flags        Flags
	Editor       Editor // that asked, if one did
	// Attended is open while somebody can answer an approval or a question. If nil, nobody can.
	Attended <-chan struct{}

	comment string        // the instruction at the focus, if a comment there began the task
	queued  int64         // the number of the event that queued the prompt
	resumes bool          // it takes an offer
	retried []string      // the conflicts that the turn works out afresh
	mends   []check.Check // the failing checks that it is begun for
	targets []string      // the keys of their failures that it is to mend
}

// Flags say which of a request's settings were chosen for it alone.
type Flags struct {
	event.Choices
	Mode bool
	// Settings returns the client's, with other choices.
	Settings func(event.Choices) (Settings, error)
}

// A Turn names a turn that has begun. Its events are those after After.
type Turn struct {
	Conversation string
	After        int64
	Queued       int64 // if it has not begun after all, the number of its queued prompt; see Await
}

var errInProgress = Conflict.Errorf("turn in progress")

// Start begins a turn or queues its prompt, and returns once that is stored.
func (a *Agent) Start(ctx context.Context, request Request) (Turn, error) {
	if err := a.catchUp(); err != nil {
		return Turn{}, err
	}
	if strings.TrimSpace(request.Prompt) == "" {
		return a.resume(ctx, request)
	}
	var err error
	if request.Images, err = request.Settings.checkImages(request.Images); err != nil {
		return Turn{}, err
	}
	anchor, err := a.readFocus(ctx, &request)
	if err != nil {
		return Turn{}, err
	}
	for {
		t := a.newTurn(request)
		life, err := a.register(t, anchor)
		if err == nil {
			return t.begin(ctx, life)
		} else if !errors.Is(err, errInProgress) || !request.Queue && !request.Steer {
			return Turn{}, err
		}
		if queued, err := t.conversation.enqueue(request); !errors.Is(err, errIdle) {
			return queued, err
		}
	}
}

// readFocus returns the text of the file in focus, and notes whether the prompt is a comment in it.
func (a *Agent) readFocus(ctx context.Context, r *Request) (string, error) {
	if r.Focus == nil {
		return "", nil
	}
	if r.Settings.Policy.IsSensitive(r.Focus.Path) {
		return "", fmt.Errorf("%s may hold secrets, so no model is shown it; to open it, add it to [tools].open_files", r.Focus.Path)
	}
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return "", err
	}
	anchor, _ := snapshot.Read(r.Focus.Path)
	if prompt.RemoveComment(anchor, r.Prompt, r.Focus.FirstLine) != anchor {
		r.comment = r.Prompt
	}
	return anchor, nil
}

func (a *Agent) newTurn(r Request) *turn {
	return &turn{agent: a, Request: r, redact: guard.Redactor(r.Settings.Environ)}
}

// register gives a turn its conversation, and unless that has a turn, the other way round. It returns the turn's context.
func (a *Agent) register(t *turn, anchor string) (context.Context, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.life.Err() != nil {
		return nil, errors.New("the daemon is stopping; try again")
	}
	c, err := a.choose(t.Request)
	if err != nil {
		return nil, err
	}
	if t.conversation = c; c.isWorker() && t.worker == nil {
		return nil, c.record.notTheUsers()
	} else if c.turn != nil {
		return nil, c.inProgress()
	}
	life, cancel := context.WithCancelCause(a.life)
	t.cancel, t.ended = cancel, make(chan struct{})
	t.checker = a.newChecker(t.Settings, c.id, shadow.WithOutput, c.append)
	c.turn, c.anchor, c.focus, c.comment, a.conversations[c.id] = t, anchor, t.Focus, t.comment, c
	a.running.Add(1)
	return life, nil
}

func (c *conversation) inProgress() error {
	return fmt.Errorf("%w in conversation %s; wait for it, or stop it with `jarvis cancel`", errInProgress, c.id)
}

func (a *Agent) choose(r Request) (*conversation, error) {
	switch running := a.where(isRunning); {
	case r.Conversation != "":
		return a.find(r.Conversation)
	case r.Steer && len(running) > 1:
		return nil, fmt.Errorf("%d turns are running; name the one to steer with --conversation:%s", len(running), describe(running))
	case r.Steer && len(running) == 1:
		return running[0], nil
	case r.Continue:
		if all := a.where(func(*conversation) bool { return true }); len(all) > 0 {
			return all[0], nil
		}
		return nil, NotFound.Errorf("this workspace has no conversation to continue; leave out --continue")
	case r.comment != "":
		// A comment in a file with pending hunks is about those hunks.
		for _, c := range a.where(func(c *conversation) bool { return !isRunning(c) }) {
			if _, ok := c.draft.File(r.Focus.Path); ok {
				return c, nil
			}
		}
	}
	return a.newConversation(""), nil
}

// begin stores a registered turn's prompt, and sets it going. The turn holds its conversation until it finishes.
func (t *turn) begin(ctx, life context.Context) (Turn, error) {
	c := t.conversation
	for _, other := range t.agent.all() {
		if other != c {
			other.tidy(ctx)
		}
	}
	c.editing.Lock() // so that the checkpoint is the draft as of the prompt
	defer c.editing.Unlock()
	started := Turn{Conversation: c.id}
	err := c.writing(func() (err error) {
		if started.After, err = t.storePrompt(); err == nil {
			t.follows = started.After
			err = c.hold()
		}
		return err
	})
	if err != nil {
		if c.summary().Seq == 0 {
			t.agent.forget(c.id)
		}
		if t.release(); len(c.summary().due()) > 0 && !errors.Is(err, errUnqueued) { // so that whoever waits behind it hears
			c.stream(event.Error{Message: "a turn cannot begin: " + t.redact(err.Error())})
		}
		return Turn{}, err
	}
	t.agent.changed.fire()
	go t.live(life)
	return started, nil
}

// storePrompt returns the number that the prompt's event follows.
func (t *turn) storePrompt() (int64, error) {
	c, settings := t.conversation, t.Settings
	if err := errors.Join(c.load(), c.mend()); err != nil {
		return 0, err
	}
	if t.queued != 0 && !c.summary().queues(t.queued) {
		return 0, errUnqueued
	}
	message := event.UserMessage{
		Content: t.redact(t.Prompt), Images: t.Images, Plan: t.Plan, Team: t.Team, Queued: t.queued, Resumes: t.resumes, Retries: t.retried, Choices: t.Flags.Choices,
		Provider: settings.ProviderName, Model: settings.ModelName, Approval: string(settings.Mode),
	}
	if t.Focus != nil {
		message.Origin = event.Place{Path: t.Focus.Path, Line: t.Focus.FirstLine}
	}
	u := updateOf(message)
	if t.first = !slices.ContainsFunc(c.log.live, isPrompt); t.worker == nil { // nobody rewinds a worker
		u.Step, u.StepFiles = c.newStep(Checkpoint), c.stored()
		t.began = u.Step.Number
	}
	c.pieces, c.lastPrompt, c.unstored = slices.Clone(after(c.pieces, c.lastPrompt)), c.seq, ""
	return c.lastPrompt, c.store(u)
}

func isPrompt(e event.Event) bool {
	message, is := e.Data.(event.UserMessage)
	return is && !message.Given
}

// promptOf returns what the user said in an event, if anything.
func promptOf(data event.Data) (string, []event.Image) {
	switch data := data.(type) {
	case event.UserMessage:
		return data.Content, data.Images
	case event.Queued:
		return data.Content, data.Images
	case event.Steer:
		return data.Content, data.Images
	}
	return "", nil
}
