package draft

import "encoding/json"

// The stored form of a File. Texts are bytes, because a JSON string would
// replace whatever is not UTF-8.
type storedFile struct {
	Path       string       `json:"path"`
	Base       []byte       `json:"base"`
	Absent     bool         `json:"absent,omitempty"`
	Executable bool         `json:"executable,omitempty"`
	Hunks      []storedHunk `json:"hunks"`
}

type storedHunk struct {
	ID       string `json:"id"`
	Kind     Kind   `json:"kind"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Old      []byte `json:"old"`
	New      []byte `json:"new"`
	Conflict bool   `json:"conflict,omitempty"`
}

// MarshalJSON returns the stored form.
func (f File) MarshalJSON() ([]byte, error) {
	stored := storedFile{Path: f.Path, Base: []byte(f.Base.Text), Absent: f.Base.Absent, Executable: f.Executable}
	for _, h := range f.Hunks {
		stored.Hunks = append(stored.Hunks, storedHunk{h.ID, h.Kind, h.Start, h.End, []byte(h.Old), []byte(h.New), h.Conflict})
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads the stored form.
func (f *File) UnmarshalJSON(raw []byte) error {
	var stored storedFile
	if err := json.Unmarshal(raw, &stored); err != nil {
		return err
	}
	*f = File{Path: stored.Path, Base: Content{string(stored.Base), stored.Absent}, Executable: stored.Executable}
	for _, h := range stored.Hunks {
		f.Hunks = append(f.Hunks, Hunk{h.ID, h.Kind, h.Start, h.End, string(h.Old), string(h.New), h.Conflict})
	}
	return nil
}
