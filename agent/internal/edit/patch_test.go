package edit_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"jarvis/agent/internal/edit"
	. "jarvis/index/testkit"
)

// A patchCase is a run of sections in testdata/*.txtar:
//
//	-- case NAME --    the patch
//	-- before PATH --  a file that is there
//	-- after PATH --   a file that is there afterwards; no other may be
//	-- notes --        what the caller is told besides the text
//	-- error --        lines that the refusal must hold
//
// <0d> stands for the byte with that code, and <end> ends a text before its newline.
type patchCase struct {
	name, patch, notes, refusal string
	before, after               files
}

type files map[string]string

var byteCode = regexp.MustCompile(`<[0-9a-f]{2}>`)

func unescape(data []byte) string {
	s, _, _ := strings.Cut(string(data), "<end>")
	return byteCode.ReplaceAllStringFunc(s, func(code string) string {
		b, _ := strconv.ParseUint(code[1:3], 16, 8)
		return string([]byte{byte(b)})
	})
}

func patchCases(t testing.TB, pattern string) []*patchCase {
	paths, err := filepath.Glob("testdata/" + pattern + ".txtar")
	Check(t, err)
	var cases []*patchCase
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		Check(t, err)
		var c *patchCase
		for _, section := range archive.Files {
			switch kind, name, _ := strings.Cut(section.Name, " "); kind {
			case "case":
				c = &patchCase{name: filepath.Base(path) + "/" + name, patch: unescape(section.Data), before: files{}, after: files{}}
				cases = append(cases, c)
			case "before":
				c.before[name] = unescape(section.Data)
			case "after":
				c.after[name] = unescape(section.Data)
			case "notes":
				c.notes = unescape(section.Data)
			case "error":
				c.refusal = unescape(section.Data)
			default:
				t.Fatalf("%s: unknown section %q", path, section.Name)
			}
		}
	}
	return cases
}

func TestPatch(t *testing.T) {
	for _, c := range patchCases(t, "*") {
		t.Run(c.name, func(t *testing.T) { c.check(t, c.patch) })
		t.Run(c.name+", saved on Windows", func(t *testing.T) { c.check(t, savedOnWindows(c.patch)) })
	}
}

func savedOnWindows(patch string) string { return strings.ReplaceAll(patch, "\n", "\r\n") }

func (c *patchCase) check(t *testing.T, patch string) {
	after, notes, err := apply(patch, c.before)
	if c.refusal != "" {
		Fails(t, err, strings.Split(strings.TrimSpace(c.refusal), "\n")...)
		return
	}
	Check(t, err)
	Equal(t, after, c.after)
	Equal(t, notes, c.notes)
}

// apply does to a set of files what fs.patch does to a workspace.
func apply(patch string, before files) (after files, notes string, err error) {
	patches, err := edit.ParsePatch(patch)
	if err != nil {
		return nil, "", err
	}
	after = maps.Clone(before)
	for _, p := range patches {
		content, exists := after[p.From]
		if !exists && p.From != "" {
			return nil, "", fmt.Errorf("no file %q", p.From)
		}
		result, err := p.Apply(content)
		if err != nil {
			return nil, "", err
		}
		if !p.Copy {
			delete(after, p.From)
		}
		if p.To != "" {
			after[p.To] = result.Text
			notes += describe(p, result)
		} else if len(p.Hunks) > 0 && result.Text != "" {
			return nil, "", fmt.Errorf("deleting %q leaves %q", p.From, result.Text)
		}
	}
	return after, notes, nil
}

func describe(p edit.Patch, result edit.Result) string {
	facts := result.Forgiven
	if p.Mode != 0 {
		facts = append(facts, fmt.Sprintf("mode %o", p.Mode))
	}
	if p.IsLink() {
		facts = append(facts, "link")
	}
	if p.HasMark() {
		facts = append(facts, "mark")
	}
	if len(facts) == 0 {
		return ""
	}
	return p.To + ": " + strings.Join(facts, ", ") + "\n"
}
