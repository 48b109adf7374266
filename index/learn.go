package index

import (
	"github.com/cespare/xxhash/v2"

	"jarvis/index/internal/search"
	"jarvis/index/rank"
	"jarvis/index/syntax"
	"jarvis/index/text"
)

// A digest is what one quick pass over a file's text gives.
type digest struct {
	filter search.Filter // nil if it is binary or unread
	terms  rank.Terms
	sum    uint64 // of the text
	unread bool   // it is too large, or could not be read
	bulky  bool   // it is large and generated, so it is parsed only for a query that needs it
}

// parsed is what parsing gives, which takes some twenty times as long.
type parsed struct {
	syntax.Facts
	sum   uint64
	aside syntax.Cause
}

// A lesson is all that is learnt from one text.
type lesson struct {
	digest *digest
	parsed *parsed // nil for a file of no language, and may be for a bulky one
}

// lesson returns what is known of the file, and whether that is everything, and of one text.
func (f *file) lesson() (lesson, bool) {
	l := lesson{f.digest.Load(), f.parsed.Load()}
	return l, l.digest != nil && (f.language == nil || l.parsed == nil && l.digest.bulky || l.parsed != nil && l.parsed.sum == l.digest.sum)
}

// learn works out all that the background is to know of a file.
func (w *Workspace) learn(f *file) {
	w.examine(f, func(d *digest) bool { return f.language != nil && !d.bulky })
}

func (w *Workspace) digestOf(f *file) *digest {
	if f.digest.Load() == nil {
		w.examine(f, func(*digest) bool { return false })
	}
	return f.digest.Load()
}

// factsOf returns the facts of a file that has a language.
func (w *Workspace) factsOf(f *file) *syntax.Facts {
	if f.parsed.Load() == nil {
		w.examine(f, func(*digest) bool { return true })
	}
	return &f.parsed.Load().Facts
}

// examine reads a file once, to digest it and, if that shows it to be wanted, to parse it.
func (w *Workspace) examine(f *file, wanted func(*digest) bool) {
	f.learning.Lock()
	defer f.learning.Unlock()
	unparsed := func() bool { return f.parsed.Load() == nil && wanted(f.digest.Load()) }
	if f.digest.Load() != nil && !unparsed() {
		return
	}
	f.examined.Store(true)
	read := w.look(f, w.limits.SearchedBytes, func(content []byte) {
		sum, fresh := xxhash.Sum64(content), false
		// Content decides: a touch, a copy or a checkout and back costs no parsing.
		if earlier := f.earlier.Swap(nil); earlier != nil && earlier.digest.sum == sum {
			f.parsed.Store(earlier.parsed)
			f.digest.Store(earlier.digest)
		}
		if f.digest.Load() == nil {
			f.digest.Store(w.newDigest(f, content, sum))
			fresh = true
		}
		if unparsed() {
			f.parsed.Store(w.parse(f, content, sum))
			fresh = true
		}
		if fresh && f.cover == nil {
			w.cache.unsaved.Add(1)
		}
	})
	if !read {
		f.digest.CompareAndSwap(nil, &digest{unread: true})
		f.parsed.CompareAndSwap(nil, &parsed{Facts: *syntax.NoFacts})
	}
}

// In Go's own tree, some forty files of this size would take a quarter of all parsing.
const bulkyBytes = 200 << 10

func (w *Workspace) newDigest(f *file, content []byte, sum uint64) *digest {
	d := &digest{sum: sum}
	if text.IsBinary(content) {
		return d
	}
	if d.filter = search.NewFilter(content); len(content) <= w.limits.ParsedBytes {
		d.terms = rank.NewTerms(f.path, content)
		d.bulky = len(content) > bulkyBytes && rank.IsGenerated(f.path, content)
	}
	return d
}

func (w *Workspace) parse(f *file, content []byte, sum uint64) *parsed {
	p := &parsed{Facts: *syntax.NoFacts, sum: sum}
	if len(content) <= w.limits.ParsedBytes && f.digest.Load().filter != nil {
		facts, cause := f.language.Parse(content)
		p.Facts, p.aside = *facts, cause
	}
	return p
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
