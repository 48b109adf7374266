package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"jarvis/cmd/jarvis/internal/console"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

const (
	hunkHelp = `y         accept this hunk
n         leave it pending
r [WHY]   reject it, and tell the model why
a         accept it and the rest of this file
d         leave it and the rest of this file pending
k         go back to the hunk before
q         stop here, and carry out the answers so far
`
	conflictHelp = `m [WHY]   keep mine
t         take Jarvis's
r         ask Jarvis to redo it
n         leave it pending
k         go back to the hunk before
q         stop here, and carry out the answers so far
`
)

// A verdict is what becomes of a hunk. The zero value leaves it pending.
type verdict struct {
	action action
	reason string
}

type action int

const (
	accepted action = iota + 1
	rejected
	forced
	retried
)

// walk asks about each hunk, as `git add -p` does. Nothing happens until the end, so Ctrl-C abandons it all.
func (a *app) walk(ctx context.Context, c *client.Client, selection wire.Selection) error {
	if a.json {
		return usage("--patch asks questions, so it has no --json; name the hunks instead")
	}
	pending, err := client.Call(ctx, c, wire.DraftGet, selection)
	if err != nil {
		return err
	} else if len(pending.Hunks) == 0 {
		return a.listOtherDrafts(ctx, c)
	}
	a.noteDraft(pending)
	verdicts := a.interview(ctx, pending.Hunks, bufio.NewScanner(os.Stdin))
	if ctx.Err() != nil {
		a.err.Printf("Nothing was decided.\n")
		return ctx.Err()
	}
	return a.carryOut(ctx, c, pending, verdicts)
}

func (a *app) interview(ctx context.Context, hunks []wire.Hunk, input *bufio.Scanner) []verdict {
	verdicts := make([]verdict, len(hunks))
	settled := "" // the file whose other hunks need no question, conflicts aside
	var rest verdict
	for at := 0; at < len(hunks); {
		h := hunks[at]
		if h.Path == settled && !h.Conflict {
			verdicts[at], at = rest, at+1
			continue
		}
		a.out.Printf("\n")
		a.out.Hunks([]wire.Hunk{h})
		key, reason := a.ask(ctx, h, at, len(hunks), input)
		switch {
		case key == "q":
			return verdicts
		case key == "k":
			at, settled = max(at-1, 0), ""
		case key == "a" || key == "d":
			settled, rest = h.Path, verdict{action: map[string]action{"a": accepted}[key]}
		case h.Conflict:
			verdicts[at], at = verdict{map[string]action{"m": rejected, "t": forced, "r": retried}[key], reason}, at+1
		default:
			verdicts[at], at = verdict{map[string]action{"y": accepted, "r": rejected}[key], reason}, at+1
		}
	}
	return verdicts
}

// ask repeats its question until the answer is a key that it offers. The end of input quits.
func (a *app) ask(ctx context.Context, h wire.Hunk, at, total int, input *bufio.Scanner) (key, reason string) {
	question, keys, help := "Accept this hunk", console.Choices{All: "y,n,r,a,d,k,q", Reasoned: "r"}, hunkHelp
	if h.Conflict {
		question, keys, help = "Keep mine, take Jarvis's or redo it", console.Choices{All: "m,t,r,n,k,q", Reasoned: "m"}, conflictHelp
	}
	question = fmt.Sprintf("(%d/%d) %s [%s,?]?", at+1, total, question, keys.All)
	for {
		line, answered := a.readAnswer(ctx, question, help, keys, input)
		if !answered {
			return "q", ""
		} else if key, reason = keys.Parse(line); key != "" {
			return key, reason
		}
		a.err.Printf("%s", help)
	}
}

func (a *app) readAnswer(ctx context.Context, question, help string, keys console.Choices, input *bufio.Scanner) (string, bool) {
	if a.host != nil {
		return a.host.Ask(ctx, question, help, keys.Valid)
	}
	a.err.Printf("%s ", a.err.Accent(question))
	if more, _ := interruptible(ctx, func() (bool, error) { return input.Scan(), nil }); !more {
		a.err.Printf("\n")
		return "", false
	}
	return input.Text(), true
}

func (a *app) carryOut(ctx context.Context, c *client.Client, pending wire.Draft, verdicts []verdict) error {
	with := func(v verdict) wire.Selection {
		selection := wire.Selection{Conversation: pending.Conversation}
		for i, h := range pending.Hunks {
			if verdicts[i] == v {
				selection.Hunks = append(selection.Hunks, h.ID)
			}
		}
		return selection
	}
	var failures []error
	landing := wire.AcceptParams{Selection: with(verdict{action: accepted})}
	landing.Forced = with(verdict{action: forced}).Hunks
	if landing.Hunks = append(landing.Hunks, landing.Forced...); len(landing.Hunks) > 0 {
		failures = append(failures, show(ctx, a, c, wire.DraftAccept, landing, a.drawing("Accepted")))
	}
	for i, v := range verdicts {
		if v.action == rejected && slices.Index(verdicts, v) == i {
			failures = append(failures, show(ctx, a, c, wire.DraftReject, wire.RejectParams{Selection: with(v), Reason: v.reason}, a.drawing("Rejected")))
		}
	}
	if redo := with(verdict{action: retried}); len(redo.Hunks) > 0 { // last, so that the model hears of the rest
		failures = append(failures, a.retry(ctx, c, redo))
	}
	return errors.Join(failures...)
}
