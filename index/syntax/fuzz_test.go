package syntax_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"jarvis/index/syntax"
	. "jarvis/index/testkit"
)

// fuzzSources seeds a test with every language's fixtures.
func fuzzSources(f *testing.F, test func(t *testing.T, language *syntax.Language, source []byte, lines int)) {
	fixtures, err := filepath.Glob("testdata/*.txtar")
	Check(f, err)
	var languages []*syntax.Language
	for _, fixture := range fixtures {
		archive, err := txtar.ParseFile(fixture)
		Check(f, err)
		for i := 0; i < len(archive.Files); i += 2 {
			opening := map[string]string{"php.txtar": "<?php\n"}[filepath.Base(fixture)]
			// Short sources run many times faster.
			for lines := range slices.Chunk(slices.Collect(bytes.Lines(archive.Files[i].Data)), 12) {
				f.Add(uint8(len(languages)), append([]byte(opening), bytes.Join(lines, nil)...))
			}
		}
		languages = append(languages, syntax.For(archive.Files[0].Name))
	}
	f.Fuzz(func(t *testing.T, which uint8, source []byte) {
		test(t, languages[int(which)%len(languages)], source, 1+bytes.Count(source, []byte("\n")))
	})
}

func FuzzFacts(f *testing.F) {
	fuzzSources(f, func(t *testing.T, language *syntax.Language, source []byte, lines int) {
		facts, cause := language.Parse(source)
		if cause == syntax.Crashed { // the grammars are known to only with far longer sources, so it would be our own panic
			t.Fatalf("%s: %s", language.Name, cause)
		} else if cause != 0 {
			return
		}
		again, _ := language.Parse(source)
		Equal(t, bytes.Equal(again.Bytes(), facts.Bytes()), true)
		references := 0
		for i, r := range facts.References() {
			if references++; r.Line < 1 || r.Line > lines || r.Object >= i || r.Object < syntax.None || !facts.Mentions(syntax.NewName(r.Name)) {
				t.Fatalf("%s: reference %d of %d lines: %+v", language.Name, i, lines, r)
			}
		}
		for i, s := range facts.Symbols() {
			if s.FirstLine < 1 || s.FirstLine > s.Line || s.Line > s.LastLine || s.LastLine > lines || s.Start > s.Body || s.Body > len(source) ||
				s.Type >= references || !facts.Defines(syntax.NewName(s.Name)) {
				t.Fatalf("%s: symbol %d of %d lines and %d bytes: %+v", language.Name, i, lines, len(source), s)
			}
			// The file may have been cut short since it was parsed.
			for _, now := range [][]byte{source, source[:len(source)/2]} {
				Lacks(t, syntax.Signature(now, s), "\n")
				language.Doc(now, s)
			}
		}
		for _, imported := range facts.Imports() {
			if imported.Line < 1 || imported.Line > lines {
				t.Fatalf("%s: import of %d lines: %+v", language.Name, lines, imported)
			}
		}
	})
}

func FuzzColoursAndFaults(f *testing.F) {
	fuzzSources(f, func(t *testing.T, language *syntax.Language, source []byte, lines int) {
		done := 0
		for _, token := range language.Tokens(source) {
			if token.Start < done || token.End <= token.Start || token.End > len(source) {
				t.Fatalf("%s: %+v after %d, in %d bytes", language.Name, token, done, len(source))
			}
			done = token.End
		}
		line := 1
		for _, fault := range language.Faults(source) {
			if fault.Line < line || fault.LastLine < fault.Line || fault.LastLine > lines+1 {
				t.Fatalf("%s: %+v after line %d of %d", language.Name, fault, line, lines)
			}
			line = fault.LastLine
		}
	})
}

func FuzzLedger(f *testing.F) {
	f.Add([]byte("build\n0123456789abcdef0123"))
	f.Add([]byte("other\n0123456789abcdef"))
	f.Fuzz(func(t *testing.T, stored []byte) {
		file := filepath.Join(t.TempDir(), "ledger")
		Write(t, "", file, string(stored))
		syntax.KeepLedger(file, "build")
		// What is appended next must start a record.
		records, ours := bytes.CutPrefix([]byte(Read(t, "", file)), []byte("build\n"))
		Equal(t, ours && len(records)%16 == 0 && bytes.Contains(stored, records), true)
	})
}
