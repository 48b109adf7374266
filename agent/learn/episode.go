package learn

import (
	"maps"
	"slices"

	"jarvis/agent/event"
)

// An Episode is one task of a log: a prompt, the turns that went on from it or retried its conflicts, and what the user made of its hunks.
type Episode struct {
	Prompt  event.Event
	turns   []int64       // the numbers of their prompts
	events  []event.Event // of its turns
	touched int64         // the number of the last event that bears on it
	noted   bool          // one of its turns has ended with learning on, or it was rated
	running bool

	paths    map[string]bool
	pending  map[string]bool
	landings []*landing
	refusals []refusal
	rewound  bool
	reopened bool // a rewind has taken back a review of it
	feedback event.Feedback
}

type landing struct {
	seq    int64
	cause  string
	hunks  []string
	paths  []string
	undone bool
}

type refusal struct {
	seq    int64
	paths  []string
	reason string
	echo   bool // the same rejection concerns a later episode too
}

// Episodes splits a whole log, with what was rewound, into its tasks.
func Episodes(log []event.Event) (all []*Episode) {
	owners := map[string][]*Episode{}     // by hunk
	checkpoints := map[int64]checkpoint{} // by prompt
	var running *Episode
	for _, e := range log {
		switch data := e.Data.(type) {
		case event.UserMessage:
			if running = nil; data.Given {
				continue
			}
			checkpoints[e.Seq] = checkpointOf(all)
			if data.Resumes {
				running = Holding(all, e.Seq)
			} else if len(data.Retries) > 0 && len(owners[data.Retries[0]]) > 0 {
				running = owners[data.Retries[0]][0]
			}
			if running == nil || running.rewound {
				running = &Episode{Prompt: e, paths: map[string]bool{}, pending: map[string]bool{}}
				all = append(all, running)
			}
			running.running, running.turns = true, append(running.turns, e.Seq)
		case event.Reflection:
			if running != nil {
				running.noted, running.running, running.touched = true, false, e.Seq
			}
		case event.DraftUpdate:
			if data.Cause == event.Proposed {
				propose(data, running, owners)
			} else {
				review(e.Seq, data, all, owners)
			}
		case event.Rewind:
			for _, p := range all {
				p.rewind(e.Seq, data.To, checkpoints[data.To][p])
			}
		case event.Feedback:
			if p := Holding(all, data.Turn); p != nil {
				p.feedback, p.noted, p.touched = data, true, e.Seq
			}
		}
		if running != nil {
			if running.events = append(running.events, e); e.EndsTurn() {
				running.running, running = false, nil
			}
		}
	}
	return all
}

// A checkpoint is the hunks that were pending at a prompt.
type checkpoint map[*Episode]map[string]bool

func checkpointOf(all []*Episode) checkpoint {
	c := checkpoint{}
	for _, p := range all {
		if len(p.pending) > 0 {
			c[p] = maps.Clone(p.pending)
		}
	}
	return c
}

// rewind ends an episode that began at or after a prompt. An earlier one loses the reviews since, and those hunks wait again.
func (p *Episode) rewind(seq, to int64, pending map[string]bool) {
	if p.rewound {
		return
	}
	clear(p.pending)
	if p.Prompt.Seq >= to {
		p.rewound, p.touched = true, seq
		return
	}
	maps.Copy(p.pending, pending)
	reviews := len(p.landings) + len(p.refusals)
	p.landings = slices.DeleteFunc(p.landings, func(l *landing) bool { return l.seq > to })
	p.refusals = slices.DeleteFunc(p.refusals, func(r refusal) bool { return r.seq > to })
	if len(p.landings)+len(p.refusals) < reviews {
		p.reopened, p.touched = true, seq
	}
}

// Holding returns the episode of the turn that an event's number falls in, or nil.
func Holding(all []*Episode, seq int64) (holder *Episode) {
	var latest int64
	for _, p := range all {
		for _, turn := range p.turns {
			if latest < turn && turn <= seq {
				latest, holder = turn, p
			}
		}
	}
	return holder
}

// propose gives new hunks to the running episode, and to those whose hunks they build on.
func propose(data event.DraftUpdate, running *Episode, owners map[string][]*Episode) {
	var heirs []*Episode
	if running != nil {
		heirs = append(heirs, running)
		for _, path := range data.Paths {
			running.paths[path] = true
		}
	}
	for _, id := range data.Replaces {
		for _, p := range owners[id] {
			if delete(p.pending, id); !slices.Contains(heirs, p) {
				heirs = append(heirs, p)
			}
		}
	}
	for _, id := range data.Hunks {
		owners[id] = heirs
		for _, p := range heirs {
			p.pending[id] = true
		}
	}
}

func review(seq int64, data event.DraftUpdate, all []*Episode, owners map[string][]*Episode) {
	if data.Cause == event.Undone || data.Cause == event.Redone {
		for _, p := range all {
			p.reverse(seq, data)
		}
		return
	}
	concerned := map[*Episode][]string{}
	for _, id := range data.Hunks {
		for _, p := range owners[id] {
			delete(p.pending, id)
			concerned[p] = append(concerned[p], id)
		}
	}
	var latest int64
	for p := range concerned {
		latest = max(latest, p.Prompt.Seq)
	}
	for p, hunks := range concerned {
		paths := slices.DeleteFunc(slices.Clone(data.Paths), func(path string) bool { return !p.paths[path] })
		switch p.touched = seq; data.Cause {
		case event.Accepted, event.Landed, event.Typed:
			p.landings = append(p.landings, &landing{seq: seq, cause: data.Cause, hunks: hunks, paths: paths})
		case event.Rejected:
			p.refusals = append(p.refusals, refusal{seq, paths, data.Reason, p.Prompt.Seq < latest})
		}
	}
}

// reverse follows an undo or a redo. What an episode's turn landed by itself goes as one.
func (p *Episode) reverse(seq int64, data event.DraftUpdate) {
	first := slices.IndexFunc(p.landings, func(l *landing) bool { return l.seq == data.Reverses })
	if first < 0 {
		return
	}
	p.touched = seq
	for i, l := range p.landings[first:] {
		if i == 0 || l.cause == event.Landed && p.landings[first].cause == event.Landed {
			l.undone = data.Cause == event.Undone
		}
	}
}

// fate returns the outcome, the landings that stand, and the paths in which the user has taken changes and refused them.
func (p *Episode) fate() (outcome string, standing []*landing, taken, refused []string) {
	outcome = Kept
	for _, r := range p.refusals {
		refused = append(refused, r.paths...)
	}
	for _, l := range p.landings {
		if l.undone || p.rewound {
			refused = append(refused, l.paths...)
		} else if standing, taken = append(standing, l), append(taken, l.paths...); l.cause != event.Landed {
			outcome = Accepted
		}
	}
	switch {
	case len(standing) > 0 && len(refused) > 0:
		outcome = Partly
	case len(standing) > 0:
	case len(p.paths) == 0:
		outcome = Answered
	case len(p.landings) > 0 || p.rewound && len(refused) == 0:
		outcome, refused = Undone, slices.Collect(maps.Keys(p.paths))
	case len(refused) > 0:
		outcome = Rejected
	default:
		outcome = Unreviewed
	}
	return outcome, standing, sorted(taken), sorted(refused)
}

// reasons returns the user's for refusing, each once, and those of them that were said of a later episode in the same breath.
func (p *Episode) reasons() (all, echoes []string) {
	for _, r := range p.refusals {
		if r.reason != "" && !slices.Contains(all, r.reason) {
			if all = append(all, r.reason); r.echo {
				echoes = append(echoes, r.reason)
			}
		}
	}
	return all, echoes
}

func sorted(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
