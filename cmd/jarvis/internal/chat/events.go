package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// followed is the conversation that the chat shows. All of it is derived from the log, so a turn looks the same wherever it began.
type followed struct {
	id    string // "" until the first prompt
	after int64  // the last stored event that was drawn
	past  int64  // events up to this one happened before the chat came
	stop  context.CancelFunc

	running      bool
	since        time.Time
	begun, ended int64 // where the chat last began a turn, and where the last run of turns ended
	proposed     bool  // this turn has added to the draft
	cancelling   bool  // the user has cancelled it here
	offer        string

	transcript *render.Transcript
	reply      *render.Reply
	streamed   int  // bytes of this reply so far
	spoke      bool // a reply was the last thing drawn
	musing     tail
	output     tail
	team       event.PlanUpdate // while it works

	request  event.Data // an approval or a question that has no answer yet
	question *question  // which puts it to the user
}

func (f *followed) begunHere() bool { return f.begun >= f.ended }

// follow shows a conversation's events above a number, in place of the last one's.
func (c *chat) follow(id string, after, past int64) {
	if old := c.followed; old != nil {
		old.stop()
		c.endReply()
		c.settle()
	}
	c.followed = &followed{id: id, after: after, past: past, stop: func() {}, begun: -1, transcript: render.NewTranscript(c.out, c.out), reply: render.NewReply(c.out)}
	c.subscribe()
}

func (c *chat) subscribe() {
	f, conn := c.followed, c.link.current()
	if f.id == "" || conn == nil {
		return
	}
	ctx, stop := context.WithCancel(c.life)
	f.stop = stop
	from := wire.Turn{Conversation: f.id, After: f.after}
	c.spawn(func() {
		for ctx.Err() == nil {
			events, err := client.Call(ctx, conn, wire.EventsRead, from)
			c.post(func() {
				if ctx.Err() != nil {
					return
				}
				for _, e := range events {
					c.see(e)
					from.After = e.Seq
				}
				if c.raise(); err != nil && !errors.Is(err, client.ErrLost) { // watch reports that
					c.fail(err)
					c.follow("", 0, 0)
				}
			})
			if err != nil {
				return
			}
		}
	})
}

func (c *chat) see(e wire.Event) {
	f := c.followed
	if !e.IsPiece() {
		f.after = e.Seq
	}
	switch data := e.Data.(type) {
	case event.ReasoningDelta:
		f.musing.add(data.Content)
	case event.Delta:
		f.reply.Add(data.Content)
		f.streamed, f.musing = f.streamed+len(data.Content), tail{}
	case event.AssistantMessage:
		f.reply.Add(data.Content[min(f.streamed, len(data.Content)):])
		c.endReply()
	case event.ToolProgress:
		f.output.add(data.Content)
		f.transcript.Progressed = data.ID
	case event.ApprovalRequest, event.Question:
		c.settle()
		f.request = data
	case event.ApprovalDecision:
		c.drawDecision(data)
		c.settle()
	case event.Answer:
		c.out.Indented(c.out.Faint, "Answered: "+data.Content)
		c.settle()
	case event.Steer:
		c.out.Prompt(beginning(data.Content))
	case event.PlanUpdate:
		if f.team = (event.PlanUpdate{}); phrase.IsTeamAtWork(data) {
			f.team = data
		} else {
			c.step(e)
		}
	case event.AgentMessage: // the team's tree and its progress show it
	case event.Usage, event.Context, event.GuardDecision, event.Queued, event.Unqueued, event.Reflection, event.Feedback:
		f.transcript.Draw(data) // these come in mid-reply, and print nothing
	case event.DraftUpdate:
		f.transcript.Draw(data)
		if f.proposed = f.proposed || data.Cause == event.Proposed; data.Pending == 0 {
			c.abandonReview()
		}
	case event.CheckResult, event.Compaction, event.CompactionStart, event.Rewind:
		if f.running || e.Seq <= f.past { // between turns, the command that caused it has said so
			c.step(e)
		}
	default:
		c.step(e)
	}
}

// step draws an event as `jarvis run` would, and keeps track of the turn.
func (c *chat) step(e wire.Event) {
	f := c.followed
	c.endReply()
	c.endOutput()
	if prompt, ok := e.Data.(event.UserMessage); ok {
		prompt.Content = beginning(prompt.Content)
		e.Data = prompt
	} else if f.spoke {
		c.out.Printf("\n")
	}
	f.spoke = false
	f.transcript.Recall(e.Data)
	switch data := e.Data.(type) {
	case event.UserMessage:
		c.abandonReview()
		f.running, f.since, f.offer, f.cancelling = true, e.Time, "", false
		f.proposed = f.proposed && data.Queued != 0 // the review waits for the queue's last turn
	case event.ToolEnd:
		c.settle()
	case event.Error:
		if c.endTurn(e.Seq); !data.Unfit {
			f.offer = event.GoOn
		}
	case event.Done:
		if data.Waiting > 0 {
			return
		}
		c.endTurn(e.Seq)
		if f.offer = data.Offer; f.proposed && f.transcript.Pending > 0 && data.Outcome == event.Completed && e.Seq > f.past {
			c.inOrder("", func() { c.out.Printf("\n"); c.review("") })
		}
	}
}

// beginning keeps a long paste from burying the conversation.
func beginning(prompt string) string {
	const maxLines, maxBytes = 16, 4 << 10
	lines := text.Lines(text.Prefix(prompt, maxBytes))
	if shown := strings.Join(lines[:min(len(lines), maxLines)], ""); shown != prompt {
		return strings.TrimSuffix(shown, "\n") + "\n… " + text.Count(len(text.Lines(prompt)), "line") + " in all"
	}
	return prompt
}

func (c *chat) endTurn(seq int64) {
	c.settle()
	c.followed.running, c.followed.ended, c.followed.team = false, seq, event.PlanUpdate{}
}

func (c *chat) endReply() {
	f := c.followed
	if f.reply.Begun() {
		f.reply.Finish(c.width())
		f.spoke = true
	}
	f.streamed, f.musing = 0, tail{}
}

func (c *chat) endOutput() {
	f := c.followed
	if f.output.dropped > 0 {
		c.out.Indented(c.out.Faint, fmt.Sprint("… ", text.Count(f.output.dropped, "earlier line")))
	}
	c.out.Indented(c.out.Faint, strings.Join(f.output.lines(), "\n"))
	f.output = tail{}
}

// standing returns what the overview says of the conversation.
func (c *chat) standing() wire.Conversation {
	if at := slices.IndexFunc(c.overview, func(other wire.Conversation) bool { return other.ID == c.followed.id }); at >= 0 {
		return c.overview[at]
	}
	return wire.Conversation{}
}

// waitingElsewhere returns the other conversations that wait for an answer.
func (c *chat) waitingElsewhere() []wire.Conversation {
	return slices.DeleteFunc(slices.Clone(c.overview), func(other wire.Conversation) bool {
		return other.ID == c.followed.id || other.Approval == nil && other.Question == nil
	})
}
