package chat

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
)

// It matches a skill's name too. A path such as /etc/hosts begins a prompt, and is no command.
var slashCommand = regexp.MustCompile(`^/[a-z][a-z0-9-]*([\s\pZ]|$)`)

var argument, quoted = regexp.MustCompile(`("[^"]*"|[^\s\pZ])+`), regexp.MustCompile(`"([^"]*)"`)

// inChat rewords remedies that name the command line. Typed here, those would go to the model.
var inChat = strings.NewReplacer(
	"`jarvis accept", "`/accept", "`jarvis reject", "`/reject", "`jarvis diff", "`/diff", "`jarvis rewind", "`/rewind",
	"`jarvis retry ID`", "`/review`", "`jarvis conversations`", "`/resume`", "`jarvis cancel`", "Ctrl-C",
)

const takesPrompt = "[PROMPT]"

// A slash is one of the chat's commands.
type slash struct {
	name, usage, short string
	run                func(c *chat, rest string)
	offers             func(*chat, context.Context) []offer
}

func slashCommands() []slash {
	quit := func(c *chat, _ string) { c.exit() }
	return []slash{
		{"/review", "[ID|PATH…]", "Decide on each pending hunk", (*chat).review, nil},
		{"/diff", "[ID|PATH…]", "Show the pending hunks", borrowed("diff"), nil},
		{"/accept", "[ID|PATH…]", "Land them in your files", borrowed("accept"), nil},
		{"/reject", "[ID|PATH…]", "Drop them; --reason \"WHY\" tells the model", borrowed("reject"), nil},
		{"/verify", "[ID|PATH…]", "Run the checks on them", borrowed("verify"), nil},
		{"/undo", "", "Take back the last landing", borrowed("undo"), nil},
		{"/redo", "", "Bring it back", borrowed("redo"), nil},
		{"/rewind", "[N]", "List the prompts; go back to before one", (*chat).rewind, nil},
		{"/plan", takesPrompt, "Only plan from now on, or stop that", (*chat).plan, nil},
		{"/continue", "", "Carry a plan out, or go on after a stop", (*chat).goOn, nil},
		{"/model", "[[PROVIDER:]NAME]", "Show or change the model", (*chat).setModel, (*chat).models},
		{"/mode", "[MODE]", "Show or change the approval mode", (*chat).setMode, func(*chat, context.Context) []offer { return slices.Clone(modes) }},
		{"/policy", "[clear]", "List or forget what is always approved or denied", (*chat).policy, nil},
		{"/resume", "[ID]", "Follow another conversation", (*chat).resume, (*chat).conversations},
		{"/reset", "", "Begin a new conversation", (*chat).reset, nil},
		{"/compact", "", "Shorten the model's memory of this one", (*chat).compact, nil},
		{"/todo", "[add|done|…]", "List and change the backlog", borrowed("todo"), nil},
		{"/team", takesPrompt, "Give prompts to a team of agents, or stop that", (*chat).team, nil},
		{"/feedback", "good|bad [TEXT]", "Rate the last turn", borrowed("feedback"), nil},
		{"/memory", "[show|forget|…]", "List what Jarvis has learnt", borrowed("memory"), nil},
		{"/skills", "[show|forget]", "List the skills", borrowed("skills"), nil},
		{"/help", "", "List the commands and keys", (*chat).help, nil},
		{"/quit", "", "Leave", quit, nil},
		{"/exit", "", "Leave", quit, nil},
	}
}

func findCommand(name string) (slash, bool) {
	all := slashCommands()
	if at := slices.IndexFunc(all, func(s slash) bool { return s.name == name }); at >= 0 {
		return all[at], true
	}
	return slash{}, false
}

// cutCommand splits a line that slashCommand matches.
func cutCommand(line string) (name, rest string) {
	name = strings.Fields(line)[0]
	return name, strings.TrimSpace(line[len(name):])
}

func (c *chat) command(line string) {
	name, rest := cutCommand(line)
	command, known := findCommand(name)
	switch {
	case !known:
		c.callSkill(name, line)
	case rest != "" && command.usage == "" && !strings.HasPrefix(rest, "--"):
		c.hint = name + " takes no argument."
		c.keep(line)
	case rest != "" && command.usage == takesPrompt: // which the log will show
		command.run(c, rest)
	default:
		c.out.Printf("\n%s\n", c.out.Faint("> "+render.Clean(line)))
		command.run(c, rest)
	}
}

// callSkill sends a line as a prompt, if it starts with a skill's name.
func (c *chat) callSkill(name, line string) {
	c.do("Working", func(ctx context.Context, _ *render.Terminal) error {
		isSkill := slices.ContainsFunc(c.skills(ctx, "/"), func(o offer) bool { return o.text == name })
		c.post(func() {
			if isSkill {
				c.backlog = slices.Insert(c.backlog, 0, deferred{line, func() { c.send(line, true) }})
			} else {
				c.hint = name + " is not a command or a skill; /help lists them."
				c.keep(line)
			}
		})
		return nil
	})
}

// borrowed runs a command of the command line, on the chat's conversation if it takes one.
func borrowed(name string) func(*chat, string) {
	return func(c *chat, rest string) {
		args := arguments(rest)
		if c.options.Command(name, c.out, c).Flags().Lookup("conversation") != nil {
			if !c.hasConversation() {
				return
			}
			args = append([]string{"--conversation", c.followed.id}, args...)
		}
		c.do("Working", func(ctx context.Context, out *render.Terminal) error {
			if _, err := c.connect(ctx); err != nil {
				return err
			}
			return c.execute(ctx, out, name, args)
		})
	}
}

// arguments splits a line at spaces outside double quotes. Unlike in a shell, an apostrophe or a backslash is only text.
func arguments(line string) (args []string) {
	for _, arg := range argument.FindAllString(line, -1) {
		args = append(args, quoted.ReplaceAllString(arg, "$1"))
	}
	return args
}

func (c *chat) execute(ctx context.Context, out *render.Terminal, name string, args []string) error {
	cmd := c.options.Command(name, out, c)
	cmd.SilenceErrors, cmd.SilenceUsage, cmd.CompletionOptions.DisableDefaultCmd = true, true, true
	cmd.SetOut(out.To)
	cmd.SetErr(out.To)
	cmd.SetArgs(append([]string{}, args...)) // given nil, cobra takes the process's
	parsed := false
	cmd.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	ran, err := cmd.ExecuteContextC(ctx)
	if err != nil && !parsed {
		return fmt.Errorf("%w; `/%s --help` says what it takes", err, ran.CommandPath())
	}
	return err
}

// hasConversation says so if there is none. A command would otherwise fall on some other conversation's draft.
func (c *chat) hasConversation() bool {
	if c.followed.id == "" {
		c.fail(errors.New("this chat has no conversation yet; send a prompt, or /resume one"))
	}
	return c.followed.id != ""
}

func (c *chat) review(rest string) { borrowed("accept")(c, "--patch "+rest) }

func (c *chat) policy(rest string) {
	if rest == "clear" {
		rest = "--clear"
	}
	borrowed("policy")(c, rest)
}

func (c *chat) help(string) {
	entry := func(name, meaning string) {
		const column = 26
		lines := append([]string{c.out.Accent(name)}, render.Hang("  ", "  ", render.Wrap(meaning, c.width()-2))...)
		if c.width() > 2*column {
			lines = render.Hang(render.Align(c.out.Accent(name), column, ""), strings.Repeat(" ", column), render.Wrap(meaning, c.width()-column))
		}
		c.out.Printf("%s\n", strings.Join(lines, "\n"))
	}
	for _, s := range slashCommands() {
		entry(s.name+" "+s.usage, s.short)
	}
	c.out.Printf("\n")
	entry("@NAME", "Show the model a file or a symbol; Tab completes")
	entry("$NAME, /NAME", "Call for a skill; Tab completes")
	entry("Enter, Tab", "During a turn: steer it; queue for after it")
	entry("Alt-Enter, Ctrl-J", "Begin a new line")
	entry("Up, Down, Ctrl-R", "Recall or search earlier prompts")
	entry("Ctrl-C, Esc", "Cancel the turn, and keep its draft")
	entry("Ctrl-D", "Leave")
}
