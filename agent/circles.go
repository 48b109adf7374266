package agent

import (
	"hash/maphash"
	"slices"

	"jarvis/agent/event"
	"jarvis/agent/internal/lazy"
	"jarvis/agent/prompt"
)

const (
	longestCircle = 4 // in steps
	warnAt        = 3 // times round
	stopAt        = 5
)

// circles has a digest of each step's calls and results.
type circles struct {
	hash  maphash.Hash
	steps []uint64
}

// A test's running time is no news.
var timing = lazy.Pattern(`\d[\d.]* ?(ms|s|secs?|seconds)\b`)

func (c *circles) add(calls []event.Call, results map[string]string) {
	c.hash.Reset()
	for _, call := range calls {
		result := results[call.ID]
		if call.Name == "shell.exec" {
			result = timing().ReplaceAllString(result, "")
		}
		_, _ = c.hash.WriteString(call.Name + "\x00" + string(call.Arguments) + "\x00" + result + "\x00")
	}
	c.steps = append(c.steps, c.hash.Sum64())
}

// goRound reports whether some steps end with the same few, so many times over.
func goRound(steps []uint64, times int) bool {
	for length := 1; length <= longestCircle && length*times <= len(steps); length++ {
		if last := steps[len(steps)-length*times:]; slices.Equal(last[length:], last[:len(last)-length]) {
			return true
		}
	}
	return false
}

// checkCircles warns a model that repeats itself, and halts one that goes on.
func (t *turn) checkCircles(calls []event.Call) error {
	if len(calls) == 0 {
		return nil
	}
	log, err := t.conversation.read()
	if err != nil {
		return err
	}
	results := map[string]string{}
	for _, e := range slices.Backward(log.live) {
		if end, ok := e.Data.(event.ToolEnd); ok {
			if results[end.ID] = end.Content; len(results) == len(calls) {
				break
			}
		}
	}
	warned := goRound(t.circles.steps, warnAt)
	switch t.circles.add(calls, results); {
	case goRound(t.circles.steps, stopAt):
		return halt(event.Repeating)
	case !warned && goRound(t.circles.steps, warnAt):
		return t.conversation.append(event.Context{Content: prompt.Wrap(prompt.Repeating)})
	}
	return nil
}
