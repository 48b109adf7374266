package draft

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The stored form of a File. Texts are bytes, because a JSON string would
// replace whatever is not UTF-8. Its version is that of the store or the journal that holds it.
type storedFile struct {
	Path   string       `json:"path"`
	From   string       `json:"from,omitempty"`
	Base   []byte       `json:"base"`
	Absent bool         `json:"absent,omitempty"`
	Form   Form         `json:"form,omitzero"`
	Hunks  []storedHunk `json:"hunks"`

	// The two paths again, if they are not UTF-8.
	RawPath []byte `json:"raw_path,omitempty"`
	RawFrom []byte `json:"raw_from,omitempty"`
}

type storedHunk struct {
	ID       string `json:"id"`
	Kind     Kind   `json:"kind"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Old      []byte `json:"old"`
	New      []byte `json:"new"`
	Was      Form   `json:"was,omitzero"`
	Form     Form   `json:"form,omitzero"`
	Conflict bool   `json:"conflict,omitempty"`
	Before   []byte `json:"before,omitempty"`
	After    []byte `json:"after,omitempty"`
	Anchor   []byte `json:"anchor,omitempty"`
}

// MarshalJSON returns the stored form.
func (f File) MarshalJSON() ([]byte, error) {
	stored := storedFile{Path: f.Path, From: f.From, Base: []byte(f.Base.Text), Absent: f.Base.Absent, Form: f.Base.Form}
	if !utf8.ValidString(f.Path) || !utf8.ValidString(f.From) {
		stored.RawPath, stored.RawFrom = []byte(f.Path), []byte(f.From)
	}
	for _, h := range f.Hunks {
		stored.Hunks = append(stored.Hunks, storedHunk{
			h.ID, h.Kind, h.Start, h.End, []byte(h.Old), []byte(h.New), h.Was, h.Form, h.Conflict, []byte(h.Before), []byte(h.After), []byte(h.Anchor),
		})
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads the stored form.
func (f *File) UnmarshalJSON(raw []byte) error {
	var stored storedFile
	if err := json.Unmarshal(raw, &stored); err != nil {
		return err
	}
	*f = File{Path: cmp.Or(string(stored.RawPath), stored.Path), From: cmp.Or(string(stored.RawFrom), stored.From), Base: Content{string(stored.Base), stored.Absent, stored.Form}}
	for _, h := range stored.Hunks {
		f.Hunks = append(f.Hunks, Hunk{
			h.ID, h.Kind, h.Start, h.End, string(h.Old), string(h.New), h.Was, h.Form, h.Conflict, string(h.Before), string(h.After), string(h.Anchor),
		})
	}
	return f.check()
}

// check refuses what damage has left, and the merge could not work on.
func (f File) check() error {
	lines, taken := countLines(f.Base.Text), 0
	for _, h := range f.Hunks {
		if strings.ContainsFunc(h.ID, unicode.IsSpace) {
			return fmt.Errorf("a hunk of %s has the id %q, which is not one word", f.Path, h.ID)
		}
		if !slices.Contains([]Kind{Edit, Reform, Create, Delete, Replace}, h.Kind) {
			return fmt.Errorf("hunk %s of %s has the unknown kind %q", h.ID, f.Path, h.Kind)
		}
		applies := !h.Conflict && h.Kind != Reform
		if h.Start < 0 || h.End < h.Start || h.End > lines || applies && (h.Start < taken || h.End-h.Start != h.Removed()) {
			return fmt.Errorf("hunk %s does not fit the stored text of %s", h.ID, f.Path)
		} else if applies {
			taken = h.End
		}
	}
	return nil
}
