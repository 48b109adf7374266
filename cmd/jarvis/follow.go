package main

import (
	"context"
	"errors"
	"fmt"

	"jarvis/agent/event"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// runTurn shows a turn to its end, and returns how many hunks are then pending. Ctrl-C cancels the turn, or withdraws its queued prompt.
func runTurn[P any](ctx context.Context, a *app, c *client.Client, start wire.Method[P, wire.Turn], params P) (int, error) {
	lasting := context.WithoutCancel(ctx)
	turn, err := call(lasting, a, c, start, params)
	if err != nil {
		return 0, err
	}
	if turn.Queued != 0 {
		a.note("the prompt is given to conversation " + turn.Conversation + ", whose turn is still running")
	}
	defer context.AfterFunc(ctx, func() {
		if turn.Queued != 0 {
			if _, err := client.Call(lasting, c, wire.QueueDrop, wire.QueueParams{Conversation: turn.Conversation, Queued: []int64{turn.Queued}}); err == nil {
				return
			}
		}
		_, _ = client.Call(lasting, c, wire.TurnCancel, wire.ConversationParams{Conversation: turn.Conversation}) // it may just have ended
	})()

	shown := render.NewTranscript(a.out, a.err)
	draw := shown.Draw
	if a.answerOnly {
		draw = shown.HoldingBack()
	}
	var last event.Data
	done := shown.Busy()
	for e, err := range c.Follow(lasting, turn) {
		if done(); err == nil {
			err = a.result(e, func() { draw(e.Data) })
		}
		if err != nil {
			shown.EndLine()
			return 0, err
		}
		last, done = e.Data, shown.Busy()
	}
	done()
	return shown.Pending, a.conclude(turn.Conversation, last)
}

// conclude says what a turn's last event leaves to do, and fails unless the turn completed.
func (a *app) conclude(conversation string, last event.Data) error {
	goOn := "`jarvis run --conversation " + conversation + "`"
	switch end := last.(type) {
	case event.Error:
		return errors.New(end.Message)
	case event.Done:
		if end.Offer == event.CarryOut && !a.json {
			a.err.Printf("%s Carry it out with %s.\n", a.err.Strong("The plan is ready."), goOn)
		}
		if end.Waiting > 0 {
			a.note(text.Count(end.Waiting, "queued prompt") + " will now run; see `jarvis status`")
		}
		return map[string]error{
			event.Cancelled: errors.New("the turn was cancelled"),
			event.StepLimit: fmt.Errorf("stopped at [agent].max_iterations; go on with %s, or raise --max-iterations", goOn),
			event.Repeating: errors.New("stopped, since the model went in circles; give it a hint with `jarvis run --continue HINT`, or try another --model"),
		}[end.Outcome]
	}
	return nil
}
