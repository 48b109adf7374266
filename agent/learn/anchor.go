package learn

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"jarvis/agent/draft"
	"jarvis/index"
	"jarvis/index/text"
)

// An Anchor ties a memory to a symbol, or to a whole file. It holds hashes of the code, and none of its text.
type Anchor struct {
	Path     string   `json:"path"`
	Symbol   string   `json:"symbol,omitempty"`
	Sketch   sketch   `json:"sketch"`
	Twins    []string `json:"twins,omitempty"`  // symbols beside it that were like it already, so are no later name of it
	Before   uint32   `json:"before,omitempty"` // a checksum of the code that the task replaced; with that back, its work is gone
	Followed bool     `json:"followed,omitempty"`

	after uint32 // the checksum of what landed, while it is being made
}

// A place is an anchor's file and symbol.
type place struct{ path, symbol string }

func (a Anchor) place() place { return place{a.Path, a.Symbol} }

// A sketch is the lowest hashes of a text's runs of three words, of four bytes each. They are a fair sample.
type sketch []byte

const (
	sketchSize = 16
	maxAnchors = 8
	// So much of a sketch must be found in code for it to be unchanged, or to be the same under another name.
	unchanged, renamed = 0.5, 0.7
)

// runs leaves the code's own name out, so that a rename changes nothing.
func runs(code, name string) (hashes []uint32) {
	words := strings.FieldsFunc(code, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	words = slices.DeleteFunc(words, func(word string) bool { return word == name })
	for i := range max(len(words)-2, min(len(words), 1)) {
		hashes = append(hashes, crc32.ChecksumIEEE([]byte(strings.Join(words[i:min(i+3, len(words))], " "))))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func sketchOf(hashes []uint32) (s sketch) {
	for _, hash := range hashes[:min(len(hashes), sketchSize)] {
		s = binary.BigEndian.AppendUint32(s, hash)
	}
	return s
}

// within returns the share of the sketch that is among some hashes.
func (s sketch) within(hashes []uint32) float64 {
	found := 0
	for hash := range slices.Chunk(s, 4) {
		_, ok := slices.BinarySearch(hashes, binary.BigEndian.Uint32(hash))
		found += one(ok)
	}
	if len(s) == 0 {
		return float64(one(len(hashes) == 0))
	}
	return float64(found) / float64(len(s)/4)
}

// A file is one of a snapshot, read once.
type file struct {
	lines   []string
	symbols []index.Symbol
}

func readFile(snapshot *index.Snapshot, name string) (file, bool) {
	content, err := snapshot.Read(name)
	symbols, _ := snapshot.Outline(name) // with none, the file is its own anchor
	return file{text.Lines(content), slices.DeleteFunc(symbols, func(s index.Symbol) bool { return s.Local })}, err == nil
}

func (f file) runs() []uint32 { return runs(strings.Join(f.lines, ""), "") }

func (f file) runsOf(s index.Symbol) []uint32 { return runs(f.textOf(s), s.Name) }

func (f file) textOf(s index.Symbol) string {
	return strings.Join(f.lines[min(s.FirstLine-1, len(f.lines)):min(s.LastLine, len(f.lines))], "")
}

// checksum is that of a symbol's text, or if that is "" of the whole file. It is 0 if there is none.
func (f file) checksum(symbol string) uint32 {
	parts := f.lines
	if symbol != "" {
		parts = nil
		for _, s := range f.symbols {
			if s.Qualified() == symbol {
				parts = append(parts, f.textOf(s))
			}
		}
	}
	return crc32.ChecksumIEEE([]byte(strings.Join(parts, "")))
}

// A span is some lines, counted from 0.
type span struct{ start, end int }

// written returns where a file's hunks are, once they have landed.
func written(f draft.File) (spans []span) {
	shift := 0
	for _, h := range f.Hunks {
		spans = append(spans, span{h.Start + shift, h.Start + shift + h.Added()})
		shift += h.Added() - h.Removed()
	}
	return spans
}

// anchorsIn returns the symbols that a landing wrote, or else its file.
func anchorsIn(snapshot *index.Snapshot, landed draft.File, chosen func(draft.Hunk) bool) (anchors []Anchor) {
	f, exists := readFile(draft.Draft{landed}.Over(snapshot), landed.Path)
	if !exists {
		return nil
	}
	var own strings.Builder
	var touched []index.Symbol
	for i, at := range written(landed) {
		if !chosen(landed.Hunks[i]) {
			continue
		}
		own.WriteString(landed.Hunks[i].New)
		for _, s := range f.symbols {
			if s.FirstLine <= at.end && s.LastLine > at.start && !slices.Contains(touched, s) {
				touched = append(touched, s)
			}
		}
	}
	touched = slices.DeleteFunc(slices.Clone(touched), func(outer index.Symbol) bool { // a class outlives its method
		return slices.ContainsFunc(touched, func(s index.Symbol) bool { return s.FirstLine > outer.FirstLine && s.LastLine <= outer.LastLine })
	})
	slices.SortStableFunc(touched, func(a, b index.Symbol) int { return (b.LastLine - b.FirstLine) - (a.LastLine - a.FirstLine) })
	for _, s := range touched[:min(len(touched), maxAnchors)] {
		a := Anchor{Path: landed.Path, Symbol: s.Qualified(), Sketch: sketchOf(f.runsOf(s)), after: f.checksum(s.Qualified())}
		for _, other := range f.symbols {
			if other != s && len(a.Twins) < maxListed && a.Sketch.within(f.runsOf(other)) >= renamed {
				a.Twins = append(a.Twins, other.Qualified())
			}
		}
		anchors = append(anchors, a)
	}
	if hashes := runs(own.String(), ""); len(anchors) == 0 {
		if len(hashes) <= 1 { // too little to know it by
			hashes = f.runs()
		}
		anchors = []Anchor{{Path: landed.Path, Sketch: sketchOf(hashes), after: f.checksum("")}}
	}
	return anchors
}

// anchorsAfter returns the code that some landings wrote in one file.
func anchorsAfter(snapshot *index.Snapshot, path string, landings []*landing, landed func(seq int64) draft.Draft) (anchors []Anchor) {
	const maxRead = 3 // each costs a parse, and a review hunk by hunk comes here for every hunk
	for _, l := range slices.Backward(landings[max(len(landings)-maxRead, 0):]) {
		if f, known := landed(l.seq).File(path); known {
			for _, a := range anchorsIn(snapshot, f, draft.Among(l.hunks)) {
				if !slices.ContainsFunc(anchors, func(later Anchor) bool { return later.Symbol == a.Symbol }) {
					anchors = append(anchors, a)
				}
			}
		}
	}
	if len(anchors) > 1 { // an import that landed by itself must not outlive the symbols
		anchors = slices.DeleteFunc(anchors, func(a Anchor) bool { return a.Symbol == "" })
	}
	if first, known := landed(landings[0].seq).File(path); known {
		base, _ := readFile(snapshot.With(map[string]index.Cover{path: {Text: first.Base.Text}}), path)
		for i, a := range anchors {
			if before := base.checksum(a.Symbol); before != a.after {
				anchors[i].Before = before
			}
		}
	}
	return anchors
}

// anchorsOf returns the code that an episode is about. Each file gets one before any gets two.
func anchorsOf(snapshot *index.Snapshot, p *Episode, s Settings, landed func(seq int64) draft.Draft) []Anchor {
	_, standing, paths, _ := p.fate()
	byPath := map[string][]Anchor{}
	for _, name := range paths {
		if len(byPath) < maxAnchors && !s.IsSensitive(name) {
			own := slices.DeleteFunc(slices.Clone(standing), func(l *landing) bool { return !slices.Contains(l.paths, name) })
			if anchors := anchorsAfter(snapshot, name, own, landed); len(anchors) > 0 {
				byPath[name] = anchors
			}
		}
	}
	if len(paths) == 0 {
		paths = p.concerns()
	}
	var anchors []Anchor
	for round := range maxAnchors {
		for _, name := range paths {
			if own := byPath[name]; len(anchors) == maxAnchors || s.IsSensitive(name) {
				continue
			} else if round < len(own) {
				anchors = append(anchors, own[round])
			} else if round > 0 {
				continue
			} else if f, exists := readFile(snapshot, name); exists {
				anchors = append(anchors, Anchor{Path: name, Sketch: sketchOf(f.runs())})
			}
		}
	}
	return anchors
}
