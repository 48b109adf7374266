package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/internal/lazy"
	"jarvis/index/text"
)

// A skill is withdrawn once so many of its last uses have failed.
const failuresAllowed, usesJudged = 2, 3

// forge withdraws the skills that a task has shown to be bad, and makes one if the task is the last of enough like successes.
func (l *Library) forge(ctx context.Context, s Study, id string) error {
	withdrawals := map[string]func(*Memory){}
	var task *entry
	err := l.reading(ctx, func() {
		task = l.entries[id]
		for _, skill := range l.ofKind(event.Skill) {
			if withdraw := l.withdrawal(skill, task); withdraw != nil {
				withdrawals[skill.ID] = withdraw
			}
		}
	})
	if err != nil {
		return err
	}
	for skill, withdraw := range withdrawals {
		err = errors.Join(err, l.amend(ctx, skill, withdraw))
	}
	if sources := l.liveSources(ctx, s, task); len(sources) > 0 {
		err = errors.Join(err, l.create(ctx, skillOf(sources)))
	}
	return err
}

func (l *Library) withdrawal(skill, task *entry) func(*Memory) {
	if skill.Withdrawn != "" || task.succeeded() {
		return nil
	}
	if slices.Contains(skill.From, task.ID) { // its other sources are free for another
		return func(m *Memory) {
			m.Withdrawn, m.From = "the user took back work that it was made of", []string{task.ID}
		}
	}
	uses := l.uses(skill)
	failures := 0
	for _, use := range uses[:min(len(uses), usesJudged)] {
		failures += one(use.failed())
	}
	if failures < failuresAllowed {
		return nil
	}
	return func(m *Memory) {
		m.Withdrawn = fmt.Sprintf("%d of its last %d uses failed", failures, min(len(uses), usesJudged))
	}
}

// uses returns the tasks that were offered a skill, the newest first.
func (l *Library) uses(skill *entry) []*entry {
	return l.where(func(e *entry) bool { return e.isTask() && e.Record.Skill == skill.ID })
}

// successRate counts the tasks that a skill was made of, and its uses.
func (l *Library) successRate(skill *entry) string {
	tasks := l.where(func(e *entry) bool {
		return e.isTask() && (e.Record.Skill == skill.ID || slices.Contains(skill.From, e.ID))
	})
	all := len(tasks)
	return fmt.Sprintf("%d of %d", len(slices.DeleteFunc(tasks, func(e *entry) bool { return !e.succeeded() })), all)
}

// liveSources is sources, without the tasks whose code is gone.
func (l *Library) liveSources(ctx context.Context, s Study, task *entry) []*entry {
	gone := map[string]bool{}
	for range maxTried {
		l.mu.Lock()
		sources := l.sources(l.entries[task.ID], s.SkillThreshold, gone)
		l.mu.Unlock()
		at := slices.IndexFunc(sources, func(e *entry) bool { return l.state(ctx, s.Snapshot, e) == Expired })
		if at < 0 {
			return sources
		}
		gone[sources[at].ID] = true
	}
	return nil
}

// sources returns enough successes that are all like each other and in no skill yet, the oldest first, or none.
func (l *Library) sources(task *entry, enough int, gone map[string]bool) []*entry {
	spent, offered := map[string]bool{}, map[string]bool{}
	for _, e := range l.where(func(e *entry) bool { return e.Kind == event.Skill || e.Kind == Forgotten }) {
		for _, id := range e.From {
			spent[id], offered[id] = true, offered[id] || e.isOffered()
		}
	}
	free := func(e *entry) bool { return e.succeeded() && !spent[e.ID] && !gone[e.ID] && e.Record.Skill == "" }
	if !free(task) {
		return nil
	}
	matches := l.like(task.terms, task.Vector, sameKind)
	if slices.ContainsFunc(matches, func(m match) bool { return offered[m.ID] }) {
		return nil
	}
	group, compares := []*entry{task}, []func(*entry) float64(nil)
	for _, m := range matches {
		if len(group) < enough && m.entry != task && free(m.entry) &&
			!slices.ContainsFunc(compares, func(compare func(*entry) float64) bool { return compare(m.entry) < sameKind }) {
			group, compares = append(group, m.entry), append(compares, l.comparer(m.terms, m.Vector))
		}
	}
	if len(group) < enough {
		return nil
	}
	slices.SortFunc(group, func(a, b *entry) int { return newestFirst(b, a) })
	return group
}

// skillOf builds a skill from the records alone. A model may then write a better one.
func skillOf(sources []*entry) Memory {
	latest := sources[len(sources)-1]
	m := Memory{Kind: event.Skill, Source: latest.Source}
	var tasks, decisions, pitfalls []string
	for _, e := range sources {
		m.From, tasks, decisions = append(m.From, e.ID), append(tasks, e.Title()), append(decisions, e.Record.Decisions...)
		for _, step := range e.Record.Steps {
			if strings.HasSuffix(step, failedMark) {
				pitfalls = append(pitfalls, step)
			}
		}
		for _, r := range e.Rewrites {
			pitfalls = append(pitfalls, r.describe())
		}
	}
	m.ID = digest(m.From)
	m.Name = cmp.Or(sharedWords(sources), "task-"+m.ID[:4])
	m.Description = text.Abridge("Use for tasks like these: "+strings.Join(tasks, "; "), 1000)
	steps := slices.DeleteFunc(slices.Clone(latest.Record.Steps), func(step string) bool { return strings.HasSuffix(step, failedMark) })
	if latest.Record.Checks != "" {
		steps = append(steps, "Checks: "+latest.Record.Checks)
	}
	m.Text = fmt.Sprintf("## Steps\n\nFor %q they were:\n\n%s\n## Decisions\n\n%s\n## Pitfalls\n\n%s", latest.Title(), bullets(steps), bullets(sorted(decisions)), bullets(sorted(pitfalls)))
	m.Text = strings.TrimSpace(m.Text)
	return m
}

func bullets(lines []string) string {
	if len(lines) == 0 {
		return "None were recorded.\n"
	}
	return "- " + strings.Join(ends(lines), "\n- ") + "\n"
}

var nameWord = lazy.Pattern(`[a-z][a-z0-9]{1,14}`)

// sharedWords makes a standard name of the first words that all the tasks have.
func sharedWords(sources []*entry) string {
	const maxWords = 4
	var name []string
	for _, word := range nameWord().FindAllString(strings.ToLower(sources[0].Title()), -1) {
		stems := wordsOf(word)
		if len(stems) > 0 && len(name) < maxWords && !slices.Contains(name, word) &&
			!slices.ContainsFunc(sources, func(e *entry) bool { return !slices.Contains(wordsOf(e.Record.Task), stems[0]) }) {
			name = append(name, word)
		}
	}
	return strings.Join(name, "-")
}

// skillFile writes a skill as a SKILL.md.
func (l *Library) skillFile(skill *entry) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %q\nmetadata:\n  success_rate: %q\n---\n\n%s\n", skill.Name, skill.Description, l.successRate(skill), skill.Text)
}
