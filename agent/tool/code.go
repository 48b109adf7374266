package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/guard"
	"jarvis/agent/prompt"
	"jarvis/index"
	"jarvis/index/text"
)

type grepArguments struct {
	Pattern string `json:"pattern" jsonschema:"RE2 regular expression; start with (?i) to ignore case"`
	Path    string `json:"path,omitempty" jsonschema:"a file or folder to search in"`
	Glob    string `json:"glob,omitempty" jsonschema:"such as *.go, or !*_test.go to exclude"`
}

var codeGrep = define("code.grep", guard.Reads,
	"Find the lines that match a pattern. Hidden files are searched only when path or glob names them.",
	func(ctx context.Context, env Env, a grepArguments) (Result, error) {
		under, err := env.resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		matches, skipped, err := env.Snapshot.Grep(ctx, index.Search{Pattern: a.Pattern, Under: under, Glob: a.Glob})
		matches = slices.DeleteFunc(matches, func(m index.Match) bool { return env.Policy.IsSensitive(m.Path) })
		result := list(matches, "No line matches.\n", "narrow the pattern, path or glob", func(m index.Match) string {
			return quoteLine(m.Path, m.Line, m.Text)
		})
		if len(skipped) > 0 {
			result.Text += fmt.Sprintf("[not searched, being over [limits].searched_file_bytes: %s]\n", index.Sample(skipped))
		}
		return result, err
	})

type nameArguments struct {
	Name string `json:"name" jsonschema:"plain or qualified, such as Close, Server.Close or url.Parse"`
}

const (
	maxSourcesShown = 3 // unless all together are within maxSourceLines
	maxSourceLines  = 200
	maxDoc          = 1500
)

var codeSymbol = define("code.symbol", guard.Reads,
	"Show where a function, type, method or variable is defined, with its source. Quicker than searching and then reading.",
	func(ctx context.Context, env Env, a nameArguments) (Result, error) {
		symbols, err := env.Snapshot.Definitions(ctx, a.Name)
		var touched []string
		lines := 0
		for _, s := range symbols {
			lines += s.LastLine - s.FirstLine + 3 // with its heading and its doc
		}
		tooMany := len(symbols) > maxSourcesShown && lines > maxSourceLines
		result := list(symbols, "The index has no definition of that name. It may be a dependency's, or in a file that is not parsed; try code_grep.", "qualify the name", func(s index.Symbol) string {
			heading := fmt.Sprintf("%s:%d %s %s", s.Path, s.Line, s.Kind, s.Qualified())
			if tooMany {
				return heading
			}
			touched = append(touched, s.Path)
			if doc := env.Snapshot.Doc(s); doc != "" && !strings.HasSuffix(s.Path, ".py") { // a docstring is in the source
				heading += "\nDoc: " + text.Prefix(doc, maxDoc)
			}
			return heading + "\n" + source(env, s)
		})
		if tooMany {
			result.Text += "For the source, qualify the name with its type or package, or use fs_read at one of those lines.\n"
		}
		result.Text += unparsedNote(env, a.Name)
		result.Touched = touched
		return result, err
	})

func unparsedNote(env Env, name string) string {
	paths := env.Snapshot.Unparsed(name)
	if len(paths) == 0 {
		return ""
	}
	return fmt.Sprintf("\n[also named in %s, set aside or over [limits].parsed_file_bytes; use code_grep there]\n", index.Sample(paths))
}

func source(env Env, s index.Symbol) string {
	content, err := env.Snapshot.Read(s.Path)
	if err != nil {
		return err.Error()
	}
	lines := text.Lines(content)
	last := min(s.LastLine, len(lines), s.FirstLine+maxSourceLines-1)
	page := text.Prefix(text.Number(lines, s.FirstLine, last), env.Limits.OutputChars)
	if last < s.LastLine || !strings.HasSuffix(page, "\n") {
		page += fmt.Sprintf("[cut; it ends on line %d, and fs_read gives the rest]\n", s.LastLine)
	}
	return page
}

var codeReferences = define("code.references", guard.Reads,
	"List the lines of code that use a definition. Certain uses come first; those marked ? may mean something else of the same name.",
	func(ctx context.Context, env Env, a nameArguments) (Result, error) {
		references, err := env.Snapshot.References(ctx, a.Name)
		candidates := slices.DeleteFunc(slices.Clone(references), func(r index.Reference) bool { return r.Certain })
		references = append(slices.DeleteFunc(references, func(r index.Reference) bool { return !r.Certain }), candidates...)
		result := list(references, "Nothing uses that name.", "qualify the name, or use code_grep with a path", referenceLine)
		result.Text += unparsedNote(env, a.Name)
		return result, err
	})

func referenceLine(r index.Reference) string {
	if r.Certain {
		return quoteLine(r.Path, r.Line, r.Text)
	}
	return "? " + quoteLine(r.Path, r.Line, r.Text)
}

type impactArguments struct {
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty" jsonschema:"a symbol, in place of a path"`
}

var codeImpact = define("code.impact", guard.Reads,
	"List the files that depend on a file or symbol, and the tests that cover it, nearest first. It includes indirect ones, so it can be long; code_references gives the direct uses.",
	func(ctx context.Context, env Env, a impactArguments) (Result, error) {
		if a.Name+a.Path == "" {
			return Result{}, errors.New("give a path or a name")
		}
		impact, err := env.Snapshot.Impact(ctx, cmp.Or(a.Name, a.Path))
		paths := func(all []string) string {
			return list(all, "none\n", "the rest are further away", func(path string) string { return path }).Text
		}
		return Result{Text: "Depend on it:\n" + paths(impact.Files) + "Tests:\n" + paths(impact.Tests)}, err
	})

type locateArguments struct {
	Query string `json:"query" jsonschema:"the task or behaviour in words, with any names, paths and error text"`
}

var codeLocate = define("code.locate", guard.Reads,
	"Rank the files that a task likely needs. Use it when you do not know a name to search for.",
	func(ctx context.Context, env Env, a locateArguments) (Result, error) {
		const shown = 10
		hits, err := env.Snapshot.Locate(ctx, a.Query, shown)
		return list(hits, "No file has those words; try others.", "", prompt.Hit), err
	})

type pathArguments struct {
	Path string `json:"path"`
}

var codeOutline = define("code.outline", guard.Reads,
	"List a file's definitions, with their lines and signatures.",
	func(_ context.Context, env Env, a pathArguments) (Result, error) {
		path, err := env.resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		symbols, err := env.Snapshot.Outline(path)
		result := list(symbols, "The index knows no definitions in this file; use fs_read.", "use code_grep with this path", func(s index.Symbol) string {
			return fmt.Sprintf("%d-%d %s %s: %s", s.FirstLine, s.LastLine, s.Kind, s.Qualified(), s.Signature)
		})
		result.Touched = []string{path}
		return result, suggestPath(env.Snapshot, path, err)
	})

func quoteLine(path string, number int, line string) string {
	return fmt.Sprintf("%s:%d: %s", path, number, text.Abridge(line, maxLineSize))
}
