// Package memory derives what the model is shown from a conversation's log, and works out how to make that fit.
//
// Between two compactions the history only grows at its end, so that prompt caches hit.
// A compaction keeps the current task, and never parts a call from its result.
package memory

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/index/text"
)

// A Memory is a log, as one compaction leaves it. Its methods cost nothing for the events that are dropped.
type Memory struct {
	event.Compaction
	made int64         // the number of the compaction's event
	live []event.Event // the whole log, less what was rewound
}

// Of returns the memory that the latest compaction gives. One that made room for an unfit prompt does not count.
func Of(live []event.Event) Memory {
	inVain := false
	for _, e := range slices.Backward(live) {
		switch data := e.Data.(type) {
		case event.Error:
			inVain = data.Unfit
		case event.UserMessage:
			inVain = false
		case event.Compaction:
			if !inVain {
				return Memory{data, e.Seq, live}
			}
		}
	}
	return Memory{live: live}
}

// place returns where the first event numbered seq or above is.
func (m Memory) place(seq int64) int {
	i, _ := slices.BinarySearchFunc(m.live, seq, func(e event.Event, seq int64) int { return cmp.Compare(e.Seq, seq) })
	return i
}

// recent returns the events that are not dropped, unchanged.
func (m Memory) recent() []event.Event { return m.live[m.place(m.Dropped+1):] }

// Events returns those that the model's history is made of, as it is shown them.
func (m Memory) Events() []event.Event {
	recent := m.recent()
	shown := make([]event.Event, 0, 1+len(m.Kept)+len(recent))
	if m.Content != "" {
		shown = append(shown, event.Event{Data: event.Context{Content: m.Content, Instructions: m.Instructions}})
	}
	for _, seq := range m.Kept {
		if seq <= m.Dropped {
			shown = append(shown, m.shorten(m.live[m.place(seq)]))
		}
	}
	for _, e := range recent {
		if failure, ok := e.Data.(event.Error); ok && failure.Unfit {
			disarmLastPrompt(shown)
		}
		shown = append(shown, m.shorten(e))
	}
	return shown
}

// disarmLastPrompt takes out what would fail every later request.
func disarmLastPrompt(shown []event.Event) {
	for i, e := range slices.Backward(shown) {
		if prompt, ok := e.Data.(event.UserMessage); ok {
			shown[i].Data = event.UserMessage{Content: withoutImages(clip(prompt.Content, leastClip), prompt.Images)}
			return
		}
	}
}

const (
	shortOutput = 400 // is worth more than the room that it takes
	noOutput    = "[This old output is left out to save room. Make the call again if you need it.]"
	noArguments = `{"note":"Jarvis left the long arguments of this call out, to save room."}`
	whyClipped  = "to fit your context; ask for less at a time"
)

func (m Memory) shorten(e event.Event) event.Event {
	if e.Seq > m.made {
		return e
	}
	old := e.Seq <= m.Cleared && !slices.Contains(m.Kept, e.Seq)
	switch data := e.Data.(type) {
	case event.ToolEnd:
		if old || m.Clip > 0 {
			data.Content, data.Images = withoutImages(data.Content, data.Images), nil
		}
		// What the model no longer sees of a file, it must read again before it may overwrite it.
		if old && len(data.Content) > shortOutput {
			data.Content, data.Seen = noOutput, nil
		} else if m.Clip > 0 && len(data.Content) > m.Clip {
			data.Content, data.Seen = clip(data.Content, m.Clip), nil
		}
		e.Data = data
	case event.Context:
		if slices.Contains(m.Kept, e.Seq) {
			data.Content = clip(data.Content, m.ContextClip)
		} else if m.Clip > 0 {
			data.Content = clip(data.Content, m.Clip)
		}
		e.Data = data
	case event.AssistantMessage:
		if m.Clip > 0 {
			data.ToolCalls = slices.Clone(data.ToolCalls)
			for i, call := range data.ToolCalls {
				if len(call.Arguments) > m.Clip {
					data.ToolCalls[i].Arguments = json.RawMessage(noArguments)
				}
			}
		}
		e.Data = data
	case event.UserMessage:
		if old {
			data.Content, data.Images = withoutImages(data.Content, data.Images), nil
		}
		e.Data = data
	}
	return e
}

func clip(content string, size int) string {
	return strings.ToValidUTF8(text.Cut(content, size, whyClipped), "")
}

// task returns the numbers of the events that state the current task: its prompts, the context that came with them, what steered it, and the plan that it carries out.
func (m Memory) task() []int64 {
	var task []int64
	var context int64 // the earliest since the last reply that was passed
	planned := false
	for _, e := range slices.Backward(m.live) {
		switch data := e.Data.(type) {
		case event.Done:
			planned = data.Offer == event.CarryOut
		case event.AssistantMessage:
			if context = 0; planned && len(data.ToolCalls) == 0 {
				task = append(task, e.Seq)
			}
			planned = false
		case event.Context:
			context = e.Seq
		case event.Steer:
			task = append(task, e.Seq)
		case event.UserMessage:
			if task = append(task, e.Seq); context != 0 {
				task, context = append(task, context), 0
			}
			if !data.Resumes {
				slices.Sort(task)
				return task
			}
		}
	}
	slices.Sort(task)
	return task
}

// Plan returns the latest plan in a log.
func Plan(live []event.Event) event.PlanUpdate {
	for _, e := range slices.Backward(live) {
		if plan, ok := e.Data.(event.PlanUpdate); ok {
			return plan
		}
	}
	return event.PlanUpdate{}
}
