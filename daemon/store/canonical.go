package store

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"jarvis/agent"
	"jarvis/agent/draft"
	"jarvis/agent/event"
)

// canonical does what every kind of store needs alike. It puts lists in order,
// and quotes the paths and grants that JSON would spoil, since it holds only UTF-8.
type canonical struct{ Store }

func (c canonical) Append(ctx context.Context, record agent.Record, u agent.Update) error {
	u.Files, u.StepFiles, u.Grants = quote.files(u.Files), quote.files(u.StepFiles), quote.all(u.Grants)
	if u.Step != nil {
		u.Step = new(quote.step(*u.Step))
	}
	return c.Store.Append(ctx, record, u)
}

func (c canonical) Drafts(ctx context.Context) (map[string]draft.Draft, error) {
	drafts, err := c.Store.Drafts(ctx)
	for id, files := range drafts {
		drafts[id] = draft.Draft{}.With(unquote.files(files)...)
	}
	return drafts, err
}

func (c canonical) Steps(ctx context.Context) ([]agent.Step, error) {
	steps, err := c.Store.Steps(ctx)
	slices.SortFunc(steps, func(a, b agent.Step) int { return cmp.Compare(a.Number, b.Number) })
	return mapped(steps, unquote.step), err
}

func (c canonical) StepFiles(ctx context.Context, number int64) (draft.Draft, error) {
	files, err := c.Store.StepFiles(ctx, number)
	return unquote.files(files), err
}

func (c canonical) Grants(ctx context.Context) ([]string, error) {
	grants, err := c.Store.Grants(ctx)
	return slices.Sorted(slices.Values(unquote.all(grants))), err
}

func (c canonical) Todos(ctx context.Context) ([]event.Todo, error) {
	todos, err := c.Store.Todos(ctx)
	slices.SortFunc(todos, func(a, b event.Todo) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return todos, err
}

func (c canonical) DeleteTodos(ctx context.Context, ids []string) error {
	return c.Store.DeleteTodos(ctx, slices.Compact(slices.Sorted(slices.Values(ids)))) // in one order, so that two callers cannot deadlock
}

// A spelling leads to or from the stored form of a path or a grant.
type spelling func(string) string

var quote spelling = func(s string) string {
	if utf8.ValidString(s) && !strings.HasPrefix(s, `"`) {
		return s
	}
	return strconv.Quote(s)
}

var unquote spelling = func(s string) string {
	if plain, err := strconv.Unquote(s); err == nil && s[0] == '"' {
		return plain
	}
	return s
}

func (spell spelling) all(texts []string) []string { return mapped(texts, spell) }

func (spell spelling) files(files []draft.File) []draft.File {
	return mapped(files, func(f draft.File) draft.File {
		f.Path, f.From = spell(f.Path), spell(f.From)
		return f
	})
}

func (spell spelling) step(s agent.Step) agent.Step {
	s.Paths, s.Folders = spell.all(s.Paths), spell.all(s.Folders)
	return s
}

func mapped[T any](values []T, change func(T) T) []T {
	values = slices.Clone(values)
	for i, value := range values {
		values[i] = change(value)
	}
	return values
}
