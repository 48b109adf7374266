package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"jarvis/agent/prompt"
	"jarvis/index"
	"jarvis/index/graph"
	"jarvis/index/rank"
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
	return query(ctx, s, func(snapshot *index.Snapshot) ([]index.Symbol, error) { return snapshot.Symbols(ctx, params.Name, 0) }, wireSymbol)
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
		return wire.Reference{Path: r.Path, Line: r.Line, Name: r.Name, Kind: "reference", Certain: r.Certain, Text: r.Text}
	})
}

func (s *session) unparsed(ctx context.Context, params wire.NameParams) ([]string, error) {
	snapshot, err := s.Workspace.Sync(ctx)
	if err != nil {
		return nil, err
	}
	return snapshot.Unparsed(params.Name), nil
}

func (s *session) grep(ctx context.Context, params wire.GrepParams) (result wire.Matches, err error) {
	search := index.Search{Pattern: params.Pattern, Literal: params.Literal, IgnoreCase: params.IgnoreCase, Glob: params.Glob}
	ask := func(snapshot *index.Snapshot) (matches []index.Match, err error) {
		matches, result.Skipped, err = snapshot.Grep(ctx, search)
		return matches, err
	}
	result.Matches, err = query(ctx, s, ask, func(m index.Match) wire.Match { return wire.Match(m) })
	return result, err
}

func (s *session) impact(ctx context.Context, params wire.ImpactParams) (wire.Impact, error) {
	snapshot, err := s.Workspace.Sync(ctx)
	if err != nil {
		return wire.Impact{}, err
	}
	impact, err := snapshot.Impact(ctx, params.Subject)
	return wire.Impact(impact), err
}

func (s *session) locate(ctx context.Context, params wire.LocateParams) ([]wire.Located, error) {
	ask := func(snapshot *index.Snapshot) ([]rank.Hit, error) {
		return snapshot.Locate(ctx, params.Task, cmp.Or(max(params.Limit, 0), 10))
	}
	return query(ctx, s, ask, func(hit rank.Hit) wire.Located {
		located := wire.Located{Path: hit.Path, Score: hit.Score}
		for _, d := range hit.Symbols {
			located.Symbols = append(located.Symbols, wireSymbol(index.Symbol{Path: hit.Path, Symbol: d.Symbol}))
		}
		return located
	})
}

func (s *session) outlineAll(ctx context.Context, params wire.MapParams) (result wire.Map, err error) {
	ask := func(snapshot *index.Snapshot) ([]index.MapFile, error) {
		m, err := snapshot.Map(ctx, cmp.Or(max(params.Tokens, 0), 2000))
		result.Omitted = m.Omitted
		return m.Files, err
	}
	result.Files, err = query(ctx, s, ask, func(f index.MapFile) wire.Located {
		located := wire.Located{Path: f.Path, Score: f.Score}
		for _, symbol := range f.Symbols {
			located.Symbols = append(located.Symbols, wireSymbol(symbol))
		}
		return located
	})
	return result, err
}

func (s *session) modules(ctx context.Context, params wire.ModuleParams) (result wire.Modules, err error) {
	const usualLimit, highestLimit = 24, 500
	ask := func(snapshot *index.Snapshot) ([]graph.Module, error) {
		picture, err := snapshot.Picture(ctx, params.Within, min(cmp.Or(max(params.Limit, 0), usualLimit), highestLimit), params.Focus)
		for _, d := range picture.Dependencies {
			result.Dependencies = append(result.Dependencies, wire.Dependency(d))
		}
		result.Omitted = picture.Omitted
		return picture.Modules, err
	}
	result.Modules, err = query(ctx, s, ask, func(m graph.Module) wire.Module { return wire.Module(m) })
	return result, err
}

func wireSymbol(s index.Symbol) wire.Symbol {
	return wire.Symbol{Path: s.Path, Line: s.Line, Name: s.Name, Kind: s.Kind.String(), Container: s.Container, Signature: s.Signature}
}

func (s *session) complete(ctx context.Context, params wire.CompleteParams) ([]wire.Mention, error) {
	const usualLimit = 20
	settings, err := s.checkSettings()
	if err != nil {
		return nil, err
	}
	return query(ctx, s, func(snapshot *index.Snapshot) ([]prompt.Mention, error) {
		return prompt.Complete(ctx, snapshot, params.Query, cmp.Or(max(params.Limit, 0), usualLimit), settings.Policy.IsSensitive)
	}, func(m prompt.Mention) wire.Mention {
		return wire.Mention{Text: m.String(), Name: cmp.Or(m.Symbol, path.Base(m.Path)), Kind: m.Kind, Path: m.Path}
	})
}
