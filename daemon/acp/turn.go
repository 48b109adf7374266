package acp

import (
	"context"
	"errors"
	"slices"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/agent/event"
	"jarvis/daemon/internal/redial"
	"jarvis/lsp/wire"
)

// A turn is one that began here.
type turn struct {
	transcript
	place    wire.Turn
	question string // the id of the one that it waits on
	proposed bool
	withdraw context.CancelFunc // the approval that the editor shows
}

func newTurn(s *session, place wire.Turn) *turn {
	return &turn{transcript: newTranscript(s), place: place, withdraw: func() {}}
}

// follow draws the turn until it ends. ACP cannot ask for text within a prompt, so a question ends the prompt too, and the next is its answer.
func (s *session) follow(ctx context.Context) (sdk.StopReason, error) {
	t := s.turn
	s.turn = nil
	defer func() { t.withdraw() }()
	daemon, err := s.daemon.Client(s.life)
	if err != nil {
		s.cancelTurn()
		return "", err
	}
	cancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() { s.cancelTurn(); close(cancelled) })
	defer func() {
		if !stop() { // so that it cannot fall on the next turn
			<-cancelled
		}
	}()
	for e, err := range daemon.Follow(s.life, t.place) {
		if s.life.Err() != nil { // ctx follows it, but perhaps not before this returns
			<-cancelled
			return sdk.StopReasonCancelled, nil
		} else if err != nil {
			return "", err
		}
		t.place.After = e.Seq
		t.draw(e.Data)
		switch data := e.Data.(type) {
		case event.DraftUpdate:
			t.proposed = t.proposed || data.Cause == event.Proposed
		case event.ApprovalRequest:
			t.raise(ctx, data)
		case event.ApprovalDecision:
			t.withdraw()
		case event.Question:
			if ctx.Err() == nil {
				t.question, s.turn = data.ID, t
				return sdk.StopReasonEndTurn, nil
			}
		case event.Error:
			return "", errors.New(data.Message)
		case event.Done:
			return t.conclude(ctx, data)
		}
	}
	return "", nil
}

func (t *turn) conclude(ctx context.Context, done event.Done) (sdk.StopReason, error) {
	switch done.Outcome {
	case event.Cancelled:
		return sdk.StopReasonCancelled, nil
	case event.StepLimit:
		return sdk.StopReasonMaxTurnRequests, nil
	case event.Repeating:
		t.say("Jarvis stopped the turn, since the model kept making the same calls.")
	}
	if pending, err := t.pending(ctx); t.proposed && len(pending.Hunks) > 0 && err == nil {
		return sdk.StopReasonEndTurn, t.review(ctx)
	}
	return sdk.StopReasonEndTurn, nil
}

func (s *session) cancelTurn() {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, _ = redial.Call(ctx, s.daemon, wire.TurnCancel, wire.ConversationParams{Conversation: s.conversation()}) // it may have just ended
}

// abandon cancels a turn that waits for an answer. The caller holds s.prompting.
func (s *session) abandon() {
	if s.turn != nil {
		s.cancelTurn()
		s.turn = nil
	}
}

// replay draws the stored conversation, less what was rewound.
func (s *session) replay(ctx context.Context) error {
	listed, err := redial.Call(ctx, s.daemon, wire.ConversationGet, wire.ConversationParams{Conversation: s.conversation()})
	var log []wire.Event
	for place := (wire.Turn{Conversation: listed.ID}); err == nil && place.After < listed.Seq; {
		var events []wire.Event
		events, err = redial.Call(ctx, s.daemon, wire.EventsRead, place)
		for _, e := range events {
			if rewind, is := e.Data.(event.Rewind); is {
				log = slices.DeleteFunc(log, func(earlier wire.Event) bool { return earlier.Seq >= rewind.To })
			}
			log, place.After = append(log, e), e.Seq
		}
	}
	if err != nil {
		return err
	}
	past := newTranscript(s)
	for _, e := range log {
		switch data := e.Data.(type) {
		case event.UserMessage:
			s.tell(sdk.UpdateUserMessageText(data.Content))
		case event.Answer:
			s.tell(sdk.UpdateUserMessageText(data.Content))
		case event.Error:
			s.say("The turn failed: %s", data.Message)
		case event.Delta, event.ReasoningDelta, event.ToolProgress:
		default:
			past.draw(data)
		}
	}
	if s.stored = true; listed.Hunks > 0 {
		s.say("This conversation has pending hunks, which /review shows.")
	}
	return nil
}
