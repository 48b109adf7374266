package index

import (
	"cmp"
	"context"
	"regexp"
	"slices"
)

// Callers returns the lines that a change to a function's signature may break, the certain ones first.
func (s *Snapshot) Callers(ctx context.Context, function Symbol) ([]Reference, error) {
	found, err := s.ReferencesAt(ctx, function.Path, function.Line, function.Name)
	if _, owner := splitName(function.Container); err == nil && s.isConstructor(function, owner) {
		// Every class has one of that name, so only what is certain counts. Most calls name the class instead.
		found = slices.DeleteFunc(found, func(r Reference) bool { return !r.Certain || r.Name == owner })
		var uses []Reference
		uses, err = s.usesOfOwner(ctx, function)
		makes := regexp.MustCompile(regexp.QuoteMeta(owner) + `(<.*>|\[.*\])?(\(|(\.|::)new\b)|\bnew(\(|\s+\S*` + regexp.QuoteMeta(owner) + `)`)
		for _, use := range uses {
			made := makes.MatchString(use.Text)
			// In C++ a declaration makes one too, and so may a template.
			if use.Certain = use.Certain && made; made || s.lookup(function.Path).language.Family == "c" {
				found = append(found, use)
			}
		}
	}
	var certain, doubtful []Reference
	for _, r := range found {
		if r.Certain && !r.Import {
			certain = append(certain, r)
		} else if !r.Import {
			doubtful = append(doubtful, r)
		}
	}
	return append(certain, doubtful...), err
}

func (s *Snapshot) isConstructor(function Symbol, owner string) bool {
	language := s.lookup(function.Path).language
	return owner != "" && language != nil && function.Name == cmp.Or(language.Constructor, owner)
}

func (s *Snapshot) usesOfOwner(ctx context.Context, member Symbol) ([]Reference, error) {
	outline, err := s.Outline(member.Path)
	for _, owner := range outline {
		if owner.Kind.IsType() && owner.Qualified() == member.Container {
			return s.ReferencesAt(ctx, owner.Path, owner.Line, owner.Name)
		}
	}
	if err != nil {
		return nil, err
	}
	return s.References(ctx, member.Container) // it is defined in another file
}
