package memory

import (
	"math"
	"slices"
	"sort"

	"jarvis/agent/event"
	"jarvis/agent/model"
)

// Tokens estimates how many a text takes. Prose and code take a little fewer, Chinese a little more.
func Tokens(bytes int) int { return bytes * 2 / 7 }

// Bytes is the reverse of Tokens.
func Bytes(tokens int) int { return tokens * 7 / 2 }

const (
	imageTokens   = 1600 // services scale larger ones down to about this
	framingTokens = 6    // of a message or a call
	leastClip     = 600
)

// Overhead estimates the part of a request that is not its history.
func Overhead(request model.Request) int {
	size := len(request.System)
	for _, tool := range request.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema) + Bytes(framingTokens)
	}
	return Tokens(size)
}

func tokensOf(data event.Data) int {
	switch data := data.(type) {
	case event.UserMessage:
		return framingTokens + Tokens(len(data.Content)) + imageTokens*len(data.Images)
	case event.Steer:
		return tokensOf(event.UserMessage{Content: data.Content, Images: data.Images})
	case event.Context:
		return framingTokens + Tokens(len(data.Content))
	case event.ToolEnd:
		return framingTokens + Tokens(len(data.Content)) + imageTokens*len(data.Images)
	case event.AssistantMessage:
		tokens := framingTokens + Tokens(len(data.Content)+len(data.Reasoning))
		for _, call := range data.ToolCalls {
			tokens += framingTokens + Tokens(len(call.Name)+len(call.Arguments))
		}
		return tokens
	}
	return 0
}

// Tokens estimates the size of the history.
func (m Memory) Tokens() (tokens int) {
	for _, e := range m.Events() {
		tokens += tokensOf(e.Data)
	}
	return tokens
}

// InstructionsCut is a note for the user.
const InstructionsCut = "the instruction files are cut to fit the model's window"

// Fit returns a memory well under a budget of tokens, so that compactions are rare, and reports whether it had to.
// If it has dropped events and no Content, that is for the caller to write, in at most spare tokens.
//
// It gives up, in order: old output, the oldest exchanges, the middle of the newest output, the newest exchange.
// The task's prompts stay whole, even past the budget, and their context may take a third of it.
func (m Memory) Fit(budget int) (fitted Memory, spare int, compacted bool) {
	before := m.Tokens()
	if before <= budget {
		return m, 0, false
	}
	fitted = m
	fitted.made, fitted.Kept, fitted.TokensBefore, fitted.Note = math.MaxInt64, m.task(), before, ""
	fitted.Clip, fitted.ContextClip = 0, max(Bytes(budget/3), leastClip) // an earlier Clip would cut all that has come since
	prompts := 0
	for _, seq := range fitted.Kept {
		e := m.live[m.place(seq)]
		prompts += tokensOf(fitted.shorten(e).Data)
		if context, ok := e.Data.(event.Context); ok && len(context.Instructions) > 0 && len(context.Content) > fitted.ContextClip {
			fitted.Note = InstructionsCut
		}
	}
	room := max(budget-prompts, budget/4)
	over := func(limit int) bool { return fitted.Tokens()-prompts > limit }
	// The Content left out the instructions that came with a task which is now over.
	outdated := slices.ContainsFunc(m.Kept, func(seq int64) bool { return seq <= m.Dropped && !slices.Contains(fitted.Kept, seq) })
	if outdated {
		fitted.Content, fitted.Instructions = "", nil
	}
	gaps := fitted.gaps()
	// advance moves a mark to the first gap that gets under a limit, or else to the last.
	advance := func(mark *int64, limit int) {
		least := *mark
		at := sort.Search(len(gaps)-1, func(i int) bool { *mark = max(least, gaps[i]); return !over(limit) })
		*mark = max(least, gaps[at])
	}

	if advance(&fitted.Cleared, room/2); !over(room * 3 / 4) {
		return fitted, room / 4, fitted.Tokens() < before
	}
	fitted.Content, fitted.Instructions = "", nil
	if advance(&fitted.Dropped, room/4); over(room / 2) {
		for fitted.Clip = Bytes(room / 2); over(room/2) && fitted.Clip > leastClip; {
			fitted.Clip = max(fitted.Clip*3/4, leastClip)
		}
		fitted.Clip = max(fitted.Clip, leastClip)
	}
	limit := room * 3 / 4 // the rest is the least for a new Content
	if fitted.Dropped == m.Dropped && !outdated {
		fitted.Content, fitted.Instructions, limit = m.Content, m.Instructions, room
	}
	if over(limit) {
		fitted.Dropped, fitted.Content, fitted.Instructions = fitted.end(), "", nil
	}
	return fitted, min(room/2, room-(fitted.Tokens()-prompts)), fitted.Tokens() < before
}

// Emptied returns the memory with all dropped, but for a task that is unfinished. Its Content is for the caller to write.
func (m Memory) Emptied(unfinished bool) Memory {
	emptied := Memory{Compaction: event.Compaction{TokensBefore: m.Tokens(), Dropped: m.Dropped, Summary: m.Summary}, made: math.MaxInt64, live: m.live}
	if unfinished {
		emptied.Kept, emptied.ContextClip = m.task(), max(m.ContextClip, maxSummary)
	}
	emptied.Dropped = emptied.end()
	return emptied
}

// gaps returns the numbers after which a log can be parted: where it is now, and before
// each prompt or reply that has more than the task in front of it. Every earlier call has its result there.
func (m Memory) gaps() []int64 {
	gaps, gains := []int64{m.Dropped}, false
	for _, e := range m.recent() {
		switch e.Data.(type) {
		case event.UserMessage, event.AssistantMessage:
			if gains {
				gaps = append(gaps, e.Seq-1)
			}
		}
		gains = gains || m.canDrop(e)
	}
	return gaps
}

// end returns the number of the last event that can be dropped, or else of the last that is.
func (m Memory) end() int64 {
	for _, e := range slices.Backward(m.recent()) {
		if m.canDrop(e) {
			return e.Seq
		}
	}
	return m.Dropped
}

func (m Memory) canDrop(e event.Event) bool {
	return tokensOf(e.Data) > 0 && !slices.Contains(m.Kept, e.Seq)
}
