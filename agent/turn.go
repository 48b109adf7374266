package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
)

// A turn is one prompt and all that follows from it.
type turn struct {
	Request
	agent        *Agent
	conversation *conversation
	cancel       context.CancelFunc
	ended        chan struct{}
	redact       func(string) string
	fromComment  bool  // the prompt is a comment at the focus
	began        int64 // the number of its checkpoint, which is the same for all that it lands by itself

	// Only the turn's own goroutine uses these.
	callIDs callIDs
	edited  []string // the paths that it has changed
	checker checker
	repairs int
	checked string // the content that was verified last

	meter guard.Meter

	approval *approval // guarded by Agent.mu
}

var errStepLimit = errors.New("step limit")

// run is the agent loop.
func (t *turn) run(ctx context.Context, first bool) error {
	if err := t.introduce(ctx, first); err != nil {
		return err
	}
	for range t.Settings.MaxSteps {
		calls, err := t.ask(ctx)
		if err != nil {
			return err
		}
		if len(calls) == 0 {
			if repair, err := t.conclude(ctx); !repair || err != nil {
				return err
			}
		}
		touched, err := t.runCalls(ctx, calls) // records a result for every call, even when cancelled
		if err != nil {
			return err
		}
		if err := t.brief(ctx, touched, nil); err != nil {
			return err
		}
	}
	return errStepLimit
}

// conclude finishes the work after the model's last word, and reports whether it must go on to repair it.
func (t *turn) conclude(ctx context.Context) (repair bool, err error) {
	_, err = t.collectFromJobs(ctx)
	if err := cmp.Or(err, t.dropRetried(ctx), t.removeComment(ctx)); err != nil {
		return false, err
	}
	return t.verify(ctx)
}

// live runs the turn and records how it ended.
func (t *turn) live(ctx context.Context, earlier []event.Event) {
	t.callIDs, t.checker = usedCallIDs(earlier), checker{agent: t.agent, settings: t.Settings, owner: t.conversation.id, need: shadow.WithOutput, announce: t.conversation.append}
	var end event.Data
	switch err := t.contain(func() error { return t.run(ctx, len(promptsIn(earlier)) == 0) }); {
	case err == nil:
		end = event.Done{Outcome: event.Completed}
	case errors.Is(err, errStepLimit):
		end = event.Done{Outcome: event.StepLimit}
	case t.agent.life.Err() != nil:
		end = event.Error{Message: "the daemon was stopped during this turn; go on with `jarvis run --continue`"}
	case ctx.Err() != nil:
		end = event.Done{Outcome: event.Cancelled}
	default:
		end = event.Error{Message: t.redact(err.Error())}
	}
	t.agent.logger.Info("turn ended", "conversation", t.conversation.id, "end", end)

	// Whoever sees the end may start the next turn at once, so both change together.
	c := t.conversation
	c.logging.Lock()
	defer c.logging.Unlock()
	defer t.release()
	if err := c.store(updateOf(end)); err != nil {
		c.announce(event.Event{Seq: c.seq + 1, Data: event.Error{Message: err.Error() + "; free some disk space, then run `jarvis stop`"}})
	}
}

func (t *turn) release() {
	t.cancel()
	t.agent.mu.Lock()
	t.conversation.turn = nil
	t.agent.mu.Unlock()
	close(t.ended)
	t.agent.changed.fire()
	t.agent.running.Done()
}

func (t *turn) caller() Caller { return Caller{t.Editor, t.Settings.Environ} }

// contain turns a panic into an error, so that a bug costs one call or one turn.
func (t *turn) contain(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			t.agent.logger.Error("panic in a turn", "panic", r, "stack", string(debug.Stack()))
			err = fmt.Errorf("a bug in Jarvis (%v); `jarvis logs` has the details", r)
		}
	}()
	return work()
}

// ask sends the history to the model, records the reply and returns its calls.
func (t *turn) ask(ctx context.Context) ([]event.Call, error) {
	c := t.conversation
	events, err := c.live()
	if err != nil {
		return nil, err
	}
	request := model.Request{System: t.Settings.System, Messages: history(events)}
	for _, offered := range t.tools() {
		request.Tools = append(request.Tools, model.Tool{Name: model.WireName(offered.Name), Description: offered.Description, Schema: offered.Schema()})
	}
	var shown strings.Builder
	reply, err := t.Settings.Provider.Reply(ctx, request, func(piece model.Piece) {
		shown.WriteString(piece.Text)
		c.stream(event.Delta{Content: piece.Text})
	})
	if err != nil {
		if shown.Len() > 0 { // what the user saw belongs in the log
			err = errors.Join(err, c.append(event.AssistantMessage{Content: shown.String(), ToolCalls: []event.Call{}}))
		}
		return nil, err
	}
	message := event.AssistantMessage{Content: reply.Content, Reasoning: reply.Reasoning, Layout: reply.Layout, ToolCalls: []event.Call{}}
	for _, call := range reply.Calls {
		message.ToolCalls = append(message.ToolCalls, event.Call{ID: t.callIDs.claim(call.ID), Name: dottedName(call.Name), Arguments: loggedArguments(t.redact(call.Arguments))})
	}
	if err = c.append(message); err == nil && reply.Usage != (event.Usage{}) {
		err = c.append(reply.Usage)
	}
	return message.ToolCalls, err
}

// tools returns those that the settings leave on.
func (t *turn) tools() []*tool.Tool {
	var offered []*tool.Tool
	for _, candidate := range tool.All() {
		if t.Settings.Disabled[candidate.Name] == "" {
			offered = append(offered, candidate)
		}
	}
	return offered
}

// dottedName returns the name that users know for a name on the wire.
func dottedName(name string) string {
	for _, known := range tool.All() {
		if model.WireName(known.Name) == model.WireName(name) {
			return known.Name
		}
	}
	return name
}
