package learn

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"jarvis/agent/event"
	"jarvis/agent/internal/lazy"
)

// A correction is a reason or a rewrite, with marks by which it is compared.
type correction struct {
	said  string
	marks []uint32
}

var tokenPattern = lazy.Pattern(`[\pL\pN_]+|\S`)

func (m *Memory) corrections() (all []correction) {
	reasons := slices.DeleteFunc(slices.Clone(m.Record.Reasons), func(reason string) bool { return slices.Contains(m.Record.Echoes, reason) })
	if m.Record.Rating == event.Bad && !slices.Contains(reasons, m.Record.Feedback) {
		reasons = append(reasons, m.Record.Feedback)
	}
	for _, reason := range reasons {
		all = append(all, correction{"The user refused work, saying: " + reason, distinctWords(reason)})
	}
	for _, r := range m.Rewrites {
		c := correction{said: r.describe()}
		from, to := sorted(tokenPattern().FindAllString(r.From, -1)), sorted(tokenPattern().FindAllString(r.To, -1))
		for _, token := range sorted(slices.Concat(from, to)) {
			if added := slices.Contains(to, token); added != slices.Contains(from, token) {
				c.marks = append(c.marks, crc32.ChecksumIEEE(fmt.Append(nil, added, token)))
			}
		}
		all = append(all, c)
	}
	return all
}

func (c correction) isLike(other correction) bool {
	shared := 0
	for _, mark := range c.marks {
		shared += one(slices.Contains(other.marks, mark))
	}
	return shared >= 2 && float64(shared) >= math.Sqrt(float64(len(c.marks)*len(other.marks)))/2
}

// prefer makes a preference of each of a task's corrections that an earlier task had too, or adds the task to one that there is.
func (l *Library) prefer(ctx context.Context, id string) error {
	var fresh []Memory
	err := l.reading(ctx, func() {
		task := l.entries[id]
		for _, c := range task.corrections() {
			same := l.where(func(e *entry) bool { return e.isTask() && slices.ContainsFunc(e.corrections(), c.isLike) })
			if len(same) < 2 {
				continue
			}
			first := same[len(same)-1]
			earliest := first.corrections()[slices.IndexFunc(first.corrections(), c.isLike)]
			m := Memory{ID: digest(first.ID, earliest.marks), Kind: event.Preference, Source: task.Source, Text: c.said + ". That has recurred."}
			for _, e := range slices.Backward(same) {
				m.From = append(m.From, e.ID)
			}
			fresh = append(fresh, m)
		}
	})
	for _, preference := range fresh {
		err = errors.Join(err, l.amend(ctx, preference.ID, func(m *Memory) {
			if m.Kind == "" {
				*m = preference
			}
			m.From, m.Source = preference.From, preference.Source
		}))
	}
	return err
}

// evidence returns the corrections that a preference was made of.
func (l *Library) evidence(preference *entry) (said []string) {
	var all []correction
	for _, id := range preference.From {
		if e := l.entries[id]; e != nil {
			all = append(all, e.corrections()...)
		}
	}
	at := slices.IndexFunc(all, func(c correction) bool { return digest(preference.From[0], c.marks) == preference.ID })
	for _, c := range all {
		if at >= 0 && c.isLike(all[at]) {
			said = append(said, c.said)
		}
	}
	return said
}
