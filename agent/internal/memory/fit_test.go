package memory_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/event"
	"jarvis/agent/internal/memory"
	"jarvis/agent/model"
)

// Seeded conversations are compacted before each request, as a turn does it.
func TestRandomHistoriesFitPairUpAndKeepTheirTask(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		budget := 1000 + random.IntN(8000)
		var log []event.Event
		add := func(data event.Data) { log = append(log, event.Event{Seq: int64(2*len(log) + 1), Data: data}) }
		filler := func() string { return strings.Repeat("x", 1+random.IntN(1<<random.IntN(16))) }
		var task []string
		var earlier []model.Message
		for step := range 40 {
			if said := fmt.Sprint("prompt ", step); step == 0 || random.IntN(6) == 0 {
				task = []string{said}
				add(event.UserMessage{Content: said})
				add(event.Context{Content: filler()})
			} else if random.IntN(10) == 0 {
				task = append(task, said)
				add(event.Steer{Content: said})
			}
			fitted, spare, compacted := memory.Of(log).Fit(budget)
			if fitted.Dropped > 0 && fitted.Content == "" {
				fitted.Content = strings.Repeat("s", max(memory.Bytes(spare-10), 1))
			}
			if compacted {
				add(fitted.Compaction)
			}
			shown := memory.Of(log)
			messages := shown.History(false)
			if shown.Tokens() > budget {
				t.Fatalf("seed %d, step %d: %d tokens for a budget of %d", seed, step, shown.Tokens(), budget)
			}
			if err := check(messages, task); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
			if !compacted && !slices.EqualFunc(earlier, messages[:len(earlier)], func(a, b model.Message) bool { return a.Content == b.Content }) {
				t.Fatalf("seed %d, step %d: the history changed with no compaction", seed, step)
			}
			earlier = messages

			reply := event.AssistantMessage{Content: filler()}
			for i := range random.IntN(4) {
				reply.ToolCalls = append(reply.ToolCalls, event.Call{ID: fmt.Sprint(step, "-", i)})
			}
			add(reply)
			for _, call := range slices.Backward(reply.ToolCalls) {
				add(event.ToolEnd{ID: call.ID, Content: filler()})
			}
		}
	}
}

func check(messages []model.Message, task []string) error {
	if messages[0].Role != model.User {
		return fmt.Errorf("it starts with a %s message", messages[0].Role)
	}
	for _, m := range messages {
		if m.Content == "" {
			return fmt.Errorf("a %s message is empty", m.Role)
		} else if len(task) > 0 && m.Content == task[0] {
			task = task[1:]
		}
	}
	if len(task) > 0 {
		return fmt.Errorf("%q is missing", task[0])
	}
	return nil
}
