// Package guard decides what a call may do, before any tool runs.
package guard

import (
	"fmt"
	"slices"
	"strings"
)

// A Mode says when edits land and commands run.
type Mode string

// The approval modes.
const (
	Review Mode = "review"
	Ask    Mode = "ask"
	Auto   Mode = "auto"
	Deny   Mode = "deny"
)

// ParseMode checks the name of a mode.
func ParseMode(name string) (Mode, error) {
	if mode := Mode(name); slices.Contains([]Mode{Review, Ask, Auto, Deny}, mode) {
		return mode, nil
	}
	return "", fmt.Errorf("%q is not an approval mode; use review, ask, auto or deny", name)
}

// AtMost returns the stricter of two modes.
func (m Mode) AtMost(other Mode) Mode {
	strictestFirst := []Mode{Deny, Ask, Review, Auto}
	return strictestFirst[max(min(slices.Index(strictestFirst, m), slices.Index(strictestFirst, other)), 0)]
}

// An Effect is the most that a tool can do.
type Effect int

// The effects.
const (
	Reads Effect = iota
	Edits
	Runs
	Reaches // acts beyond the shadow, as a web request or another program's tool does
	Notes   // changes the backlog, and none of the user's files
)

func (e Effect) String() string {
	return [...]string{Reads: "reads", Edits: "edits", Runs: "runs", Reaches: "reaches", Notes: "notes"}[e]
}

// A Verdict is what happens to a call.
type Verdict int

// The verdicts.
const (
	Allowed      Verdict = iota // it runs; an edit waits in the draft
	NeedsConsent                // the user is asked; an approved edit lands
	PreApproved                 // the mode approves it, on the record; an edit lands
	Refused
)

// Judge applies the mode to a tool's effect.
func (m Mode) Judge(effect Effect) Verdict {
	switch {
	case effect == Reads, effect == Notes && m != Deny, m == Review && effect == Edits:
		return Allowed
	case m == Auto && effect != Reaches:
		return PreApproved
	case m != Deny:
		return NeedsConsent
	}
	return Refused
}

// CheckWrite refuses a path that Jarvis never writes to.
func CheckWrite(path string) error {
	for name := range strings.SplitSeq(path, "/") {
		if strings.EqualFold(name, ".git") {
			return Refusal{Boundary, path + " is inside .git, which Jarvis never writes to; ask the user to make this change"}
		}
	}
	return nil
}
