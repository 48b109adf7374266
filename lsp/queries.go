package lsp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"jarvis/index"
	"jarvis/lsp/wire"
)

// query passes the barrier, asks the snapshot, and puts each result in its wire form.
func query[T, W any](ctx context.Context, s *session, ask func(*index.Snapshot) ([]T, error), convert func(T) W) ([]W, error) {
	snapshot, err := s.Workspace.Sync(ctx)
	if err != nil {
		return nil, err
	}
	found, err := ask(snapshot)
	results := make([]W, len(found))
	for i, item := range found {
		results[i] = convert(item)
	}
	return results, err
}

func (s *session) definitions(ctx context.Context, params wire.NameParams) ([]wire.Symbol, error) {
	return query(ctx, s, func(snapshot *index.Snapshot) ([]index.Symbol, error) { return snapshot.Definitions(ctx, params.Name) }, wireSymbol)
}

func (s *session) symbols(ctx context.Context, params wire.NameParams) ([]wire.Symbol, error) {
	return query(ctx, s, func(snapshot *index.Snapshot) ([]index.Symbol, error) { return snapshot.Symbols(ctx, params.Name) }, wireSymbol)
}

func (s *session) outline(ctx context.Context, params wire.PathParams) ([]wire.Symbol, error) {
	path, err := s.Workspace.Resolve(params.Path)
	if err != nil {
		return nil, err
	}
	symbols, err := query(ctx, s, func(snapshot *index.Snapshot) ([]index.Symbol, error) { return snapshot.Outline(path) }, wireSymbol)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s does not exist; name a file in %s", path, s.Workspace.Root())
	}
	return symbols, err
}

func (s *session) references(ctx context.Context, params wire.NameParams) ([]wire.Reference, error) {
	ask := func(snapshot *index.Snapshot) ([]index.Reference, error) {
		return snapshot.References(ctx, params.Name)
	}
	return query(ctx, s, ask, func(r index.Reference) wire.Reference {
		return wire.Reference{Path: r.Path, Line: r.Line, Name: r.Name, Kind: "reference", Text: r.Text}
	})
}

func (s *session) grep(ctx context.Context, params wire.GrepParams) ([]wire.Match, error) {
	search := index.Search{Pattern: params.Pattern, Literal: params.Literal, IgnoreCase: params.IgnoreCase, Glob: params.Glob}
	ask := func(snapshot *index.Snapshot) ([]index.Match, error) { return snapshot.Grep(ctx, search) }
	return query(ctx, s, ask, func(m index.Match) wire.Match { return wire.Match(m) })
}

func wireSymbol(s index.Symbol) wire.Symbol {
	return wire.Symbol{Path: s.Path, Line: s.Line, Name: s.Name, Kind: s.Kind, Container: s.Container, Signature: s.Signature}
}
