package render

import (
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Prompt draws what the user said.
func (t *Terminal) Prompt(content string) {
	t.Printf("\n%s\n", t.Strong("> "+strings.ReplaceAll(Clean(content), "\n", "\n> ")))
}

// Question draws the model's question, with its options numbered.
func (t *Terminal) Question(q event.Question) {
	t.Indented(t.Warn, q.Question)
	for i, option := range q.Options {
		t.Indented(fmt.Sprint, fmt.Sprintf("  %d. %s", i+1, option))
	}
}

// Listed draws a conversation's line in a list.
func (t *Terminal) Listed(c wire.Listed) {
	t.Printf("%s %s %s\n", t.Accent(Clean(c.ID)), Clean(c.Title), t.Faint(ListedFacts(c)))
	if c.Excerpt != c.Title {
		t.Indented(t.Faint, c.Excerpt)
	}
}

// ListedFacts says when a conversation was last prompted, and how it stands.
func ListedFacts(c wire.Listed) string {
	facts := []string{c.Prompted.Local().Format("2006-01-02 15:04"), text.Count(c.Turns, "turn")}
	if c.Usage.CostUSD > 0 {
		facts = append(facts, fmt.Sprintf("$%.2f", c.Usage.CostUSD))
	}
	if c.Hunks > 0 {
		facts = append(facts, text.Count(c.Hunks, "pending hunk"))
	}
	if c.Running {
		facts = append(facts, "running")
	}
	return "(" + strings.Join(facts, ", ") + ")"
}

// Rewound says what a rewind took back.
func (t *Terminal) Rewound(rewound wire.Rewound, notes *Terminal) {
	t.Printf("%s to before: %s\n", t.Strong("Rewound"), Preview(rewound.Prompt))
	t.Decided("Undid", rewound.Draft, notes)
}

// Model draws the row that names the model.
func (t *Terminal) Model(provider, model string) {
	if provider == "demo" {
		t.Row("Model", "demo, which is not a model; connect one with `jarvis init`")
	} else {
		t.Row("Model", model+" from "+provider)
	}
}
