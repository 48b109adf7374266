package index

import (
	"github.com/cespare/xxhash/v2"

	"jarvis/index/rank"
	"jarvis/index/search"
	"jarvis/index/syntax"
	"jarvis/index/text"
)

// A digest is what one quick pass over a file's text gives.
type digest struct {
	filter search.Filter // nil if it is binary or unread
	terms  rank.Terms
	sum    uint64 // of the text
	unread bool   // it is too large, or could not be read
}

// parsed is what parsing gives, which takes some twenty times as long.
type parsed struct {
	syntax.Facts
	sum     uint64
	stalled bool
}

// A lesson is all that is learnt from one text.
type lesson struct {
	digest *digest
	parsed *parsed // nil for a file of no language
}

// lesson returns what is known of the file, and whether that is everything, and of one text.
func (f *file) lesson() (lesson, bool) {
	l := lesson{f.digest.Load(), f.parsed.Load()}
	return l, l.digest != nil && (f.language == nil || l.parsed != nil && l.parsed.sum == l.digest.sum)
}

// learn works out all that is not yet known of a file.
func (w *Workspace) learn(f *file) {
	if f.language == nil {
		w.digestOf(f)
	} else {
		w.factsOf(f)
	}
}

func (w *Workspace) digestOf(f *file) *digest {
	if f.digest.Load() == nil {
		w.examine(f, false)
	}
	return f.digest.Load()
}

// factsOf returns the facts of a file that has a language.
func (w *Workspace) factsOf(f *file) *syntax.Facts {
	if f.parsed.Load() == nil {
		w.examine(f, true)
	}
	return &f.parsed.Load().Facts
}

// examine reads a file once, to digest it and perhaps to parse it.
func (w *Workspace) examine(f *file, parse bool) {
	f.learning.Lock()
	defer f.learning.Unlock()
	if f.digest.Load() != nil && (!parse || f.parsed.Load() != nil) {
		return
	}
	f.examined.Store(true)
	read := w.look(f, w.limits.SearchedBytes, func(content []byte) {
		sum := xxhash.Sum64(content)
		// Content decides: a touch, a copy or a checkout and back costs no parsing.
		if earlier := f.earlier.Swap(nil); earlier != nil && earlier.digest.sum == sum {
			f.parsed.CompareAndSwap(nil, earlier.parsed)
			f.digest.CompareAndSwap(nil, earlier.digest)
			return
		}
		usable := len(content) <= w.limits.ParsedBytes
		if f.digest.Load() == nil {
			d := &digest{sum: sum}
			if !text.IsBinary(content) {
				if d.filter = search.NewFilter(content); usable {
					d.terms = rank.NewTerms(f.path, content)
				}
			}
			f.digest.Store(d)
		}
		if parse {
			p := &parsed{Facts: *syntax.NoFacts, sum: sum}
			if usable && f.digest.Load().filter != nil {
				facts, err := f.language.Parse(content)
				if p.stalled = err != nil; !p.stalled {
					p.Facts = *facts
				}
			}
			f.parsed.Store(p)
		}
		if f.cover == nil {
			w.cache.unsaved.Add(1)
		}
	})
	if !read {
		f.digest.CompareAndSwap(nil, &digest{unread: true})
		f.parsed.CompareAndSwap(nil, &parsed{Facts: *syntax.NoFacts})
	}
}

// stillHolds reports whether what is known of a file is true of it now, given that its stamp is the same.
func (w *Workspace) stillHolds(f *file) bool {
	if f.settled.Load() || !f.examined.Load() {
		return true
	}
	l, complete := f.lesson()
	same := false
	return complete && (l.digest.unread || w.look(f, w.limits.SearchedBytes, func(content []byte) { same = xxhash.Sum64(content) == l.digest.sum }) && same)
}
