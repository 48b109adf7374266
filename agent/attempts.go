package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/index/text"
)

const (
	firstWait   = 500 * time.Millisecond
	longestWait = 10 * time.Minute // past this, the user would rather be told
)

// persist makes a request until it succeeds, fails for good or has used up its retries.
// After a failure, the reply has the text that the last attempt streamed.
func (t *turn) persist(ctx context.Context, provider model.Provider, request model.Request, stream func(model.Piece)) (model.Reply, error) {
	for attempt := 1; ; attempt++ {
		var shown strings.Builder
		reply, err := provider.Reply(ctx, request, func(piece model.Piece) {
			if stream(piece); !piece.Reasoning {
				shown.WriteString(piece.Text)
			}
		})
		if err == nil {
			return reply, nil
		}
		if err := t.count(reply.Usage); err != nil {
			return model.Reply{}, err
		}
		cut := model.Reply{Content: shown.String()}
		fault, ok := errors.AsType[*model.Fault](err)
		switch {
		case !ok || fault.Kind != model.Passing || ctx.Err() != nil:
			return cut, err
		case fault.Wait > longestWait:
			return cut, fmt.Errorf("%s, and asks for a wait of %s; go on then with `jarvis run --continue`, or now with another --provider", fault.Cause, fault.Wait.Round(time.Minute))
		case attempt > t.Settings.Retries:
			return cut, fmt.Errorf("%w. Jarvis gave up after %s ([provider].retries)", err, text.Count(attempt, "attempt"))
		}
		wait := cmp.Or(fault.Wait, backoff(attempt))
		if err := t.conversation.append(event.Retry{Attempt: attempt, Of: t.Settings.Retries, WaitMS: wait.Milliseconds(), Message: t.redact(fault.Cause)}); err != nil {
			return model.Reply{}, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return model.Reply{}, ctx.Err()
		}
	}
}

// backoff doubles up to half a minute. The jitter keeps turns that failed together from coming back together.
func backoff(attempt int) time.Duration {
	wait := firstWait << min(attempt-1, 6)
	return wait + rand.N(wait/4)
}
