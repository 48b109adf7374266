package chat

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"jarvis/agent/event"
	"jarvis/cmd/jarvis/internal/console"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// Longer lines of prose are hard to read.
const maxColumns = 120

func (c *chat) width() int {
	width, _ := c.screen.Size()
	return min(width-1, maxColumns)
}

func (c *chat) banner(s wire.Status) {
	c.out.Printf("%s %s\n", c.out.Strong("Jarvis"), c.out.Faint(c.options.Daemon.Version))
	c.out.Row("Workspace", strings.TrimSuffix(s.Root+" on "+s.Branch, " on "))
	c.setModel("")
	c.drawMode()
	if s.Sandbox == "none" {
		c.out.Note("there is no sandbox here, so every command asks: " + s.SandboxReason)
	}
	for _, problem := range s.Problems {
		c.out.Note(problem)
	}
}

// frame is what goes below the scrollback: the turn's open end, what waits, the editor, and a menu or the footer.
func (c *chat) frame() console.Frame {
	width, height := c.screen.Size()
	f := console.Frame{Lines: append(c.openEnd(height/2), "")}
	f.Lines = append(f.Lines, c.waiting()...)
	marker, below := c.out.Accent("› "), c.menu.lines(c.out)
	if c.activity() == "" {
		f.Prompt = strings.Join(append(c.waiting(), "> "), "\n")
	}
	if q := c.question(); q != nil && q.editor != nil {
		marker = c.out.Warn(q.label) + " "
		if len(q.label) > width/2 {
			f.Lines, marker = append(f.Lines, render.Wrap(marker, width-1)...), c.out.Warn("› ")
		}
		below = c.facts(q.legend)
		f.Prompt = strings.Join(append(below, q.label+" "), "\n")
	} else if len(below) == 0 {
		below = c.facts(c.footer())
	}
	if c.hint != "" {
		below, f.Prompt = render.Hang("  ", "  ", render.Wrap(c.out.Warn(c.hint), width-3)), c.hint+"\n"+f.Prompt
	}
	c.editor().Draw(&f, marker, width, max(height/3, 1))
	f.Lines = append(f.Lines, below...)
	return f
}

// openEnd prints what has settled of the reply, and returns the last lines of what has not.
func (c *chat) openEnd(rows int) (lines []string) {
	f := c.followed
	if f.reply.Begun() {
		lines = f.reply.Advance(c.width())
	}
	faint := f.output.lines()
	if musing := strings.TrimSpace(render.Clean(f.musing.text)); musing != "" {
		faint = render.Wrap(musing, c.width()-2)
		faint = faint[max(len(faint)-tailLines/2, 0):]
	}
	lines = append(lines, c.out.PlanLines(f.team)...)
	for _, line := range faint {
		lines = append(lines, "  "+c.out.Faint(line))
	}
	return lines[max(len(lines)-rows, 0):]
}

// activity says what the user is waiting for, if anything.
func (c *chat) activity() string {
	switch f := c.followed; {
	case c.question() != nil:
		return ""
	case c.task != nil:
		return c.task.activity + " " + c.out.Elapsed(c.task.since)
	case f.running && f.cancelling:
		return "Cancelling"
	case f.running:
		return f.transcript.Doing + " " + c.out.Elapsed(f.since)
	}
	return ""
}

func (c *chat) waiting() (lines []string) {
	if activity := c.activity(); activity != "" {
		lines = append(lines, c.out.Spinner()+" "+activity)
	}
	for _, queued := range c.standing().Queue {
		fate := "queued"
		if queued.Held {
			fate = "held until /continue"
		} else if queued.Steer {
			fate = "steers next"
		}
		lines = append(lines, c.out.Faint("  "+fate+": "+render.Clean(queued.Title)))
	}
	for _, unsent := range c.backlog {
		if unsent.line != "" {
			lines = append(lines, c.out.Faint("  next: "+render.Preview(unsent.line)))
		}
	}
	for _, other := range c.waitingElsewhere() {
		lines = append(lines, c.out.Warn("Another conversation waits for you; /resume follows it: ")+render.Preview(other.Title))
	}
	if q := c.question(); q != nil && q.editor == nil && c.prompt.Text() != "" {
		lines = append(lines, c.out.Warn("A question waits until you stop typing."))
	}
	return lines
}

func (c *chat) footer() []string {
	f, standing := c.followed, c.standing()
	facts := []string{render.Clean(cmp.Or(c.model, c.provider)), c.mode}
	if c.next.Plan {
		facts = append(facts, "planning")
	}
	if c.next.Team {
		facts = append(facts, "team")
	}
	switch {
	case c.menu.searching:
		facts = []string{"No earlier prompt has that", "Esc ends the search"}
	case f.running:
		facts = append(facts, "Enter steers", "Tab queues", "Ctrl-C cancels")
	case f.offer == event.CarryOut:
		facts = append(facts, "/continue carries the plan out")
	case f.offer == event.GoOn || len(standing.Queue) > 0:
		facts = append(facts, "/continue goes on")
	default:
		facts = append(facts, "/help")
	}
	for i, fact := range facts {
		facts[i] = c.out.Faint(fact)
	}
	if standing.Hunks > 0 && !f.running {
		facts = append(facts, c.out.Warn(text.Count(standing.Hunks, "hunk")+" to /review"))
	}
	return facts
}

// facts fills lines with them, and breaks only between two.
func (c *chat) facts(facts []string) (lines []string) {
	for _, fact := range facts {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+" · "+fact) <= c.width() {
			lines[last] += c.out.Faint(" · ") + fact
		} else {
			lines = append(lines, "  "+fact)
		}
	}
	return lines
}
