package chat

import (
	"context"
	"fmt"
	"strconv"

	"jarvis/agent/event"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// rewind puts the prompt that it takes back in the editor.
func (c *chat) rewind(rest string) {
	number, err := strconv.Atoi(rest)
	if err != nil {
		borrowed("rewind")(c, rest)
		return
	}
	if !c.hasConversation() {
		return
	}
	params := wire.RewindParams{Number: number, UndoParams: wire.UndoParams{Conversation: c.followed.id}}
	c.do("Rewinding", func(ctx context.Context, out *render.Terminal) error {
		rewound, err := call(ctx, c, wire.ConversationRewind, params)
		if err == nil {
			out.Rewound(rewound, out)
			c.post(func() { c.followed.offer = ""; c.keep(rewound.Prompt) })
		}
		return err
	})
}

func (c *chat) plan(prompt string) {
	if c.next.Plan = prompt != "" || !c.next.Plan; prompt != "" {
		c.send(prompt, false)
	} else if c.next.Plan {
		c.out.Printf("Jarvis will only plan, until /continue carries the plan out or /plan ends this.\n")
	} else {
		c.out.Printf("Jarvis may make changes again.\n")
	}
}

func (c *chat) team(prompt string) {
	if c.next.Team = prompt != "" || !c.next.Team; prompt != "" {
		c.send(prompt, false)
	} else if c.next.Team {
		c.out.Printf("Prompts will go to a team, until /team ends this.\n")
	} else {
		c.out.Printf("Jarvis works alone again.\n")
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
	c.do("Resuming", func(ctx context.Context, out *render.Terminal) error {
		listed, err := call(ctx, c, wire.ConversationGet, wire.ConversationParams{Conversation: id})
		if err != nil {
			return err
		}
		found, err := call(ctx, c, wire.ConversationPrompts, wire.ConversationParams{Conversation: listed.ID})
		if err != nil {
			return err
		}
		out.Printf("\n")
		out.Listed(listed)
		var after int64
		if earlier := len(found.Prompts) - recalled; earlier > 0 {
			after = found.Prompts[earlier].Seq - 1
			out.Indented(out.Faint, fmt.Sprintf("`jarvis conversations show %s` has its %s.", listed.ID, text.Count(earlier, "earlier prompt")))
		}
		c.post(func() { c.switchTo(listed.ID, after, listed.Seq) })
		return nil
	})
}

func (c *chat) offerConversations() {
	c.do("Working", func(ctx context.Context, out *render.Terminal) error {
		offers := c.conversations(ctx)
		if len(offers) == 0 || c.dumb {
			return c.execute(ctx, out, "conversations", nil)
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
	c.out.Printf("The next prompt begins a new conversation. What you always approve or deny still holds.\n")
}

// switchTo says what is left behind in the last conversation.
func (c *chat) switchTo(id string, after, past int64) {
	if old := c.standing(); old.ID != id && old.Running {
		c.out.Note("the turn of conversation " + old.ID + " goes on; /resume " + old.ID + " returns to it")
	} else if old.ID != id && old.Hunks > 0 {
		c.out.Note("conversation " + old.ID + " keeps its " + text.Count(old.Hunks, "pending hunk"))
	}
	c.follow(id, after, past)
}

func (c *chat) compact(string) {
	if !c.hasConversation() {
		return
	}
	params := wire.CompactParams{Conversation: c.followed.id, Overrides: c.next.Overrides}
	c.do("Summarising", func(ctx context.Context, out *render.Terminal) error {
		done, err := call(ctx, c, wire.ConversationCompact, params)
		if err == nil {
			render.NewTranscript(out, out).Draw(event.Compaction{TokensBefore: done.TokensBefore, TokensAfter: done.TokensAfter, Note: done.Note})
		}
		return err
	})
}
