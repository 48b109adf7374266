package chat

import (
	"context"
	"slices"
	"strings"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// A menu offers what may stand in place of the word at the cursor, or of the whole prompt while searching the history.
type menu struct {
	offers    []offer
	word      string // that they are for
	at        int
	moved     bool
	searching bool
}

type offer struct{ text, note string }

// complete fills the menu for what is now typed. Until the daemon answers, the last offers stay.
func (c *chat) complete() {
	before, word := c.prompt.Word()
	command, hasArgument := findCommand(strings.TrimSuffix(before, " "))
	switch {
	case c.editor() != c.prompt:
	case c.menu.searching:
		c.menu = menu{searching: true, word: word}
		for _, past := range c.history.Search(c.prompt.Text()) {
			c.menu.offers = append(c.menu.offers, offer{text: past})
		}
	case before == "" && strings.HasPrefix(word, "/"):
		commands := commandOffers(word)
		c.menu = menu{offers: commands, word: word}
		if c.link.current() != nil { // the first key of /quit must not start a daemon
			c.fetchOffers(word, func(ctx context.Context) []offer {
				return slices.Concat(commands, startingWith(word, c.skills(ctx, "/")))
			})
		}
	case strings.HasPrefix(word, "@"):
		c.fetchOffers(word, func(ctx context.Context) []offer { return c.mentions(ctx, word) })
	case strings.HasPrefix(word, "$"):
		c.fetchOffers(word, func(ctx context.Context) []offer { return startingWith(word, c.skills(ctx, "$")) })
	case hasArgument && command.offers != nil:
		c.fetchOffers(word, func(ctx context.Context) []offer {
			return slices.DeleteFunc(command.offers(c, ctx), func(o offer) bool { return !strings.Contains(o.text+" "+o.note, word) })
		})
	default:
		c.menu = menu{}
	}
}

func commandOffers(word string) (offers []offer) {
	for _, command := range slashCommands() {
		offers = append(offers, offer{command.name, command.short})
	}
	return startingWith(word, offers)
}

func startingWith(word string, offers []offer) []offer {
	return slices.DeleteFunc(offers, func(o offer) bool { return !strings.HasPrefix(o.text, word) })
}

func (c *chat) fetchOffers(word string, fetch func(context.Context) []offer) {
	typed := c.prompt.Text()
	c.spawn(func() {
		offers := fetch(c.life)
		c.post(func() {
			switch {
			case c.editor() != c.prompt || c.prompt.Text() != typed || c.menu.searching:
			case c.menu.word == word && c.menu.at < len(offers): // the user may be choosing already
				c.menu.offers = offers
			default:
				c.menu = menu{offers: offers, word: word}
			}
		})
	})
}

// A failure to complete offers nothing. Sending the prompt will name its cause.
func (c *chat) mentions(ctx context.Context, word string) (offers []offer) {
	found, _ := call(ctx, c, wire.IndexComplete, wire.CompleteParams{Query: word[1:]})
	for _, m := range found {
		offers = append(offers, offer{m.Text, m.Kind})
	}
	return offers
}

func (c *chat) skills(ctx context.Context, sign string) (offers []offer) {
	listed, _ := call(ctx, c, wire.SkillList, wire.None{})
	for _, s := range listed.Skills {
		offers = append(offers, offer{sign + s.Name, s.Description})
	}
	return offers
}

func (c *chat) conversations(ctx context.Context) (offers []offer) {
	all, _ := call(ctx, c, wire.ConversationList, wire.ListParams{Limit: 50})
	for _, listed := range all {
		offers = append(offers, offer{listed.ID, listed.Title + " " + render.ListedFacts(listed)})
	}
	return offers
}

func (c *chat) models(ctx context.Context) (offers []offer) {
	providers, _ := call(ctx, c, wire.ProviderList, wire.None{})
	for _, p := range providers {
		for _, model := range p.Models {
			if p.Ready {
				offers = append(offers, offer{text: p.Name + ":" + model})
			}
		}
	}
	return offers
}

// pressInMenu reports whether the key was the menu's.
func (c *chat) pressInMenu(key string) bool {
	m := &c.menu
	if key == "esc" && (m.searching || len(m.offers) > 0) {
		*m = menu{}
		return true
	} else if len(m.offers) == 0 {
		return false
	}
	_, word := c.prompt.Word()
	// Enter sends a word that is whole already, or that is free text.
	unfinished := word == m.word && (word == "" || word[0] == '@' || word[0] == '/') && !slices.ContainsFunc(m.offers, func(o offer) bool { return o.text == word })
	switch {
	case key == "down" || key == "ctrl+n" || key == "ctrl+r":
		m.at, m.moved = (m.at+1)%len(m.offers), true
	case key == "up" || key == "ctrl+p" || key == "shift+tab":
		m.at, m.moved = (m.at+len(m.offers)-1)%len(m.offers), true
	case m.searching && (key == "tab" || key == "enter"):
		c.prompt.Set(m.offers[m.at].text)
		*m = menu{}
	case key == "tab" || key == "enter" && (m.moved || unfinished):
		c.prompt.ReplaceWord(m.offers[m.at].text + " ")
		*m = menu{}
		c.complete()
	default:
		return false
	}
	return true
}

// lines shows a few offers, around the chosen one.
func (m menu) lines(t *render.Terminal) (lines []string) {
	const rows = 6
	first, width := max(m.at-rows+1, 0), 0
	shown := m.offers[first:min(first+rows, len(m.offers))]
	for _, o := range shown {
		width = max(width, min(len(o.text), render.MaxPreview/2))
	}
	for i, o := range shown {
		name := render.Align(render.Clean(text.Abridge(o.text, 2*render.MaxPreview)), width, "")
		if first+i == m.at {
			name = t.Strong(t.Accent("  ▸ " + name))
		} else {
			name = "    " + name
		}
		lines = append(lines, strings.TrimRight(name+"  "+t.Faint(render.Preview(o.note)), " "))
	}
	return lines
}
