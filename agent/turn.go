package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/internal/verify"
	"jarvis/agent/prompt"
)

// A turn is one prompt and all that follows from it.
type turn struct {
	Request
	agent        *Agent
	conversation *conversation
	cancel       context.CancelCauseFunc
	ended        chan struct{}
	redact       func(string) string
	worker       *worker // if the turn is one's
	first        bool    // no prompt came before it
	follows      int64   // the number that its events follow
	began        int64   // the number of its checkpoint, which is the same for all that it lands by itself

	// Only the turn's own goroutine uses these or, while that waits for them, its workers under the editing lock or the crew's.
	tools   toolset
	edited  []string // the paths that it has changed
	checker *verify.Checker
	repairs int
	replied bool   // the model has said or called something
	silent  bool   // but not in its last reply
	prodded bool   // and has been told so
	blind   bool   // its service has refused an image from earlier
	checked string // the content that was verified last

	waited  time.Duration // for approvals
	room    room
	circles circles

	meter guard.Meter // of its workers too
	crew  crew

	pause *pause // if it waits for the user; guarded by Agent.mu
}

// run is the agent loop.
func (t *turn) run(ctx context.Context) error {
	if err := t.introduce(ctx); err != nil {
		return err
	}
	if err := t.regroup(ctx); err != nil {
		return err
	}
	for range t.Settings.MaxSteps {
		if more, err := t.step(ctx); !more || err != nil {
			return err
		}
	}
	return halt(event.StepLimit)
}

// step asks the model once and does what it says. It reports whether the turn goes on.
func (t *turn) step(ctx context.Context) (more bool, err error) {
	calls, err := t.ask(ctx)
	if err != nil {
		return false, err
	}
	if len(calls) == 0 {
		if more, err := t.conclude(ctx); !more || err != nil {
			return false, err
		}
	}
	touched, err := t.runCalls(ctx, calls) // records a result for every call, even when cancelled
	if err != nil {
		return false, err
	}
	if err := t.checkCircles(calls); err != nil {
		return false, err
	}
	return true, t.brief(ctx, touched, nil)
}

// conclude finishes the work after the model's last word, and reports whether there is more to do: a new prompt, another try at an empty reply, or a repair.
func (t *turn) conclude(ctx context.Context) (more bool, err error) {
	if steered, err := t.steer(); steered || err != nil {
		return steered, err
	}
	// A server that cannot parse a small model's call may drop it, and leave nothing.
	if t.silent && !t.prodded {
		t.prodded = true
		return true, t.conversation.append(event.Context{Content: prompt.Wrap(prompt.Silent)})
	} else if !t.replied {
		return false, errors.New("the model's replies were empty; check its tool calling with `jarvis doctor`, or try another --model")
	}
	_, err = t.collectFromJobs(ctx)
	if err := cmp.Or(err, t.dropRetried(ctx), t.removeComment(ctx)); err != nil {
		return false, err
	}
	return t.verify(ctx)
}

func (t *turn) caller() Caller { return Caller{Editor: t.Editor, Environ: t.Settings.Environ} }
