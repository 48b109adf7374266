package main

import (
	"context"
	"fmt"
	"strconv"

	"jarvis/agent/event"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// rewind puts the prompt that it takes back in the editor.
func (c *chat) rewind(rest string) {
	number, err := strconv.Atoi(rest)
	if err != nil {
		borrowed((*app).rewindCommand)(c, rest)
		return
	}
	if !c.hasConversation() {
		return
	}
	params := wire.RewindParams{Prompt: number, UndoParams: wire.UndoParams{Conversation: c.followed.id}}
	c.do("Rewinding", func(ctx context.Context, a *app) error {
		rewound, err := call(ctx, c, wire.ConversationRewind, params)
		if err == nil {
			a.drawRewound(rewound)
			c.post(func() { c.followed.offer = ""; c.keep(rewound.Prompt) })
		}
		return err
	})
}

func (c *chat) plan(prompt string) {
	if c.next.Plan = prompt != "" || !c.next.Plan; prompt != "" {
		c.send(prompt, false)
	} else if c.next.Plan {
		c.out.printf("Jarvis will only plan, until /continue carries the plan out or /plan ends this.\n")
	} else {
		c.out.printf("Jarvis may make changes again.\n")
	}
}

func (c *chat) team(prompt string) {
	if c.next.Team = prompt != "" || !c.next.Team; prompt != "" {
		c.send(prompt, false)
	} else if c.next.Team {
		c.out.printf("Prompts will go to a team, until /team ends this.\n")
	} else {
		c.out.printf("Jarvis works alone again.\n")
	}
}

func (c *chat) goOn(string) {
	if c.hasConversation() {
		c.send("", false)
	}
}

// resume follows the named conversation, or else one that waits for an answer, or else offers them all.
func (c *chat) resume(id string) {
	const recalled = 5 // prompts
	if waiting := c.waitingElsewhere(); id == "" && len(waiting) > 0 {
		id = waiting[0].ID
	} else if id == "" {
		c.offerConversations()
		return
	}
	c.do("Resuming", func(ctx context.Context, a *app) error {
		listed, err := call(ctx, c, wire.ConversationGet, wire.ConversationParams{Conversation: id})
		if err != nil {
			return err
		}
		found, err := call(ctx, c, wire.ConversationPrompts, wire.ConversationParams{Conversation: listed.ID})
		if err != nil {
			return err
		}
		a.out.printf("\n")
		a.drawListed(listed)
		var after int64
		if earlier := len(found.Prompts) - recalled; earlier > 0 {
			after = found.Prompts[earlier].Seq - 1
			a.out.indented(a.out.faint, fmt.Sprintf("`jarvis conversations show %s` has its %s.", listed.ID, text.Count(earlier, "earlier prompt")))
		}
		c.post(func() { c.switchTo(listed.ID, after, listed.Seq) })
		return nil
	})
}

func (c *chat) offerConversations() {
	c.do("Working", func(ctx context.Context, a *app) error {
		offers := c.conversations(ctx)
		if len(offers) == 0 || c.dumb {
			return a.execute(ctx, a.conversationsCommand(), nil)
		}
		c.post(func() {
			if c.prompt.Text() == "" {
				c.prompt.Set("/resume ")
				c.menu = menu{offers: offers}
			}
		})
		return nil
	})
}

func (c *chat) reset(string) {
	c.switchTo("", 0, 0)
	c.out.printf("The next prompt begins a new conversation. What you always approve or deny still holds.\n")
}

// switchTo says what is left behind in the last conversation.
func (c *chat) switchTo(id string, after, past int64) {
	if old := c.standing(); old.ID != id && old.Running {
		c.note("the turn of conversation " + old.ID + " goes on; /resume " + old.ID + " returns to it")
	} else if old.ID != id && old.Hunks > 0 {
		c.note("conversation " + old.ID + " keeps its " + text.Count(old.Hunks, "pending hunk"))
	}
	c.follow(id, after, past)
}

func (c *chat) compact(string) {
	if !c.hasConversation() {
		return
	}
	params := wire.CompactParams{Conversation: c.followed.id, Overrides: c.next.Overrides}
	c.do("Summarising", func(ctx context.Context, a *app) error {
		done, err := call(ctx, c, wire.ConversationCompact, params)
		if err == nil {
			newTranscript(a).draw(event.Compaction{TokensBefore: done.TokensBefore, TokensAfter: done.TokensAfter, Note: done.Note})
		}
		return err
	})
}
